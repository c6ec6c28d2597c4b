import os
import queue

import pytest

from carnet.store import disk
from carnet.watch import Watcher
from support import bodies, settled


@pytest.fixture
def until(book, session, monkeypatch):
    """Waits for a pass after which something holds. Only a file event can bring one in time."""
    monkeypatch.setattr("carnet.watch.INTERVAL", 3_600)
    passes = queue.Queue()

    def wait(holds):
        while not holds():
            passes.get(timeout=30)

    with Watcher(book, lambda _, outcome: passes.put(outcome)):
        wait(session.view.exists)
        yield wait


def test_a_note_is_taken_in_as_it_arrives(book, session, until):
    (session.inbox / "a.md").write_text("Text.")
    until((session.view / "a.md").exists)
    assert bodies(book) == {"a": "Text."}


def test_a_name_that_is_not_utf8_does_not_stop_the_watch(book, session, until):
    session.drop(os.fsdecode(b"caf\xe9.md"), "One.")
    until(book.notes)
    session.drop("next.md", "Two.")
    until(lambda: "next" in bodies(book))
    assert sorted(bodies(book).values()) == ["One.", "Two."]


def test_deleted_inboxes_come_back_and_are_watched(book, session, until, tmp_path):
    disk.remove(book.layout.inboxes.rename(tmp_path / "gone"))
    until(session.inbox.exists)
    settled(session.inbox / "a.md", "Text.")
    until(book.notes)
    assert bodies(book) == {"a": "Text."}
