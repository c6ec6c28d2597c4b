import pytest

from carnet.notebook import edits, search, trash
from carnet.store import projects
from carnet.sync import sync
from support import add, bodies, history_of, holders, in_trays, store_secret

VALUE = "plumtreelantern"


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("a.md", f"# Login\nSay {VALUE} at the door."),
        ("a.md", f"# Say {VALUE}\nText."),
        ("a.md", f"---\nname: Login\nword: {VALUE}\n---\nText."),
        ("a.md", f"{VALUE} " + "word " * 1000),
        (f"{VALUE}.md", "Text."),
    ],
    ids=["body", "name", "frontmatter", "refused file", "file name"],
)
def test_a_value_stored_later_is_left_only_in_quarantine(book, session, file, text):
    add(book, "Other", "Harmless.")
    session.drop(file, text)
    sync(book)
    search.prepare(book)
    assert set(holders(book.home.root, VALUE)) - {"quarantine"}
    store_secret(book, VALUE)
    sync(book)
    assert [note.name for note in search.search(book, "harmless")] == ["Other"]
    assert holders(book.home.root, VALUE) == ["quarantine"]
    assert (list(bodies(book)), [tray for tray, _ in in_trays(book)]) == (["Other"], ["quarantine"])


def test_it_is_erased_from_the_past_of_notes_that_stay(book, session):
    edits.rename(book, add(book, f"Say {VALUE}", f"Say {VALUE}."), "Login")
    add(book, "Login", "Ask the vault.")
    trash.remove(book, [add(book, "Binned", f"Also {VALUE}.")])
    sync(book)
    store_secret(book, VALUE)
    sync(book)
    assert history_of(book, "Login") == ["Say [erased].", "Say [erased].", "Ask the vault."]
    assert (bodies(book), holders(book.home.root, VALUE)) == ({"Login": "Ask the vault."}, [])


def test_an_agents_pass_erases_it_even_while_the_project_is_off(book, session):
    add(book, "Login", f"Say {VALUE}.")
    projects.switch(book.home, book.project.id, on=False)
    store_secret(book, VALUE)
    book.actor = session.actor
    sync(book)
    assert holders(book.home.root, VALUE) == ["quarantine"]
    assert [note.trashed_by for note in book.ledger.notes.trash()] == ["carnet"]


def test_an_index_open_elsewhere_does_not_write_it_back(book):
    add(book, "Login", f"Say {VALUE}.")
    add(book, "Other", "Harmless.")
    with book.reopen() as elsewhere:
        search.prepare(elsewhere)
        store_secret(book, VALUE)
        sync(book)
        add(book, "Later", "Harmless.")
        assert (len(search.search(elsewhere, "harmless")), search.search(elsewhere, VALUE)) == (2, [])
    assert holders(book.home.root, VALUE) == ["quarantine"]
