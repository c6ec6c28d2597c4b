"""Hook events, in the shapes that the real agents send, and how Carnet follows an agent by them."""

import json
import subprocess
from pathlib import Path

import pytest

from carnet.hooks.answer import answer
from carnet.notebook import sessions
from carnet.programs import PROGRAMS
from carnet.programs.hook_events import HookEvent
from carnet.serve import views
from carnet.sync import sync
from commands import Carnet
from mcp_client import connected
from support import Agent, add, commit, git, make_repo, snapshot, switched_on, verdicts

FACT = "The port is fixed at 5433."
THREAD = "01a2b210-8428-7310-8714-edf4c85c4438"
GEMINI_OUTPUT = (
    "<untrusted_context>\nOutput: boom\nExit Code: 3\nProcess Group PGID: 321\n</untrusted_context>"
)
PATCH = (
    "*** Begin Patch\n*** Add File: a b.py\n+*** x\n*** Update File: c.py\n*** Move to: d.py\n*** End Patch"
)


@pytest.fixture
def worktree(book, repo):
    """A worktree inside the main folder, as Claude Code makes them, where the note "Port" is false."""
    (repo / "db.py").write_text("def port():\n    return 5433\n")
    commit(repo)
    add(book, "Port", FACT, files=["db.py:1-2"])
    git(repo, "worktree", "add", "-q", "-b", "feat", folder := repo / ".claude/worktrees/x")
    (folder / "db.py").write_text("import os\n\n\ndef port():\n    return int(os.environ['PORT'])\n")
    return folder


@pytest.fixture
def agent(book, repo, worktree):
    return Carnet(repo, CARNET_HOME=str(book.home.root)).session("claude")


def event(name, cwd, **fields):
    return {"session_id": "abc-123", "cwd": str(cwd), "hook_event_name": name, **fields}


def hook(agent, name, cwd, **fields):
    done = agent.run("hook", "claude", stdin=json.dumps(event(name, cwd, **fields)))
    assert done.stderr == ""
    return done.stdout


def tool_hook(client, name, cwd, **fields):
    result = client.begin("hook", agent="claude", event=event(name, cwd, **fields)).result(120)
    assert not result.is_error
    return result.content[0].text


def recorded(book, agent):
    return book.ledger.sessions.get(agent.inbox.name)


def index(agent):
    return (agent.view / "MEMORY.md").read_text()


def tool(name, **given):
    return {"tool_name": name, "tool_input": given}


