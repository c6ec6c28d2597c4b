import pytest

from carnet.errors import Conflict, Empty, NameTaken, NotebookFull, PersonOnly, SecretFound, TooLarge
from carnet.notebook import edits, erase, history, lookup, search, trash
from carnet.notes.graph import Link
from carnet.sync import sync
from fake_secrets import fake_key
from support import add, bodies, history_of, holders, in_trays


def test_the_same_name_replaces_and_the_feed_says_whose_text(book, session):
    add(book, "Dev ports", "Use 8080.", by=session.actor)
    note = add(book, "dev_PORTS", "Use 9090.")
    assert (note.revision, history_of(book, "dev-ports")) == (2, ["Use 8080.", "Use 9090."])
    event = book.ledger.events.latest()[-1]
    assert (event.kind, event.detail) == ("replaced", "claude")
    assert add(book, "dev_PORTS", "Use 9090.").revision == 2


def test_any_name_is_a_safe_file_of_its_own(book):
    names = ["C++ tips", "C# tips", "../../up", "MEMORY", "长" * 150]
    paths = {book.path(add(book, name, "Text.")) for name in names}
    assert paths == set(book.layout.notes.iterdir())
    assert len(paths) == len(names)


@pytest.mark.parametrize(("is_agent", "limit"), [(True, 4096), (False, 32768)])
def test_a_direct_write_may_fill_its_limit_and_no_more(book, session, is_agent, limit):
    by = session.actor if is_agent else book.actor
    add(book, "Full", "é" * (limit // 2), by=by)
    with pytest.raises(TooLarge):
        add(book, "Over", "é" * (limit // 2) + ".", by=by)
    assert list(bodies(book)) == ["Full"]


def test_a_full_notebook_takes_a_replacement_but_no_new_note(book, session):
    with book.writing():
        for number in range(1000):
            add(book, f"n{number}", "Old.")
    with pytest.raises(NotebookFull):
        add(book, "One more", "New.")
    session.drop("a.md", "# n7\nNew.")
    session.drop("b.md", "# Another\nNew.")
    sync(book)
    assert (len(book.notes()), bodies(book)["n7"]) == (1000, "# n7\nNew.")
    assert in_trays(book) == [("refused", "notebook full (1,000 notes)")]


def test_an_empty_note_is_refused(book):
    with pytest.raises(Empty):
        add(book, "Nothing", " \n")


@pytest.mark.parametrize("field", ["name", "text", "description", "type_word", "files"])
def test_a_direct_write_with_a_secret_stores_nothing(book, field):
    key = fake_key()
    fields = {"name": "Keys", "text": "Text.", field: [key] if field == "files" else key}
    with pytest.raises(SecretFound) as refusal:
        add(book, **fields)
    assert key not in str(refusal.value)
    assert (bodies(book), holders(book.home.root, key)) == ({}, [])


def test_an_edit_of_a_note_that_has_moved_on_is_a_conflict(book, session):
    opened = add(book, "Ports", "One.")
    text = edits.text_of(book, opened).replace("One.", "Mine.")
    latest = add(book, "Ports", "Two.", by=session.actor, base=1)
    with pytest.raises(Conflict, match="claude has made it revision 2"):
        edits.save(book, opened, text)
    assert edits.save(book, latest, text).note.revision == 3
    trash.remove(book, [latest])
    with pytest.raises(Conflict):
        add(book, "Ports", "Four.", base=3)


def test_renaming_keeps_links_working(book):
    target, source = add(book, "Ports", "Use 8080."), add(book, "Setup", "See [[ports]] and [[nowhere]].")
    renamed = edits.rename(book, target, "Dev ports").note
    assert lookup.page(book, source).links_out == (Link("ports", "Dev ports"), Link("nowhere", None))
    assert lookup.page(book, renamed).links_in == ("Setup",)
    assert sorted(path.name for path in book.layout.notes.iterdir()) == ["dev-ports.md", "setup.md"]
    with pytest.raises(NameTaken):
        edits.rename(book, renamed, "setup")


def test_rolling_back_adds_a_revision(book):
    add(book, "Ports", "One.")
    note = add(book, "Ports", "Two.")
    assert history.diff(book, note).endswith("-One.\n+Two.")
    history.rollback(book, note, 1)
    assert history_of(book, "Ports") == ["One.", "Two.", "One."]


def test_a_pin_comes_first_outlasts_a_rewrite_and_is_no_revision(book):
    edits.pin(book, add(book, "Old", "One."))
    add(book, "Old", "Two.")
    add(book, "New", "Text.")
    listed = [(note.name, note.pinned, note.revision) for note in lookup.notes(book)]
    assert listed == [("Old", True, 2), ("New", False, 1)]


def test_a_trashed_note_comes_back_with_its_history(book):
    add(book, "Ports", "One.")
    note = add(book, "Ports", "Two.")
    trash.remove(book, [note])
    assert (bodies(book), book.path(note).exists()) == ({}, False)
    assert trash.restore(book, note) == note
    assert (history_of(book, "Ports"), book.path(note).exists()) == (["One.", "Two."], True)


def test_a_note_is_restored_beside_one_that_took_its_name(book):
    trash.remove(book, [add(book, "Ports", "Old.")])
    add(book, "Ports", "New.")
    trash.restore(book, lookup.in_trash(book, "Ports"))
    assert bodies(book) == {"Ports": "New.", "Ports 2": "Old."}
    event = next(each for each in book.ledger.events.latest() if each.kind == "renamed")
    assert (event.name, event.detail) == ("Ports 2", "Ports")


def test_purging_leaves_no_trace(book, session):
    session.drop("a.md", "# Quokka\nwombat")
    sync(book)
    note = add(book, "Quokka", "numbat")
    search.prepare(book)
    erase.purge(book, [note])
    sync(book)
    assert [holders(book.home.root, word) for word in ("quokka", "wombat", "numbat")] == [[], [], []]


def test_an_agent_may_neither_purge_nor_pin(book, session):
    note = add(book, "Ports", "Use 8080.")
    book.actor = session.actor
    with pytest.raises(PersonOnly):
        erase.purge(book, [note])
    with pytest.raises(PersonOnly):
        edits.pin(book, note)
