"""Carnet follows the real agents into the worktrees that they make."""

import json
from pathlib import Path

import pytest

from real_agents.drivers import DRIVERS
from real_agents.stand_in import DONE, Call
from support import commit, git

claude, codex, gemini, _ = DRIVERS.values()
OLD = "def port():\n    return 5433\n"
NEW = "import os\n\n\ndef port():\n    return int(os.environ['PORT'])\n"
FACT = "The port is fixed at 5433."
LEARNED = "---\nname: Learned\nfiles: [db.py:4-5]\n---\nThe port comes from the environment.\n"
ENTER = {"name": "x"}


@pytest.fixture(autouse=True)
def note(stage):
    (stage.repo / "db.py").write_text(OLD)
    commit(stage.repo)
    stage.carnet("add", FACT, "--name", "Port", "--description", FACT, "--files", "db.py:1-2")


def worktree(stage):
    listed = git(stage.repo, "worktree", "list", "--porcelain").splitlines()
    _, linked = (line.removeprefix("worktree ") for line in listed if line.startswith("worktree "))
    return Path(linked)


def changing_the_code(stage, call):
    """A step that makes the note false in the worktree, adds a file there, and then makes the call."""

    def step():
        (worktree(stage) / "db.py").write_text(NEW)
        (worktree(stage) / "new.py").write_text("LIMIT = 3\n")
        return call

    return step


def withheld(call):
    return FACT not in call.result and '"withheld":[{"name":"Port"' in call.result.replace(" ", "")


def freshness(stage, folder):
    return {note["name"]: note["freshness"] for note in stage.carnet.json("list", "--project", folder)}


@pytest.mark.parametrize(
    ("agent", "options", "first"),
    [
        (claude, ["-w", "x"], []),
        (claude, [], [Call("EnterWorktree", ENTER)]),
        (codex, ["--worktree", "--sandbox=workspace-write", "--dangerously-bypass-hook-trust"], []),
    ],
    ids=["claude-w", "claude-EnterWorktree", "codex"],
)
def test_notes_are_judged_and_anchored_in_the_agents_worktree(stage, agent, options, first):
    recall = agent.tool("recall_memory", topic="port")
    run = stage.run(
        agent.command(*options),
        [
            *first,
            changing_the_code(stage, recall),
            lambda: agent.read(stage.view / "MEMORY.md"),
            agent.tool("write_memory", name="Limit", text="Three at most.", files=["new.py"]),
            lambda: agent.write(stage.inbox / "note.md", LEARNED),
        ],
    )
    index = stage.model.calls[len(first) + 1].result
    assert FACT in run.opening and withheld(recall)
    assert "Port" in index and FACT not in index
    assert freshness(stage, worktree(stage)) == {"Port": "stale", "Limit": "fresh", "Learned": "fresh"}
    assert freshness(stage, stage.repo) == {"Port": "fresh", "Limit": "stale", "Learned": "stale"}
    assert "Failed" not in run.stderr


def test_codex_is_followed_before_its_hooks_are_trusted(stage):
    recall = codex.tool("recall_memory", topic="port")
    script = [changing_the_code(stage, recall), lambda: codex.read(stage.view / "MEMORY.md")]
    stage.run(codex.command("--worktree"), script)
    index = stage.model.calls[1].result
    assert withheld(recall) and "Port" in index and FACT not in index


def test_claude_gets_the_note_again_when_it_leaves_the_worktree(stage):
    inside, outside = (claude.tool("recall_memory", topic="port") for _ in range(2))
    script = [
        Call("EnterWorktree", ENTER),
        changing_the_code(stage, inside),
        Call("ExitWorktree", {"action": "keep"}),
        lambda: claude.read(stage.view / "MEMORY.md"),
        outside,
    ]
    stage.run(claude.command(), script)
    assert withheld(inside) and FACT in outside.result and FACT in stage.model.calls[3].result


def test_a_subagent_in_a_worktree_of_its_own_does_not_move_the_session(stage):
    inside, outside = (claude.tool("recall_memory", topic="port") for _ in range(2))
    task = {"description": "Look", "prompt": "Look.", "isolation": "worktree", "run_in_background": False}
    checkouts = []

    def finish():
        checkouts.extend(session["checkout"] for session in stage.carnet.json("session", "list"))
        return DONE

    stage.run(claude.command(), [Call("Agent", task), changing_the_code(stage, inside), finish, outside])
    assert withheld(inside) and FACT in outside.result and checkouts == [str(stage.repo)]


@pytest.mark.parametrize(
    ("agent", "options", "first"),
    [
        (claude, ["--allowedTools=mcp__carnet"], [Call("EnterWorktree", ENTER)]),
        (codex, ["--worktree", "-c", "mcp_optional_startup_grace_ms=30000"], []),
    ],
    ids=["claude", "codex"],
)
def test_a_server_from_setup_follows_an_agent_that_was_started_directly(stage, agent, options, first):
    stage.carnet("setup", agent.name, "--yes")
    recall = agent.tool("recall_memory", topic="port")
    stage.directly(agent.command(*options), [*first, changing_the_code(stage, recall)])
    assert withheld(recall)
    assert [session["checkout"] for session in stage.carnet.json("session", "list")] == [str(worktree(stage))]


def test_gemini_reads_the_view_of_its_worktree(stage):
    settings = stage.home / ".gemini/settings.json"
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"experimental": {"worktrees": True}}))
    stage.carnet("setup", "gemini", "--yes")
    recall = gemini.tool("recall_memory", topic="port")
    script = [changing_the_code(stage, recall), lambda: gemini.read(stage.view / "MEMORY.md")]
    stage.run(gemini.command("--worktree", "x"), script)
    index = stage.model.calls[1].result
    assert withheld(recall) and "Port" in index and FACT not in index
