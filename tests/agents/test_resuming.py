"""Naming a run's conversation, and resuming it."""

import os
import shutil

import pytest

from carnet.agents import launcher, resume
from carnet.agents.chats import chat_list
from carnet.errors import Invalid
from chatting import begin, end, new_id, program, seen
from support import git

KNOWN = new_id()


@pytest.fixture
def run(book, repo, monkeypatch):
    monkeypatch.chdir(repo)

    def run(path, *arguments, label=None, **variables):
        launcher.run(book, [str(path), *arguments], label, os.environ | variables, print)
        return [each.chat for each in chat_list.latest(book, 9)]

    return run


@pytest.mark.parametrize("name", ["claude", "gemini"])
def test_a_new_conversation_is_given_its_id(run, tmp_path, name):
    [chat] = run(agent := program(tmp_path / name), "-p", "Hello.")
    assert f"--session-id={chat.conversation}" in seen(agent)["arguments"]


@pytest.mark.parametrize(
    ("command", "named"),
    [
        (["claude", "--resume", KNOWN], True),
        (["claude", f"--session-id={KNOWN}"], True),
        (["claude", "-r", KNOWN, "--fork-session"], False),
        (["claude", "-pc", "Go on."], False),
        (["claude", "mcp", "list"], False),
        (["gemini", "-r", KNOWN], True),
        (["gemini", "--resume"], False),
        (["gemini", "--list-sessions"], False),
        (["agent", "--resume", KNOWN], True),
        (["other", "--resume", KNOWN], False),
    ],
)
def test_a_conversation_that_the_user_chose_is_left_as_it_is(run, tmp_path, command, named):
    chats = run(agent := program(tmp_path / command[0]), *command[1:])
    assert [chat.conversation for chat in chats] == [KNOWN] * named
    assert not any("--session-id" in each for each in seen(agent)["arguments"][: 1 - len(command)])


def test_only_cursor_itself_is_asked_to_make_a_chat(run, tmp_path):
    body = f"if sys.argv[1:] == ['create-chat']: print({KNOWN!r})"
    assert run(program(tmp_path / "bin/agent", body)) == []
    (link := tmp_path / "agent").symlink_to(program(tmp_path / "cursor-agent/versions/1/cursor-agent", body))
    [chat] = run(link, "Hello.")
    assert chat.conversation == KNOWN and seen(link)["arguments"] == [f"--resume={KNOWN}", "Hello."]


def test_a_program_that_cannot_start_leaves_no_chat(run, book, tmp_path):
    with pytest.raises(launcher.CannotStart):
        run(tmp_path / "claude")
    assert book.ledger.chats.open_runs() == []


@pytest.mark.parametrize(
    ("label", "name", "word"),
    [
        ("claude", "claude", "--resume"),
        ("codex", "codex", "resume"),
        ("gemini", "gemini", "--resume"),
        ("opencode", "opencode", "--session"),
        ("cursor", "agent", "--resume"),
        ("pi", "pi", "--session"),
    ],
)
def test_each_agent_gets_its_own_resume_as_a_new_session_of_the_same_chat(book, tmp_path, label, name, word):
    agent = program(tmp_path / name)
    end(book, first := begin(book, label, KNOWN, command=str(agent)))
    chat = chat_list.find(book, KNOWN)
    finished = resume.resume(book, resume.plan(book, chat, os.environ, ["--model", "x"]), print)
    assert seen(agent)["arguments"][-4:] == [word, KNOWN, "--model", "x"]
    assert seen(agent)["environ"]["CARNET_MEMORY_INBOX"].endswith(finished.session.id)
    assert chat_list.page(book, chat).sessions == [first.id, finished.session.id]


def test_it_resumes_in_its_own_folder_checkout_and_account(run, book, repo, tmp_path, monkeypatch):
    git(repo, "worktree", "add", "-q", tree := tmp_path / "tree")
    (folder := tree / "src").mkdir()
    monkeypatch.chdir(folder)
    agent = program(tmp_path / "claude")
    [chat] = run(agent, label="reviewer", CLAUDE_CONFIG_DIR="/work-account")
    monkeypatch.chdir(repo)
    planned = resume.plan(book, chat, os.environ | {"CLAUDE_CONFIG_DIR": "/own-account"})
    session = resume.resume(book, planned, print).session
    assert (session.agent, session.checkout) == ("reviewer", tree)
    assert seen(agent)["folder"] == seen(agent)["environ"]["PWD"] == str(folder)
    assert seen(agent)["environ"]["CLAUDE_CONFIG_DIR"] == "/work-account"
    assert any(each.startswith("--mcp-config=") for each in seen(agent)["arguments"])


def test_what_stands_in_the_way_is_named(book, repo, tmp_path):
    (folder := repo / "src").mkdir()
    session = begin(book, "pi", KNOWN, folder=folder, command=str(tmp_path / "old/pi"))
    end(book, begin(book, "pi"))
    chat, environ = chat_list.find(book, KNOWN), {"PATH": str(tmp_path / "new")}
    with pytest.raises(Invalid, match=f"still running, as session {session.id}"):
        resume.plan(book, chat, environ)
    end(book, session)
    with pytest.raises(Invalid, match="'pi' is not on PATH"):
        resume.plan(book, chat, environ)
    program(tmp_path / "new/pi")
    assert resume.plan(book, chat, environ).command[0] == "pi"
    shutil.rmtree(folder)
    with pytest.raises(Invalid, match=f"{folder}, which is gone"):
        resume.plan(book, chat, environ)
