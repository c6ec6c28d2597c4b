"""A folder deeper than Python's recursion limit, and than the longest path, wherever others write."""

import os
import resource

import pytest

from carnet.gate import limits
from carnet.notebook import sessions, trays
from carnet.store import disk, folder_walk
from carnet.sync import sync
from carnet.upkeep import clear
from commands import Carnet
from proofs.killing import Child
from support import add, bodies

DEPTH = 1_500


@pytest.fixture
def dig(tmp_path, user_home):
    """Makes such a folder. pytest could not remove one that a failed test had left."""

    def dig(top, name="level"):
        top.mkdir(parents=True, exist_ok=True)
        here = os.open(top, os.O_RDONLY)
        for _ in range(DEPTH):
            os.mkdir(name, dir_fd=here)
            above, here = here, os.open(name, os.O_RDONLY, dir_fd=here)
            os.close(above)
        os.close(os.open("last.md", os.O_CREAT, dir_fd=here))
        os.close(here)

    yield dig
    disk.keep_only(tmp_path, ())
    disk.keep_only(user_home, ())


@pytest.fixture
def carnet(book, repo):
    return Carnet(repo, CARNET_HOME=str(book.home.root))


def test_it_is_refused_from_an_inbox_and_can_be_dropped(book, session, carnet, dig):
    dig(session.inbox / "deep")
    sessions.end(book, session.record)
    sync(book, wait=5)
    [item] = trays.kept(book)
    carnet("storage")
    carnet("trays", "drop", item.id, "--yes")
    assert not disk.entries(book.layout.tray("refused")) and not session.inbox.exists()


def test_it_is_counted_in_a_flood(book, session, dig, monkeypatch):
    monkeypatch.setattr(limits, "FLOOD", limits.WAITING_FILES)
    for number in range(limits.WAITING_FILES):
        session.drop(f"{number}.md", f"Fact f{number}x")
    dig(session.inbox / "deep")
    sync(book, wait=5)
    assert ["1 are kept unread" in item.reason for item in trays.kept(book)] == [True]


def test_clearing_removes_it_and_spares_a_running_agents_inbox(book, session, carnet, dig):
    add(book, "Ports", "Use 8080.")
    dig(session.inbox / "deep")
    clear.clear(book, book.project.name)
    assert not disk.entries(session.inbox) and session.inbox.is_dir()
    assert carnet.names() == []


def test_it_stops_no_command_from_a_view_or_the_notes(book, session, carnet, dig):
    add(book, "Ports", "Use 8080.")
    sync(book)
    session.view.chmod(0o700)
    for folder in (session.view, book.layout.notes, book.layout.views):
        dig(folder / "deep", "d")
    carnet("add", "Use make.", "--name", "Build")
    assert set(bodies(book)) == {"Ports", "Build"}


def test_walks_need_few_descriptors_and_follow_no_link(tmp_path, dig):
    dig(tmp_path / "deep", "d")
    (outside := tmp_path / "outside").mkdir()
    (outside / "mine").touch()
    (tmp_path / "deep/d/link").symlink_to(outside)
    assert sum(1 for _ in folder_walk.top_down(tmp_path / "deep")) > 400  # As far as a path reaches.

    def remove():
        most = max(map(int, os.listdir("/dev/fd"))) + 10  # noqa: PTH208
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
        disk.remove(tmp_path / "deep")

    assert not Child(remove).was_killed()
    assert disk.paths(tmp_path) == [outside] and (outside / "mine").exists()
