import pytest

from carnet.notebook import lookup
from carnet.sync import sync
from fake_secrets import fake_key
from support import add, bodies, history_of, holders, settled


@pytest.fixture
def path(book, session):
    return book.path(add(book, "Ports", "Use 8080.", by=session.actor))


def test_an_edit_is_a_revision_by_the_person(book, path):
    settled(path, path.read_text().replace("8080", "9090"))
    sync(book)
    assert history_of(book, "Ports") == ["Use 8080.", "Use 9090."]
    assert book.notes()[0].author == book.actor.label
    assert sync(book).written == []


def test_saving_by_rename_is_an_edit(book, path):
    text = path.read_text().replace("8080", "9090")
    path.rename(f"{path}~")
    settled(path.with_name(".ports.md.new"), text).rename(path)
    sync(book)
    assert (list(bodies(book)), history_of(book, "Ports")) == (["Ports"], ["Use 8080.", "Use 9090."])


def test_a_new_file_is_a_new_note(book, path):
    settled(path.with_name("scrap.md"), "# Builds\nUse make.")
    sync(book)
    assert bodies(book) == {"Ports": "Use 8080.", "Builds": "# Builds\nUse make."}
    assert sorted(each.name for each in path.parent.iterdir()) == ["builds.md", "ports.md"]


def test_a_new_note_named_like_another_new_file_costs_neither(book):
    settled(book.layout.notes / "a.md", "---\nname: b\n---\nFirst.")
    settled(book.layout.notes / "b.md", "---\nname: c\n---\nSecond.")
    sync(book)
    sync(book)
    assert bodies(book) == {"b": "First.", "c": "Second."}


def test_a_moved_file_is_the_same_note(book, path):
    before = book.notes()
    path.rename(path.with_name("elsewhere.md"))
    sync(book)
    assert (book.notes(), list(path.parent.iterdir())) == (before, [path])


def test_a_deleted_file_goes_to_the_trash(book, path):
    path.unlink()
    sync(book)
    assert bodies(book) == {}
    assert book.content(lookup.in_trash(book, "Ports")).body == "Use 8080."


def test_a_secret_goes_to_quarantine_and_the_last_good_text_comes_back(book, path):
    key, good = fake_key(), path.read_text()
    settled(path, good + key)
    sync(book)
    assert (path.read_text(), holders(book.home.root, key)) == (good, ["quarantine"])


def test_an_edit_that_no_pass_has_seen_survives_a_write(book, path):
    settled(path, path.read_text().replace("8080", "9090"))
    add(book, "Ports", "Use 7070.")
    sync(book)
    assert bodies(book) == {"Ports": "Use 7070.", "Ports 2": "Use 9090."}
