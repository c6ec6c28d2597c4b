from carnet.store import backups, disk
from carnet.sync import DAILY, sync
from support import add, history_of

YEAR = 365 * DAILY


def test_after_a_clock_that_was_ahead_one_backup_is_made_and_it_is_the_one_restored(book):
    now = book.clock()
    for day in range(backups.KEPT):
        book.clock = lambda day=day: now + YEAR + day * DAILY
        add(book, "Ports", f"Text {day}.")
        sync(book)
    ahead = [path.read_bytes() for path in backups.every(book.layout)]

    book.clock = lambda: now
    add(book, "Ports", "Back in time.")
    add(book, "Ports", "Last.")
    sync(book)
    assert not backups.due(book.layout, book.ledger, now, DAILY)
    assert [path.read_bytes() for path in backups.every(book.layout)][1:] == ahead[:-1]

    disk.remove(book.layout.ledger)
    sync(book)
    assert history_of(book, "Ports")[-2:] == ["Back in time.", "Last."]


def test_a_copy_that_a_person_has_named_does_not_pass_for_the_newest(book):
    add(book, "Ports", "One.")
    sync(book)
    (book.layout.backups / "ledger-mine.sqlite").write_bytes(book.layout.ledger.read_bytes())
    assert not backups.due(book.layout, book.ledger, book.clock(), DAILY)
