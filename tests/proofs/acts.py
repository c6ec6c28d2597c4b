"""A notebook in use, and each kind of change to it, with what must be there once the change is made."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass, field

from carnet.notebook import edits, erase, lookup, release, trash, trays
from carnet.notes.parse import parse
from carnet.sources.importers import folder
from carnet.sources.team import team_folder
from carnet.store import backups, disk
from carnet.upkeep import clear, share
from proofs.agreement import assert_agreement, files_in, note, opened, settle
from support import Agent, add, history_of, holders, settled, switched_on

BEFORE = {"Ports": ["Use port alpaca."], "Cache": ["Flush the cache badger."]}
_NEW = {"ports.md": note("Ports", "Use port cougar."), "note.md": "Deploy with dingo."}


@dataclass(frozen=True)
class Act:
    run: Callable
    """Does what is left to do, as a person would by trying again."""
    after: dict
    """Each live note's history."""
    stage: Callable = lambda book: None
    check: Callable = lambda book: None
    gone: tuple = field(default=())


def inbox_of(book):
    return book.layout.inbox(book.ledger.sessions.live()[0].id)


def histories(book):
    return {each.name: history_of(book, each.name) for each in book.notes()}


def _drop(book):
    for name, text in {**_NEW, "large.md": "word " * 1_000}.items():
        settled(inbox_of(book) / name, text)


def _refused_once(book):
    assert [trays.path_of(book, item).read_text() for item in trays.kept(book)] == ["word " * 1_000]
    assert all(name in (inbox_of(book) / "receipts.log").read_text() for name in _NEW)


def _edit(book):
    if ports := book.ledger.notes.named("Ports"):
        edits.save(book, ports, note("Harbours", "Use port cougar."))


def _edit_by_hand(book):
    (book.layout.notes / "ports.md").unlink()
    settled(book.layout.notes / "My Notes.md", note("Deploys", "Deploy with dingo."))
    cache = book.layout.notes / "cache.md"
    settled(cache, cache.read_text().replace("badger", "cougar"))


def _import(book):
    folder.take(book, folder.survey(book, book.actor.checkout / "docs", "import", trusted=True))


def _write_docs(book):
    for name, text in _NEW.items():
        settled(book.actor.checkout / "docs" / name, text)


def _docs_untouched(book):
    assert files_in(book.actor.checkout / "docs") == {name: text.encode() for name, text in _NEW.items()}


def _shared_once(book):
    files = files_in(book.actor.checkout / team_folder.PATH)
    assert sorted(parse(data.decode(), "").content.body for data in files.values()) == sorted(
        texts[-1] for texts in BEFORE.values()
    )
    assert share.unshared(book) == 0 and not trays.kept(book)


def _purge(book):
    if ports := book.ledger.notes.named("Ports"):
        erase.purge(book, [ports])


def _no_trace(book):
    assert not holders(book.home.root, "alpaca")


def _refuse_one(book):
    settled(inbox_of(book) / "large.md", note("Long", "word " * 1_000 + "dingo"))
    settle(book)


def _release(book):
    for item in trays.kept(book):
        release.release(book, item)


def _remove_and_restore(book):
    trash.remove(book, [lookup.live_or_trashed(book, "Ports")])
    trash.restore(book, lookup.in_trash(book, "Ports"))


_DEPLOY = ["Deploy with dingo."]
ACTS = {
    "intake": Act(
        settle,
        BEFORE | {"Ports": [*BEFORE["Ports"], "Use port cougar."], "note": _DEPLOY},
        _drop,
        _refused_once,
    ),
    "edit": Act(_edit, {"Cache": BEFORE["Cache"], "Harbours": [*BEFORE["Ports"], "Use port cougar."]}),
    "edit by hand": Act(
        settle, {"Cache": [*BEFORE["Cache"], "Flush the cache cougar."], "Deploys": _DEPLOY}, _edit_by_hand
    ),
    "import": Act(
        _import, BEFORE | {"Ports 2": ["Use port cougar."], "note": _DEPLOY}, _write_docs, _docs_untouched
    ),
    "share": Act(lambda book: share.share(book, share.plan(book)), BEFORE, check=_shared_once),
    "clear": Act(lambda book: clear.clear(book, "shop"), {}, check=_no_trace, gone=("alpaca", "badger")),
    "purge": Act(_purge, {"Cache": BEFORE["Cache"]}, check=_no_trace, gone=("alpaca",)),
    "release": Act(_release, BEFORE | {"Long": ["word " * 1_000 + "dingo"]}, _refuse_one),
    "trash": Act(_remove_and_restore, BEFORE),
}


class Scene:
    """Two notes, a session, an index and a backup, which can be put back as often as needed."""

    def __init__(self, home, repo, store):
        self.home, self.repo, self._store = home, repo, store
        with switched_on(home, repo) as book:
            Agent(book, "claude")
            for name, (text,) in BEFORE.items():
                add(book, name, text)
            settle(book)
            assert_agreement(book)
            assert backups.every(book.layout)
        shutil.copytree(home.root, store)

    def open(self):
        return opened(self.home, self.repo)

    def reset(self, stage=lambda book: None):
        disk.remove(self.home.root)
        disk.remove(self.repo / ".carnet")
        shutil.copytree(self._store, self.home.root)
        with self.open() as book:
            settle(book)
            stage(book)

    def assert_untorn(self):
        """Before anything has been mended, each note file holds one whole text."""
        files = [*self.home.root.glob("projects/*/notes/*.md"), *self.repo.glob(f"{team_folder.PATH}/*.md")]
        texts = {text for act in ACTS.values() for history in act.after.values() for text in history}
        assert {parse(path.read_text(), "").content.body for path in files} <= texts

    def assert_finished_by_trying_again(self, act):
        with self.open() as book:
            settle(book)
            found = histories(book)
            for name, history in found.items():
                assert history in (BEFORE.get(name), act.after.get(name))
            known = {
                text
                for each in (*book.notes(), *book.ledger.notes.trash())
                for text in history_of(book, each.name)
            }
            assert act.gone or {text for (text,) in BEFORE.values()} <= known
            assert act.after or found in (BEFORE, {})
            act.run(book)
            settle(book)
            assert histories(book) == act.after
            act.check(book)
            assert_agreement(book, act.gone)
