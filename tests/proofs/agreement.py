"""What holds of any notebook after a sync pass, whatever came before."""

from carnet.notebook import search, trays
from carnet.notebook.book import Book
from carnet.notes.parse import parse
from carnet.serve import memory_md
from carnet.sources import inbox
from carnet.store import disk, projects
from carnet.store.model import TRAYS
from carnet.store.note_files import file_bytes
from carnet.sync import sync
from support import bodies

_LISTS = (memory_md.INDEX, memory_md.FULL_LIST, memory_md.OPEN_ROWS)


def opened(home, repo):
    return Book.at(home, projects.find(home, None, repo))


def note(name, body):
    return f"---\nname: {name}\n---\n{body}\n"


def settle(book):
    """Sync until no file is left waiting."""
    outcome = sync(book, wait=60)
    assert not outcome.problems and outcome.retry_in is None


def files_in(folder):
    return {entry.name: (folder / entry.name).read_bytes() for entry in disk.entries(folder)}


def assert_agreement(book, gone=()):
    """Files, ledger, index and views say the same. No search finds the words in `gone`.

    The last word of each note must be its own.
    """
    ledger, notes, texts = book.ledger, book.notes(), bodies(book)
    assert ledger.sound() and not ledger.notes.intents() and not inbox.pending(book)
    assert files_in(book.layout.notes) == {each.file: file_bytes(each, book.content(each)) for each in notes}
    assert {path for tray in TRAYS for path in book.layout.tray(tray).glob("*")} == {
        trays.path_of(book, item) for item in trays.kept(book)
    }
    for name, body in list(texts.items())[:20]:
        assert name in [each.name for each in search.search(book, body.split()[-1])]
    for word in gone:
        assert not search.search(book, word)
    for checkout in ledger.sessions.checkouts(book.clock()):
        view = files_in(book.layout.view(checkout))
        served = [parse(data.decode(), "").content for name, data in view.items() if name not in _LISTS]
        assert {each.name: each.body for each in served} == texts
        assert all(each.file.encode() in view[memory_md.FULL_LIST] for each in notes)