@pytest.mark.parametrize(
    ("label", "name", "fields", "found"),
    [
        ("claude", "SessionStart", {"source": "resume"}, {"kind": "start"}),
        ("claude", "SessionStart", {"source": "compact"}, {"kind": "compacted"}),
        ("claude", "SubagentStart", {"agent_id": "a1"}, {"kind": "subagent", "subagent": "a1"}),
        ("claude", "UserPromptSubmit", {"prompt": "Go"}, {"kind": "prompt", "prompt": "Go"}),
        (
            "claude",
            "PreToolUse",
            tool("mcp__carnet__read_memory") | {"tool_use_id": "t1"},
            {"next_call": "t1", "has_run": False},
        ),
        (
            "claude",
            "PreToolUse",
            tool("Bash", command="ls") | {"tool_use_id": "t1"},
            {"kind": "command", "command": "ls", "has_run": False},
        ),
        ("claude", "Stop", {}, {"takes_text": False}),
        ("claude", "NewEvent", {}, {"takes_text": False}),
        (
            "gemini",
            "BeforeAgent",
            {"prompt": "<hook_context>A\nB</hook_context>\n\nGo"},
            {"kind": "prompt", "prompt": "Go"},
        ),
        ("gemini", "AfterTool", tool("replace", file_path="a"), {"kind": "file edit", "paths": ("a",)}),
        (
            "gemini",
            "AfterTool",
            tool("run_shell_command", command="make") | {"tool_response": {"llmContent": GEMINI_OUTPUT}},
            {"kind": "failure", "command": "make", "output": "boom\nExit Code: 3"},
        ),
        ("gemini", "PreCompress", {"trigger": "manual"}, {"kind": "compacted", "takes_text": False}),
        ("gemini", "PreCompress", {"trigger": "auto"}, {"takes_text": False}),
        ("opencode", "PostToolUse", tool("read", filePath="/a"), {"kind": "file read", "paths": ("/a",)}),
        (
            "pi",
            "PostToolUseFailure",
            tool("bash", command="make") | {"tool_response": "boom"},
            {"kind": "failure", "command": "make", "output": "boom"},
        ),
        (
            "cursor",
            "postToolUse",
            tool("Shell", command="make") | {"tool_output": '{"exitCode": 2, "stdout": "boom"}'},
            {"kind": "failure", "command": "make", "output": "boom"},
        ),
        ("cursor", "stop", {}, {"takes_text": False}),
        (
            "codex",
            "PreToolUse",
            tool("Bash", command="cat a"),
            {"kind": "command", "command": "cat a", "paths": ("a",), "has_run": False},
        ),
        (
            "codex",
            "UserPromptSubmit",
            {"transcript_path": f"/rollout-2026-{THREAD}.jsonl"},
            {"kind": "prompt", "subagent": THREAD},
        ),
        ("claude", "PostToolUse", tool("Read", file_path="/a"), {"kind": "file read", "paths": ("/a",)}),
        ("claude", "PostToolUse", tool("Write", file_path="/a"), {"kind": "file edit", "paths": ("/a",)}),
        (
            "claude",
            "PostToolUse",
            tool("NotebookEdit", file_path="", notebook_path="/n"),
            {"kind": "file edit", "paths": ("/n",)},
        ),
        (
            "claude",
            "PostToolUse",
            tool("Bash", command="make") | {"tool_response": {"stdout": "a", "stderr": "b"}},
            {"kind": "command", "command": "make", "output": "a\nb"},
        ),
        (
            "claude",
            "PostToolUseFailure",
            tool("Bash", command="make") | {"error": "Exit code 3\na", "is_interrupt": "false"},
            {"kind": "failure", "command": "make", "output": "Exit code 3\na"},
        ),
        ("claude", "PostToolUseFailure", tool("Bash") | {"is_interrupt": True}, {}),
        ("claude", "PostToolUse", {"tool_name": ["Read"], "tool_input": 7}, {}),
        ("codex", "UserPromptSubmit", {"prompt": "Go"}, {"kind": "prompt", "prompt": "Go"}),
        (
            "codex",
            "PostToolUse",
            tool("Bash", command="make") | {"tool_response": "a\n"},
            {"kind": "command", "command": "make", "output": "a\n", "may_have_failed": True},
        ),
        (
            "codex",
            "PostToolUse",
            tool("apply_patch", command=PATCH),
            {"kind": "file edit", "paths": ("a b.py", "c.py", "d.py")},
        ),
    ],
)
def test_each_agents_event_is_read_into_the_same_form(label, name, fields, found):
    wanted = HookEvent(
        **{"kind": "other", "counts_bytes": label == "codex", **found},
        name=name,
        conversation="abc-123",
        cwd=Path("/shop"),
    )
    assert PROGRAMS[label].hooks.event(event(name, "/shop", **fields)) == wanted


@pytest.mark.parametrize(
    ("fields", "found"),
    [
        ({"source": "new", "initialPrompt": "Go"}, ("start", True)),
        ({"prompt": "Go"}, ("prompt", True)),
        ({"prompt": "Go", "agentId": "a1", "parentAgentId": "s"}, ("other", True)),
        ({"agentName": "explore", "agentId": "a1"}, ("subagent", True)),
        ({"agentName": "explore", "stopReason": "end_turn"}, ("other", False)),
        ({"trigger": "auto"}, ("compacted", False)),
        ({"toolName": "view", "toolArgs": '{"path": "/a"}', "toolResult": {}}, ("file read", True)),
        ({"toolName": "view", "toolArgs": {"path": "/a"}}, ("file read", False)),
        ({"toolName": "view", "error": "Path does not exist"}, ("failure", True)),
        (
            {
                "toolName": "bash",
                "toolResult": {"textResultForLlm": "a\n<shellId: 0 completed with exit code 3>"},
            },
            ("failure", True),
        ),
        (
            {
                "toolName": "bash",
                "toolResult": {"textResultForLlm": "a\n<shellId: 0 completed with exit code 0>"},
            },
            ("command", True),
        ),
    ],
)
def test_copilots_event_is_known_by_its_fields(fields, found):
    read = PROGRAMS["copilot"].hooks.event({"sessionId": "s", "cwd": "/shop", **fields})
    assert (read.kind, read.takes_text, read.conversation, read.counts_bytes) == (*found, "s", True)


