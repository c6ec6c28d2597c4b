"""Branches, names that are gone, and notes without anchors, on screen."""

import pytest

from carnet.notebook import lookup, sessions
from carnet.notebook.book import Book
from carnet.store import projects
from support import add, commit, git, settled, switched_on
from tui.driving import SIZES, in_asyncio, press, running, screen_of, sees, words_of


@pytest.fixture
def main(home, repo):
    git(repo, "branch", "-M", "main")
    settled(repo / "src/db.py", "PORT = 5432\n")
    settled(repo / "src/old.ts", "export const old = 1\n")
    commit(repo)
    with switched_on(home, repo) as book:
        add(book, "Ports", "The port is 5432.", files=["src/db.py:1"])
        yield book


@pytest.fixture
def branch(main, repo, tmp_path):
    git(repo, "worktree", "add", "-q", "-b", "feat/a", tmp_path / "a")
    settled(tmp_path / "a/src/db.py", "PORT = 6000\n")
    commit(tmp_path / "a")
    with Book.at(main.home, projects.find(main.home, None, tmp_path / "a")) as book:
        add(book, "Ports", "The port is 6000.", files=["src/db.py:1"])
        yield book


@in_asyncio
async def test_an_unmerged_note_is_marked_and_found_last(main, branch):
    add(branch, "Port plan", "The port plan, for each port.")
    async with running(main) as pilot:
        screen = await press(pilot, "/", *"port", "enter")
        assert screen.index("◌ Port plan") > screen.index(" Ports  ")
        screen = await press(pilot, "G")
        assert "@ from feat/a, not merged here" in screen and "◌ unchecked" in screen


@in_asyncio
async def test_history_has_the_later_revision_and_says_which_is_given_here(main, branch):
    async with running(main) as pilot:
        await sees(pilot, "a later revision (2) is on feat/a")
        screen = words_of(await press(pilot, "h"))
        assert "feat/a wrote" in screen and "here main" in screen and "+The port is 6000." in screen
        assert "That is the latest text" in await press(pilot, "r")


@in_asyncio
async def test_the_monitor_and_the_sessions_name_branches(main, branch):
    sessions.start(main, "codex")
    sessions.start(branch, "claude")
    async with running(main, SIZES["narrow"], view="monitor") as pilot:
        assert " on feat/a revised it" in screen_of(pilot.app)
    async with running(main) as pilot:
        screen = await press(pilot, "4")
        assert "a on feat/a" in screen and "shop on main" in screen


@pytest.mark.parametrize("files", [[], ["src/db.py:1"]])
@in_asyncio
async def test_verifying_clears_the_mark_of_a_name_that_is_gone(main, repo, files):
    add(main, "Start", "Look in `src/old.ts` first.", files=files)
    (repo / "src/old.ts").unlink()
    commit(repo)
    async with running(main) as pilot:
        assert "on main" not in await sees(pilot, "! names `src/old.ts`, removed since")
        assert "clears the mark" in await press(pilot, "c")
        assert "removed since" not in await press(pilot, "y")
    assert not any(note.gone for note in lookup.notes(main))
