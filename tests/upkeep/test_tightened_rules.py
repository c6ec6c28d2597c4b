"""Notes that were stored before the screen learned to refuse them."""

import os
import shutil
from unittest import mock

import pytest

from carnet.errors import SecretFound
from carnet.gate import admission
from carnet.notebook import edits, lookup, stored_texts, trash
from carnet.notebook.book import Book
from carnet.sync import sync
from carnet.tidy import queue, secrets, undo
from carnet.tidy.answers import settle
from carnet.upkeep import share, stored_secrets
from fake_secrets import fake_key
from support import add, bodies, holders, in_trays, settled, store_secret


def stored_earlier(book, name, text):
    with mock.patch.object(admission, "first_hit", return_value=None):
        return add(book, name, text)


def rebuilt(book):
    book.close()
    book.layout.ledger.unlink()
    shutil.rmtree(book.layout.backups, ignore_errors=True)
    again = Book(book.home, book.project, book.actor)
    sync(again)
    return again


@pytest.fixture
def key():
    return fake_key()


@pytest.fixture
def note(book, key):
    return stored_earlier(book, "Deploy", f"Deploy with {key} on Fridays.")


def test_it_can_be_pinned_renamed_trashed_and_restored(book, note, key):
    edits.pin(book, note)
    renamed = edits.rename(book, note, "Ship").note
    trash.restore(book, *trash.remove(book, [renamed]))
    assert bodies(book) == {"Ship": f"Deploy with {key} on Fridays."}


def test_it_may_keep_its_value_but_not_gain_one_pass_it_on_or_get_it_back(book, note, key):
    add(book, "Deploy", f"Deploy with {key} on Mondays.")
    for name, text in (("Deploy", f"Use {key} or {fake_key()}."), ("Other", f"Use {key}.")):
        with pytest.raises(SecretFound):
            add(book, name, text)
    add(book, "Deploy", "The key is in the vault.")
    with pytest.raises(SecretFound):
        add(book, "Deploy", f"Deploy with {key} on Mondays.")


@pytest.mark.parametrize("dates", ["kept", "lost"])
def test_a_rebuilt_ledger_takes_it_back_but_not_a_secret_put_in_by_hand(book, note, key, dates):
    edited = book.path(add(book, "Ports", "The database is on 5433."))
    if dates == "lost":
        queue.suggestions(book)
        os.utime(book.path(note))
    edited.write_text(edited.read_text() + f"Use {fake_key()}.\n")
    with rebuilt(book) as again:
        assert bodies(again) == {"Deploy": f"Deploy with {key} on Fridays."}
        assert [tray for tray, _ in in_trays(again)] == ["quarantine"]


def test_an_edit_by_hand_is_refused_only_for_a_new_value(book, note, key):
    path = book.path(note)
    settled(path, path.read_text().replace("Fridays", "Mondays"))
    sync(book)
    settled(path, path.read_text() + f"Or {fake_key()}.\n")
    sync(book)
    assert bodies(book) == {"Deploy": f"Deploy with {key} on Mondays."} and len(in_trays(book)) == 1


def test_a_stored_secret_is_never_excused(book, note, key):
    store_secret(book, key)
    with pytest.raises(SecretFound):
        edits.rename(book, note, "Ship")
    with rebuilt(book) as again:
        assert bodies(again) == {}


def test_tidy_lists_it_without_the_value_and_one_answer_cuts_it_out(book):
    key, other = "ghp_" + os.urandom(18).hex(), fake_key()
    note = stored_earlier(book, f"Use {key}", f"It is {key}, or else {other}. See [[Nowhere]].")
    [found] = queue.suggestions(book)
    assert (found.kind, found.note.name) == ("secret", "Use [erased]")
    assert key not in str(queue.record(found)) + str(secrets.masked_content(book, found.note))
    assert holders(book.layout.checks, other) == []
    done = settle(book, found, "cut")
    assert bodies(book) == {"Use [erased]": "It is [erased], or else [erased]. See [[Nowhere]]."}
    assert key not in done.said and holders(book.layout.notes, key) == []
    assert [each.kind for each in queue.suggestions(book)] == ["link"]
    undo.undo(book, done.earlier)
    assert lookup.named(book, note.name) and queue.suggestions(book)[0].id == found.id


def test_share_holds_it_back_until_a_person_decides(book, note, key):
    [held] = share.plan(book).skipped
    assert "possible secret" in held.reason and key not in str(held)
    settle(book, queue.suggestions(book)[0], "dismiss")
    assert [each.name for each in share.plan(book).changes] == ["Deploy"]
    edits.save(book, note, f"---\nticket: 7\n---\nDeploy with {key} on Fridays.")
    assert share.plan(book).changes == []
    stored_secrets.allow(book, lambda: key)
    assert queue.suggestions(book) == [] and share.plan(book).changes


def test_a_note_is_screened_once_for_each_version_of_the_rules(book, note, monkeypatch):
    queue.suggestions(book)
    add(book, "Ports", "The database is on 5433.")
    monkeypatch.setattr(stored_texts, "match", match := mock.Mock(wraps=stored_texts.match))

    def screened():
        match.reset_mock()
        with book.reopen() as later:
            assert [each.kind for each in queue.suggestions(later)] == ["secret"]
        return sorted(call.args[1].name for call in match.call_args_list)

    assert (screened(), screened()) == (["Ports"], [])
    monkeypatch.setattr("carnet.notebook.secret_findings._rules_version", lambda: 1)
    assert screened() == ["Deploy", "Ports"]


def test_a_first_look_at_unscreened_notes_offers_nothing_that_could_quote_a_value(book, key, monkeypatch):
    monkeypatch.setattr(queue, "_SCREENED_AT_ONCE", 2)
    stored_earlier(book, "Deploy", f"Deploy with {key}, as [[Nowhere]] says.")
    add(book, "Build", "See [[Missing]].")
    add(book, "Plain", "Nothing to settle.")
    first, is_whole = queue.first_look(book)
    assert ([each.note.name for each in first], is_whole) == (["Build"], False)
    whole = queue.suggestions(book)
    assert [each.kind for each in whole] == ["secret", "link"]
    assert queue.first_look(book) == (whole, True)
