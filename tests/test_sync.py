import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from carnet.errors import NewerFormat
from carnet.notebook import edits
from carnet.store import backups, disk
from carnet.sync import sync
from support import Agent, add, bodies, history_of, killed_at, snapshot


def test_a_pass_with_nothing_to_do_writes_nothing(book, session):
    session.drop("a.md", "Text.")
    sync(book)
    before = snapshot(book.home.root)
    sync(book)
    assert snapshot(book.home.root) == before


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("database.Ledger.advance", ["One."]),
        ("note_files.Staging.install", ["One.", "Two."]),
        ("note_files.disk.sync_folder", ["One.", "Two."]),
    ],
    ids=["before the commit", "before the rename", "after the rename"],
)
def test_a_killed_write_is_whole_or_absent(book, step, expected):
    path = book.path(add(book, "Ports", "One."))
    killed_at(book, step, "write.write(book, drafts.from_text('Two.', book.actor, name='Ports'))")
    sync(book)
    assert (history_of(book, "Ports"), list(path.parent.iterdir())) == (expected, [path])
    assert path.read_text().endswith(f"{expected[-1]}\n")


@pytest.mark.parametrize("step", ["drafts.from_file", "note_files.Staging.install", "receipts.add"])
def test_a_file_claimed_by_a_killed_pass_goes_in_once(book, session, step):
    session.drop("a.md", "# Ports\nOne.")
    session.drop("b.md", "# Ports\nTwo.")
    killed_at(book, step, "sync(book)")
    sync(book)
    assert history_of(book, "Ports") == ["# Ports\nOne.", "# Ports\nTwo."]
    assert (session.receipts().count("saved as"), book.layout.claimed.exists()) == (2, False)


def test_passes_side_by_side_take_each_file_once(book):
    for label in ("claude", "codex"):
        agent = Agent(book, label)
        for number in range(5):
            agent.drop(f"{label}{number}.md", "Text.")

    def one_pass(_):
        with book.reopen() as twin:
            return len(sync(twin).written)

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(one_pass, range(4))) == len(book.notes()) == 10


@pytest.mark.parametrize("reopened", [False, True])
def test_a_junk_ledger_gives_way_to_its_backup_and_the_files(book, reopened):
    add(book, "Ports", "One.")
    pinned = add(book, "Pinned", "Text.")
    sync(book)
    add(book, "Ports", "Two.")
    add(book, "Later", "Text.")
    edits.pin(book, pinned)
    before = book.notes()
    book.layout.ledger.write_bytes(b"junk" * 2000)
    with book.reopen() if reopened else book as mended:
        sync(mended)
        assert (mended.notes(), history_of(mended, "Ports")) == (before, ["One.", "Two."])
    assert [path.read_bytes() for path in backups.damaged(book.layout)] == [b"junk" * 2000]


def test_without_ledger_or_backup_the_files_and_inboxes_are_enough(book, session):
    edits.pin(book, add(book, "Ports", "One."))
    before = book.notes()
    disk.remove(book.layout.ledger)
    session.drop("late.md", "Text.")
    sync(book)
    assert (book.notes()[0].author, book.notes()[1:]) == ("claude", before)


def test_an_open_book_outlasts_a_ledger_that_it_cannot_read(book):
    add(book, "Ports", "One.")
    with closing(sqlite3.connect(book.layout.ledger)) as db:
        db.execute("PRAGMA user_version = 99")
        for _ in range(2):
            with pytest.raises(NewerFormat):
                sync(book)
    assert bodies(book) == {"Ports": "One."}