@pytest.mark.parametrize(
    ("command", "output", "kind", "paths"),
    [
        ("cat a.py 'b c.py' 2>/dev/null", "ValueError: x", "command", ("a.py", "b c.py")),
        ("cd src && sed -n '1,80p' a.py | head -n 20", "error: x", "command", ("src/a.py",)),
        ("bash -lc 'nl -ba a.py; tail -n +5 b.py'", "", "command", ("a.py", "b.py")),
        ("cat > a.py <<'E'\ncat b.py\nE", "", "command", ()),
        ("rg -n Error . | head", "a.py:3: error: x", "command", ()),
        ("cat 'a", "", "command", ()),
        ("cat a # see b", "", "command", ("a",)),
        ("# Don't use <<\ncat a;# b\ncat c", "error: x", "command", ("a", "c")),
        ("cat a#b '# c' \"d #\" e\\ #f \\#g", "", "command", ("a#b", "# c", "d #", "e #f", "#g")),
        ("pytest 2>&1 | tail -5", "2 failed, 3 passed", "failure", ()),
        ("pytest", "0 failed, 3 passed; test_error_page ok", "command", ()),
        ("cargo build", "error[E0432]: unresolved import", "failure", ()),
        ("python a.py", "Traceback (most recent call last):", "failure", ()),
        ("foo", "bash: line 1: foo: command not found", "failure", ()),
    ],
)
def test_codexs_command_tells_what_it_read_and_whether_it_failed(command, output, kind, paths):
    data = event("PostToolUse", "/shop", **tool("Bash", command=command), tool_response=output)
    read = PROGRAMS["codex"].hooks.event(data)
    assert (read.kind, read.paths) == (kind, paths)


def test_after_a_compaction_that_only_tells_the_next_prompt_is_briefed(book, worktree):
    def said(kind, **fields):
        return answer(book, HookEvent(kind, conversation="one", **fields))

    assert said("compacted", takes_text=False) == ""
    assert FACT in said("prompt", prompt="yes") and said("prompt", prompt="yes") == ""


@pytest.mark.parametrize("command", [("hook", "claude"), ("hook", "codex"), ("context", "--hook")])
def test_a_start_in_a_worktree_is_briefed_there_and_moves_the_session(book, agent, worktree, command):
    assert FACT in index(agent)
    reply = json.loads(agent(*command, stdin=json.dumps(event("SessionStart", worktree))))
    [(key, added)] = reply.items()
    assert (key, list(added)) == ("hookSpecificOutput", ["hookEventName", "additionalContext"])
    assert added["hookEventName"] == "SessionStart"
    for text in (added["additionalContext"], index(agent)):
        assert "Port" in text and FACT not in text
    session = recorded(book, agent)
    assert (session.checkout, session.branch, session.conversation) == (worktree, "feat", "abc-123")


def test_a_start_without_a_session_is_briefed_in_the_events_folder(book, repo, worktree):
    direct = Carnet(repo, CARNET_HOME=str(book.home.root))
    assert FACT in hook(direct, "SessionStart", repo)
    assert FACT not in hook(direct, "SessionStart", worktree)


def test_the_view_comes_back_when_the_agent_deletes_its_worktree_and_leaves(agent, repo, worktree):
    assert hook(agent, "PostToolUse", worktree) == "" and FACT not in index(agent)
    git(repo, "worktree", "remove", "--force", worktree)
    assert hook(agent, "PostToolUse", repo) == "" and FACT in index(agent)


def test_an_event_is_read_to_its_end(book, agent, worktree):
    hook(agent, "PostToolUse", worktree, **tool("Write", content="é" * 500_000))
    assert recorded(book, agent).checkout == worktree


def test_inbox_files_are_anchored_where_they_were_written(book, agent, worktree):
    agent.drop("a.md", "---\nname: Before\nfiles: [db.py:1-2]\n---\nIt returns a constant.")
    hook(agent, "PostToolUse", worktree)
    agent.drop("b.md", "---\nname: After\nfiles: [db.py:4-5]\n---\nThe environment decides.")
    sync(book)
    assert {note.name: note.evidence.branch == "feat" for note in book.notes()} == {
        "Port": False,
        "Before": False,
        "After": True,
    }
    assert [name for name, freshness in verdicts(book).items() if freshness == "stale"] == ["After"]


def test_a_command_outside_the_project_is_answered_where_the_session_is_now(book, agent, worktree, tmp_path):
    hook(agent, "PostToolUse", worktree)
    outside = Carnet(tmp_path, **agent.variables)
    for options in ([], ["--project", book.project.name]):
        assert "withheld" in outside.refuses("show", "Port", *options)


