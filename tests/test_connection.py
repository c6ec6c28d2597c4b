"""What an agent that stays connected leaves to its sync loop, and what it does itself."""

from contextlib import closing

import pytest

from carnet.gate import drafts
from carnet.notebook import submit, trash
from carnet.notebook.book import Book
from carnet.request import moves
from carnet.request.connection import Connection
from carnet.store import disk, projects
from carnet.sync import sync
from carnet.upkeep import clear
from support import Agent, add, git
from terminal import wait_until


def ask(connection, told=None, **options):
    tell = (told if told is not None else []).append
    return connection.request("", "claude", tell, **{"writes": False} | options)


def write(connection, name, text="Use 5433."):
    with ask(connection, writes=True) as request:
        submit.add(request.book, drafts.from_text(text, request.book.actor, name=name))


def is_watched(connection):
    with ask(connection) as request:
        return request.book.is_watched


@pytest.fixture
def other_view(book, repo, tmp_path):
    git(repo, "worktree", "add", "-q", tmp_path / "other")
    with Book.at(book.home, projects.find(book.home, None, tmp_path / "other")) as other:
        view = Agent(other, "codex").view
        sync(other)
    return view


@pytest.fixture
def connection(book, repo, session):
    with closing(Connection(book.home, None, None, repo, session.environ)) as connection:
        wait_until(lambda: is_watched(connection))
        yield connection


@pytest.fixture
def paused_loop(book, connection):
    return connection._watchers[book.project.id].paused()


def test_a_write_is_in_its_own_view_at_once_and_the_loop_brings_it_to_the_others(
    session, other_view, connection, paused_loop
):
    with paused_loop:
        write(connection, "Ports")
        assert (session.view / "ports.md").exists() and "Ports" in (session.view / "MEMORY.md").read_text()
        assert not (other_view / "ports.md").exists()
    wait_until((other_view / "ports.md").exists)


@pytest.mark.parametrize("change", ["replace", "trash"])
def test_a_replaced_or_removed_text_leaves_every_view_without_the_loop(
    other_view, connection, paused_loop, change
):
    write(connection, "Ports")
    wait_until((other_view / "ports.md").exists)
    with paused_loop:
        if change == "replace":
            write(connection, "Ports", "Use 6000.")
        else:
            with ask(connection, writes=True) as request:
                trash.remove(request.book, [request.book.ledger.notes.named("Ports")])
        texts = [file.read_text() for file in other_view.iterdir()]
        assert texts and not any("5433" in text for text in texts)


def test_a_session_that_moves_or_loses_its_link_has_its_view_without_the_loop(
    book, tmp_path, session, other_view, connection, paused_loop
):
    link = book.layout.links / session.record.id
    with paused_loop:
        assert is_watched(connection)
        moves.move_session(connection.own_book("claude"), tmp_path / "other", pytest.fail)
        assert link.resolve() == other_view.resolve()
        link.unlink()
        write(connection, "Ports")
        assert (link / "ports.md").exists()


def test_a_read_gives_a_session_its_lost_link_without_the_loop(book, session, connection, paused_loop):
    link = book.layout.links / session.record.id
    with paused_loop:
        link.unlink()
        assert is_watched(connection) and (link / "MEMORY.md").exists()


def test_a_clear_leaves_no_query_in_the_record_that_a_connection_holds_open(book, connection):
    with ask(connection) as request:
        request.search("zanzibar", 5)
    with book.layout.usage.open("rb") as held:
        assert b"zanzibar" in held.read()
        clear.clear(book, book.project.name)
        held.seek(0)
        assert b"zanzibar" not in held.read()


def test_a_connection_that_closes_before_the_next_pass_refreshes_the_other_views(
    other_view, connection, monkeypatch
):
    monkeypatch.setattr("carnet.watch._POSTPONE", 3_600)
    monkeypatch.setattr("carnet.watch._LONGEST_POSTPONE", 3_600)
    write(connection, "Ports")
    connection.close()
    assert (other_view / "ports.md").exists()


def test_a_read_takes_in_what_has_arrived_without_the_loop(session, connection, paused_loop):
    with paused_loop:
        session.drop("ports.md", "Use 5433.")
        with ask(connection) as request:
            assert [note.name for note in request.notes()] == ["ports"]
        assert (session.view / "ports.md").exists()


def test_after_a_read_the_agents_view_agrees_with_it_without_the_loop(
    book, repo, session, connection, paused_loop
):
    (repo / "db.py").write_text("PORT = 1\n")
    add(book, "Ports", "The port is one.", files=["db.py"])
    wait_until((session.view / "ports.md").exists)
    with paused_loop:
        for code, is_served in (("PORT = 22\n", False), ("PORT = 1\n", True)):
            (repo / "db.py").write_text(code)
            with ask(connection) as request:
                assert request.book.is_watched
                assert bool(request.search("port", 5).notes) == is_served
            assert any("port is one" in file.read_text() for file in session.view.iterdir()) == is_served


def test_requests_without_a_pause_do_not_keep_a_stale_note_in_the_view(
    book, repo, session, connection, monkeypatch
):
    (repo / "db.py").write_text("PORT = 1\n")
    add(book, "Ports", "The port is one.", files=["db.py"])
    wait_until((session.view / "ports.md").exists)
    monkeypatch.setattr("carnet.watch._POSTPONE", 3_600)
    assert is_watched(connection)
    (repo / "db.py").write_text("PORT = 2\n")
    wait_until(lambda: is_watched(connection) and not (session.view / "ports.md").exists())


def test_while_the_loop_meets_a_problem_each_request_makes_a_whole_pass_and_tells_of_it(book, connection):
    with book.locked():
        disk.remove(book.layout.views)
        book.layout.views.write_text("in the way")
    wait_until(lambda: not is_watched(connection))
    with ask(connection, told := []):
        assert ["views" in each for each in told] == [True]


def test_reads_are_recorded_after_another_process_has_deleted_the_record(book, session, connection):
    note = add(book, "Ports", "Use 5433.")
    for _ in range(2):
        book.layout.usage.unlink(missing_ok=True)
        with ask(connection) as request:
            request.read("Ports")
        assert [(each.note, each.reads) for each in book.usage.served(session.record.id)] == [(note.id, 1)]
