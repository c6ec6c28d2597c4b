import subprocess

import pytest

from carnet.errors import Invalid, Private, ProjectOff
from carnet.notebook import sessions
from carnet.request.caller import open_book
from carnet.store import projects
from carnet.sync import sync
from support import Agent, bodies, make_repo, switched_on


def test_an_inbox_goes_only_once_its_session_has_ended_and_it_is_empty(book, session):
    sync(book)
    assert session.inbox.is_dir()
    session.drop("last.md", "Last words.")
    sessions.end(book, session.record)
    sessions.tidy(book)
    assert (session.inbox / "last.md").exists()
    sync(book)
    assert bodies(book) == {"last": "Last words."}
    assert not session.inbox.exists()


def test_a_session_ends_with_its_process(book):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process:
        agent = Agent(book, "codex", pid=process.pid)
        sync(book)
        assert book.ledger.sessions.live() == [agent.record]
    sync(book)
    assert book.ledger.sessions.live() == []


def test_a_label_cannot_be_a_path(book):
    with pytest.raises(Invalid):
        sessions.start(book, "../up")


def test_off_stops_intake_and_new_sessions_until_on_again(book, session):
    projects.switch(book.home, book.project.id, on=False)
    session.drop("late.md", "Late.")
    sync(book)
    assert bodies(book) == {}
    with pytest.raises(ProjectOff):
        sessions.start(book, "codex")
    projects.switch(book.home, book.project.id, on=True)
    sync(book)
    assert bodies(book) == {"late": "Late."}


@pytest.mark.parametrize("at_terminal", [True, False])
def test_in_a_session_only_a_terminal_shows_a_person(book, repo, session, at_terminal):
    with open_book(book.home, None, repo, session.environ, at_terminal=at_terminal) as opened:
        assert opened.actor == (book.actor if at_terminal else session.actor)


def test_a_private_project_is_closed_to_sessions_of_another(book, repo, session, tmp_path):
    with switched_on(book.home, make_repo(tmp_path / "payroll")) as other:
        projects.configure(book.home, other.project.id, private=True)
    with pytest.raises(Private, match="private"):
        open_book(book.home, "payroll", repo, session.environ, at_terminal=False)