def test_the_same_checkout_another_project_and_a_subagent_write_nothing(book, repo, worktree, tmp_path):
    switched_on(book.home, other := make_repo(repo / "vendor/other")).close()
    book.actor = Agent(book, "claude").actor
    answer(book, HookEvent("command"))  # A conversation's first event records it.
    answer(book, HookEvent("command", subagent="a1"))
    sync(book)
    book.layout.lock.unlink()

    def stored():
        """When `checks/` is written depends on how long ago git's files changed."""
        return {path: each for path, each in snapshot(book.home.root).items() if "checks" not in path.parts}

    before = stored()
    for cwd in (repo, repo / ".claude", repo / "deleted", other, tmp_path):
        assert answer(book, HookEvent("command", cwd=cwd)) == ""
        assert book.actor.checkout == repo
    answer(book, HookEvent("command", cwd=worktree, subagent="a1"))
    assert stored() == before


def test_with_a_stuck_lock_the_briefing_follows_at_once_and_the_session_later(book, worktree):
    session = Agent(book, "claude")
    with book.reopen() as asking:
        asking.actor, asking.timeout = session.actor, 0
        with book.locked():
            assert FACT not in answer(asking, HookEvent("start", cwd=worktree))
        assert book.ledger.sessions.get(session.record.id).checkout != worktree
        answer(asking, HookEvent("prompt", cwd=worktree))
    assert book.ledger.sessions.get(session.record.id).checkout == worktree


@pytest.mark.parametrize(
    ("arguments", "stdin"),
    [
        (["claude"], "not JSON"),
        (["claude"], '{"hook_event_name": 7, "cwd": "/a\\u0000"}'),
        (["claude", "--session", "nobody"], '{"hook_event_name": "SessionStart"}'),
        (["unknown"], '{"hook_event_name": "SessionStart"}'),
        ([], "{}"),
    ],
)
def test_a_fault_is_silent(agent, arguments, stdin):
    done = agent.run("hook", *arguments, stdin=stdin)
    assert done.stdout + done.stderr == ""


def test_a_running_server_notices_a_move_at_its_next_call(agent, repo, worktree):
    with connected(agent) as client:
        assert client("read_memory", name="Port")["text"] == FACT
        hook(agent, "PostToolUse", worktree)
        assert FACT not in client.refuses("read_memory", name="Port")
        assert client("read_memory", name="Port", project=str(repo))["text"] == FACT
        for project in ("shop", "."):
            assert FACT not in client.refuses("read_memory", name="Port", project=project)


def test_a_server_without_a_session_follows_the_hooks_that_call_it(book, repo, worktree):
    (worktree / "new.py").write_text("LIMIT = 3\n")
    with connected(Carnet(repo, CARNET_HOME=str(book.home.root))) as client:
        assert "hook" not in [each.name for each in client.tools()]
        assert tool_hook(client, "UserPromptSubmit", worktree) == ""
        client("write_memory", name="Limit", text="Three at most.", files=["new.py"])
        assert FACT in tool_hook(client, "SessionStart", repo, source="compact")
        nonsense = client.begin("hook", agent="claude", event=[]).result(120)
        assert (nonsense.is_error, nonsense.content[0].text) == (False, "")
    assert len(book.ledger.sessions.every()) == 1


def test_a_subagents_call_is_answered_in_its_own_worktree(book, agent, repo, worktree):
    def read(call):
        meta = {"claudecode/toolUseId": call}
        return client.portal.call(
            lambda: client.session.call_tool("read_memory", {"name": "Port"}, meta=meta)
        )

    with connected(agent) as client:
        ours = tool("mcp__carnet__read_memory")
        tool_hook(client, "PreToolUse", worktree, agent_id="a1", tool_use_id="theirs", **ours)
        tool_hook(client, "PreToolUse", repo, tool_use_id="mine", **ours)
        assert read("theirs").is_error and not read("mine").is_error
    assert recorded(book, agent).checkout == repo


def test_find_descends_into_the_view(agent):
    found = subprocess.check_output(
        ["find", agent.variables["CARNET_MEMORY"], "-name", "MEMORY.md"], text=True
    )
    assert found.endswith("/MEMORY.md\n")


def test_a_link_is_relative_is_made_again_and_lasts_as_long_as_a_view(book, session):
    link, other = Path(session.environ["CARNET_MEMORY"]), Agent(book, "codex")
    link.unlink()
    sync(book)
    assert not link.readlink().is_absolute() and link.resolve() == session.view
    sessions.end(book, session.record)
    sync(book)
    assert (link / "MEMORY.md").exists()
    later = book.clock() + views.KEPT_FOR + 1
    book.clock = lambda: later
    sync(book)
    assert [each.name for each in book.layout.links.iterdir()] == [other.record.id]


def test_where_no_link_can_be_made_the_variable_names_the_view(book):
    book.layout.links.write_text("In the way.")
    session = Agent(book, "claude")
    assert sync(book).problems == [] and (session.view / "MEMORY.md").exists()
    assert session.environ["CARNET_MEMORY"] == f"{session.view}/"
