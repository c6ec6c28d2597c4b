"""Ledgers that are only partly damaged, and what a backup or a ledger kept aside could bring back."""

import sqlite3
import time
from contextlib import closing

import pytest

from carnet.agents import doctor
from carnet.errors import DiskError
from carnet.notebook import edits, erase, lookup, rows, trash
from carnet.sources.importers import folder
from carnet.sources.team import team_folder
from carnet.store import backups
from carnet.store.faults import translated_errors
from carnet.sync import sync
from carnet.upkeep import clear, free_space
from fake_secrets import fake_key
from proofs.acts import BEFORE, Scene, histories
from proofs.agreement import assert_agreement, note, settle
from support import Agent, add, bodies, history_of, holders, settled, store_secret

PAGE = 4_096


def overwrite(book, data=b"junk" * 25, at=0):
    with book.layout.ledger.open("r+b") as file:
        file.seek(at)
        file.write(data)


def restored(book):
    overwrite(book)
    settle(book)
    return book


def open_rows(book):
    with closing(book.ledger.rows.of("Tasks", "open")) as found:
        return [row.cells["task"] for row in found]


def test_junk_on_any_one_page_is_mended_by_doctor_at_the_latest(home, repo, tmp_path):
    scene = Scene(home, repo, tmp_path / "stored")
    with scene.open() as book:
        pages = book.layout.ledger.stat().st_size // PAGE
    for page in range(pages):
        scene.reset(lambda book, at=page * PAGE: overwrite(book, b"junk" * (PAGE // 4), at))
        with scene.open() as book:
            found = doctor.examine(book, {})
            assert not [each for each in found if each.state == "fault"], page
            assert any("the damaged ledger was kept" in each.message for each in found), page
            assert histories(book) == BEFORE and len(backups.damaged(book.layout)) == 1
            assert_agreement(book)


@pytest.mark.parametrize("part", [b"alpaca", b"claude", b"CREATE TABLE intent", b"SQLite format", 47])
def test_one_bad_byte_in_the_ledger_is_damage_too(home, repo, tmp_path, part):
    scene = Scene(home, repo, tmp_path / "stored")
    with scene.open() as book:
        path = book.layout.ledger
    data = path.read_bytes()
    path.write_bytes(
        data[:part] + b"\xff" + data[part + 1 :] if part == 47 else data.replace(part, b"\xff" + part[1:])
    )
    with scene.open() as book:
        assert any("restored from" in each.message for each in doctor.examine(book, {}))
        assert histories(book) == BEFORE
        assert_agreement(book)


def test_a_read_that_meets_damage_names_the_remedy_and_quotes_no_text(book):
    ports = add(book, "Ports", "Use port alpaca.")
    book.layout.ledger.write_bytes(book.layout.ledger.read_bytes().replace(b"port a", b"port\xffa"))
    with (
        book.reopen() as fresh,
        pytest.raises(DiskError, match="carnet doctor") as raised,
        translated_errors(),
    ):
        fresh.content(ports)
    assert "alpaca" not in str(raised.value)


def test_another_database_in_the_ledger_s_place_is_kept_aside_too(book):
    add(book, "Ports", "Use port alpaca.")
    book.layout.ledger.unlink()
    with closing(sqlite3.connect(book.layout.ledger)) as other:
        other.execute("CREATE TABLE customer (name)")
    data = book.layout.ledger.read_bytes()
    settle(book)
    assert list(bodies(book)) == ["Ports"]
    assert [path.read_bytes() for path in backups.damaged(book.layout)] == [data]


def test_a_damaged_backup_gives_way_to_the_one_before(book):
    add(book, "Ports", "One.")
    settle(book)
    book.clock = lambda: time.time() + 10
    add(book, "Ports", "Two.")
    sync(book, backup_every=0)
    newest, _ = backups.every(book.layout)
    newest.write_bytes(newest.read_bytes()[: 3 * PAGE])
    add(book, "Ports", "Three.")
    assert history_of(restored(book), "Ports") == ["One.", "Three."]


def test_a_write_goes_to_the_ledger_that_another_process_has_just_restored(book):
    add(book, "Ports", "Use port alpaca.")
    with book.reopen() as other:
        restored(other)
        add(book, "Cache", "Flush the cache badger.")
        assert sorted(bodies(other)) == ["Cache", "Ports"]


def test_removed_rows_stay_removed_and_the_others_are_restored(book):
    first, _ = rows.append(book, "Tasks", [], [{"task": "Old"}, {"task": "Open"}])
    settle(book)
    rows.remove(book, "Tasks", [first.id])
    assert open_rows(restored(book)) == ["Open"]


@pytest.mark.parametrize("source", ["team folder", "import"])
def test_a_deleted_note_is_not_taken_in_again_from_where_it_came(book, source):
    def take():
        if source == "import":
            folder.take(book, folder.survey(book, place, "import", trusted=True))
        settle(book)

    if source == "team folder":
        team_folder.start(book, team_folder.proposed(book))
    add(book, "Cache", "Flush the cache badger.")
    settle(book)
    place = book.actor.checkout / team_folder.PATH
    settled(place / "ports.md", note("Ports", "Use port alpaca."))
    take()
    trash.remove(book, [lookup.named(book, "Ports")])
    restored(book)
    take()
    assert list(bodies(book)) == ["Cache"]


def test_erased_revisions_stay_erased(book):
    add(book, "Ports", "Use port alpaca.")
    add(book, "Ports", "Use port badger.")
    settle(book)
    free_space.erase_revisions(book, free_space.survey(book).revisions)
    assert not holders(book.home.root, "alpaca")
    assert history_of(restored(book), "Ports") == ["Use port badger."]


def test_a_purge_leaves_a_backup_of_everything_else(book):
    rows.append(book, "Tasks", [], [{"task": "Open"}])
    ports = add(book, "Ports", "Use port alpaca.")
    settle(book)
    erase.purge(book, [ports])
    assert open_rows(restored(book)) == ["Open"] and not holders(book.home.root, "alpaca")


@pytest.mark.parametrize("way", ["purge", "clear", "stored secret"])
def test_text_erased_later_is_erased_from_the_ledger_kept_aside(book, way):
    word = f"alpaca{fake_key()[-6:].lower()}"
    add(book, "Ports", f"Use port {word}.")
    settle(book)
    assert holders(restored(book).layout.backups, word) == ["backups"] * 2
    if way == "purge":
        erase.purge(book, book.notes())
    elif way == "clear":
        clear.clear(book, "shop")
    else:
        store_secret(book, word)
    settle(book)
    assert set(holders(book.home.root, word)) <= {"quarantine"}
    assert not bodies(restored(book))


@pytest.mark.parametrize(
    "renames",
    [[("Ports", "Wharves"), ("Cache", "Ports")], [("Ports", "X"), ("Cache", "Ports"), ("X", "Cache")]],
    ids=["handed on", "swapped"],
)
def test_names_that_changed_hands_since_the_backup_stay_as_they_are(book, renames):
    add(book, "Ports", "Use port alpaca.")
    add(book, "Cache", "Flush the cache badger.")
    settle(book)
    for old, new in renames:
        edits.rename(book, lookup.named(book, old), new)
    before = book.notes()
    assert restored(book).notes() == before
    assert_agreement(book)


def test_an_agent_that_started_after_the_backup_keeps_its_view_and_its_inbox(book):
    add(book, "Ports", "Use port alpaca.")
    settle(book)
    agent = Agent(book, "codex")
    settle(book)
    restored(book)
    agent.drop("cache.md", "Flush the cache badger.")
    settle(book)
    assert "badger" in (agent.view / "cache.md").read_text()
    assert lookup.named(book, "cache").author == "codex"
