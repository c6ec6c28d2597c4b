import os
import queue
import signal
import subprocess
import sys
from subprocess import PIPE

import pytest

from carnet.sources.reserved_inboxes import reserved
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


@pytest.fixture
def other_loop(book, session):
    """Another process that watches the project, and has made its first pass."""
    code = (
        "import os, sys; from pathlib import Path\n"
        "from carnet.notebook.book import Book; from carnet.store import projects\n"
        "from carnet.store.home import Home; from carnet.watch import Watcher\n"
        "home = Home(Path(sys.argv[1])); book = Book.at(home, projects.find(home, None, Path.cwd()))\n"
        "with Watcher(book, lambda *_: print(flush=True), stands_by=True): sys.stdin.read()"
    )
    command = [sys.executable, "-c", code, book.home.root]
    with subprocess.Popen(command, cwd=book.actor.checkout, stdin=PIPE, stdout=PIPE) as process:
        assert process.stdout.readline()
        yield process
        process.kill()


@pytest.mark.parametrize("end", [signal.SIGKILL, signal.SIGSTOP])
def test_a_loop_that_stands_by_takes_over_from_one_that_is_killed_or_suspended(
    book, session, other_loop, end, monkeypatch
):
    monkeypatch.setattr("carnet.watch.INTERVAL", 3_600)
    passes = queue.Queue()
    with Watcher(book, lambda its_book, _: passes.put(its_book.checks_every_view), stands_by=True):
        assert passes.get(timeout=30) is False
        with book.locked():  # So that it is not suspended with the lock.
            other_loop.send_signal(end)
        session.drop("a.md", "Text.")
        while not (session.view / "a.md").exists():
            assert passes.get(timeout=30) is True


def test_a_loop_that_stands_by_still_takes_in_the_inbox_that_it_has_reserved(
    book, session, other_loop, monkeypatch
):
    monkeypatch.setattr("carnet.watch.INTERVAL", 3_600)
    passes = queue.Queue()
    with reserved(session.inbox), Watcher(book, lambda _, outcome: passes.put(outcome), stands_by=True):
        for name in "ab":
            passes.get(timeout=30)
            session.drop(f"{name}.md", f"Text {name}.")
            while name not in bodies(book):
                passes.get(timeout=30)
            passes.put(None)
