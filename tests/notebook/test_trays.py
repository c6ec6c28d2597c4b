import pytest

from carnet.errors import Invalid, PersonOnly, SecretFound, TooLarge
from carnet.notebook import release, trays
from carnet.sync import sync
from fake_secrets import fake_key
from support import bodies, in_trays, store_secret


def kept(book, session, text):
    session.drop("long.md", text)
    (item,) = sync(book).kept
    return item


def test_a_released_note_stays_its_authors(book, session):
    item = kept(book, session, "x" * 32768)
    assert trays.text_of(book, item) == "x" * 32768
    note = release.release(book, item).note
    assert (note.name, note.author, in_trays(book)) == ("long", "claude", [])
    assert f"long.md: released by {book.actor.label}" in session.receipts()


def test_release_stops_at_a_persons_limit(book, session):
    item = kept(book, session, "x" * 32769)
    with pytest.raises(TooLarge):
        release.release(book, item)
    assert trays.kept(book) == [item]
    trays.drop(book, item)
    assert (in_trays(book), trays.path_of(book, item).exists()) == ([], False)


def test_an_agent_cannot_release(book, session):
    item = kept(book, session, "x" * 5000)
    book.actor = session.actor
    with pytest.raises(PersonOnly):
        release.release(book, item)


def test_a_file_too_large_to_screen_is_never_shown(book, session):
    item = kept(book, session, "x" * (1024 * 1024 + 1))
    assert (item.tray, trays.text_of(book, item)) == ("refused", None)


def test_allowing_lets_that_one_value_through(book, session):
    text = f"# Sample\nThe docs show {fake_key()}"
    item = kept(book, session, text)
    assert trays.text_of(book, item) is None
    with pytest.raises(SecretFound):
        release.release(book, item)
    release.allow(book, item)
    assert (bodies(book), in_trays(book)) == ({"Sample": text}, [])
    assert kept(book, session, text[:-10] + "Zq7Lm2XwAA").tray == "quarantine"


def test_a_stored_secret_is_never_allowed(book, session):
    store_secret(book, "plumtree-lantern")
    with pytest.raises(Invalid, match="never allowed"):
        release.allow(book, kept(book, session, "Say plumtree-lantern."))
    assert bodies(book) == {}


def test_a_file_removed_by_hand_leaves_its_tray(book, session):
    trays.path_of(book, kept(book, session, "x" * 5000)).unlink()
    sync(book)
    assert in_trays(book) == []
