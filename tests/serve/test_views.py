import re
from dataclasses import replace

import pytest

from carnet.notebook import edits, sessions, trash, trays
from carnet.notebook.book import Book
from carnet.serve import views
from carnet.store import disk, projects
from carnet.sync import sync
from commands import Carnet
from fake_secrets import fake_key
from support import Agent, add, bodies, git, holders, in_trays, settled
from terminal import wait_until


def test_the_view_follows_the_notebook_and_is_read_only(book, session):
    add(book, "Ports", "Use 8080.", description="Which port")
    gone = add(book, "Gone", "Text.")
    sync(book)
    add(book, "Ports", "Use 9090.", description="Which port")
    trash.remove(book, [gone])
    sync(book)
    assert sorted(path.name for path in session.view.iterdir()) == ["ALL-NOTES.md", "MEMORY.md", "ports.md"]
    assert "- [Ports](ports.md) (finding): Which port\n" in (session.view / "MEMORY.md").read_text()
    assert (session.view / "ports.md").read_text().endswith("Use 9090.\n")
    assert not any(path.stat().st_mode & 0o222 for path in (session.view, *session.view.iterdir()))


@pytest.mark.parametrize("description", ["Short.", "长" * 200], ids=["by lines", "by bytes"])
def test_the_index_keeps_its_budget_with_pins_first_and_counts_the_rest(book, session, description):
    with book.writing():
        notes = [add(book, f"n{number}", "Text.", description=description) for number in range(210)]
        edits.pin(book, notes[0])
    sync(book)
    index = (session.view / "MEMORY.md").read_text()
    listed = re.findall(r"^- \[(\w+)\]", index, re.MULTILINE)
    assert len(index.splitlines()) <= 200
    assert len(index.encode()) <= 25_000
    assert listed[0] == "n0"
    assert f"\n{210 - len(listed)} more: see [ALL-NOTES.md]" in index
    assert (session.view / "ALL-NOTES.md").read_text().count("\n- [") == 210


@pytest.mark.parametrize("file", ["new.md", "MEMORY.md", "ports.md"])
def test_a_file_written_to_the_view_is_kept_in_refused(book, session, file):
    add(book, "Ports", "Use 8080.")
    sync(book)
    before = {path: path.read_text() for path in session.view.iterdir()}
    session.view.chmod(0o700)
    (session.view / file).unlink(missing_ok=True)
    settled(session.view / file, "Misplaced.")
    (item,) = sync(book).kept
    assert (item.tray, item.agent, trays.text_of(book, item)) == ("refused", "claude", "Misplaced.")
    assert {path: path.read_text() for path in session.view.iterdir()} == before


def test_a_file_written_to_another_worktrees_view_is_noticed_from_here(book, home, repo, tmp_path):
    git(repo, "worktree", "add", tmp_path / "other")
    with Book.at(home, projects.find(home, None, tmp_path / "other")) as there:
        view = Agent(there, "codex").view
    sync(book)
    wait_until(lambda: settled(tmp_path / "tick", "").stat().st_ctime_ns > view.stat().st_ctime_ns, str)
    view.chmod(0o700)
    settled(view / "new.md", "Misplaced.")
    assert [(item.tray, item.agent) for item in sync(book).kept] == [("refused", "codex")]


def test_a_secret_written_to_the_view_goes_to_quarantine(book, session):
    key = fake_key()
    settled(session.view / "new.md", key)
    sync(book)
    assert holders(book.home.root, key) == ["quarantine"]


@pytest.mark.parametrize("lost", ["", ".json"], ids=["folder", "manifest"])
def test_a_damaged_view_is_rebuilt_unasked(book, session, lost):
    add(book, "Ports", "Use 8080.")
    sync(book)
    disk.remove(session.view.with_suffix(lost))
    sync(book)
    assert ((session.view / "ports.md").exists(), in_trays(book)) == (True, [])


def test_a_full_note_sent_back_from_the_view_still_fits(book, session):
    add(book, "Full", "x" * 4096, by=session.actor)
    sync(book)
    session.drop("full.md", (session.view / "full.md").read_text().replace("xxxx\n", "done\n"))
    sync(book)
    assert bodies(book) == {"Full": "x" * 4092 + "done"}


def test_a_file_changed_in_place_in_another_worktrees_view_is_kept_when_its_note_changes(
    book, repo, session, tmp_path
):
    git(repo, "worktree", "add", "-q", tmp_path / "fix")
    book.actor, here = replace(book.actor, checkout=tmp_path / "fix"), book.actor
    sessions.start(book, "codex")
    book.actor = here
    add(book, "Ports", "Use 80.")
    sync(book)
    file = book.layout.view(tmp_path / "fix") / "ports.md"
    file.chmod(0o600)
    settled(file, "My own words.")
    add(book, "Ports", "Use 81.")
    assert len(sync(book).kept) == 1
    assert "Use 81." in file.read_text()


def test_a_worktree_has_a_view_of_its_own_while_it_exists(book, repo, session, tmp_path):
    git(repo, "worktree", "add", "-q", tmp_path / "fix")
    with Book.at(book.home, projects.find(book.home, None, tmp_path / "fix")) as there:
        other = Agent(there, "codex")
    sync(book)
    assert (other.view / "MEMORY.md").exists()
    git(repo, "worktree", "remove", tmp_path / "fix")
    sync(book)
    assert (other.view.exists(), session.view.exists()) == (False, True)


def test_another_process_follows_many_writes_to_a_view_without_rewriting_it(book, session):
    for number in range(60):
        add(book, f"Note {number}", "Text.")
        views.refresh(book)
    before = {path.name: path.stat().st_ino for path in session.view.iterdir()}
    record = session.view.with_suffix(".json").read_bytes()
    Carnet(book.actor.checkout)("--home", book.home.root, "sync")
    assert {path.name: path.stat().st_ino for path in session.view.iterdir()} == before and len(before) == 62
    assert session.view.with_suffix(".json").read_bytes() == record


@pytest.mark.parametrize("tail", [b'{"state": "cut sho', b"[]\n", b'{"state": 1}\n', b"\xff\n"])
def test_a_views_record_with_a_torn_end_is_made_again(book, session, tail):
    add(book, "Ports", "Use 8080.")
    sync(book)
    with session.view.with_suffix(".json").open("ab") as record:
        record.write(tail)
    add(book, "Ports", "Use 9090.")
    sync(book)
    assert "9090" in (session.view / "ports.md").read_text() and in_trays(book) == []
    assert tail not in session.view.with_suffix(".json").read_bytes()


def test_a_views_record_forgets_the_name_of_a_note_that_has_gone(book, session):
    sync(book)
    add(book, "Zanzibar", "Text.")
    sync(book)
    trash.remove(book, book.notes())
    sync(book)
    assert "zanzibar" not in session.view.with_suffix(".json").read_text()
