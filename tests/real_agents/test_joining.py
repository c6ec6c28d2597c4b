"""The real agents join a notebook, by `carnet run` and by `carnet setup`."""

import json
import shlex

import pytest

from carnet.notebook.book import Book
from carnet.store import projects
from carnet.store.home import Home
from real_agents.drivers import DRIVERS, EVERY_DRIVER, PROMPT
from real_agents.stand_in import DONE
from terminal import Tmux

claude, codex, gemini, opencode, pi, copilot = EVERY_DRIVER.values()
BRIEFED = "Refunds settle overnight"
FACT = "The staging queue drops messages over 64 KiB."
# What a person who has reviewed Carnet's hook would pass to `codex exec`. One test below reviews it.
OPTIONS = {"codex": ["--dangerously-bypass-hook-trust"]}


@pytest.fixture(autouse=True)
def note(stage):
    stage.carnet("add", "Ask the ledger in the morning.", "--name", "Refunds", "--description", BRIEFED)


def assert_briefed_once(run):
    assert run.opening.count(BRIEFED) == 1 and PROMPT in run.opening
    assert BRIEFED not in run.system


def test_what_one_agent_saves_the_others_recall(stage):
    stage.carnet("setup", "gemini", "--yes")
    assert_briefed_once(stage.run(claude.command(), [claude.tool("save_memory", fact=FACT)]))
    assert "claude" in stage.authors().values()
    for agent in (codex, gemini, opencode):
        recall = agent.tool("recall_memory", topic="staging queue")
        assert_briefed_once(stage.run(agent.command(*OPTIONS.get(agent.name, ())), [recall]))
        assert FACT in recall.result
    assert sorted(stage.sessions()) == sorted(DRIVERS)
    with Book.at(home := Home(stage.state), projects.find(home, None, stage.repo)) as book:
        assert all(session.conversation for session in book.ledger.sessions.every())


@pytest.mark.parametrize("agent", [claude, codex, opencode, pi, copilot], ids=lambda agent: agent.name)
def test_setup_serves_an_agent_started_directly_and_is_not_doubled_by_run(stage, agent):
    stage.carnet("setup", agent.name, "--yes")
    command = agent.command(*OPTIONS.get(agent.name, ()))
    # Codex's first turn does not wait for a server, and Claude Code and Copilot ask before they use a tool.
    own = {
        "claude": ["--allowedTools=mcp__carnet"],
        "codex": ["-c", "mcp_optional_startup_grace_ms=30000"],
        "copilot": ["--allow-tool=carnet"],
    }
    direct = [command[0], *own.get(agent.name, ()), *command[1:]]
    run = stage.directly(direct, [agent.tool("write_memory", name="Direct", text="Started directly.")])
    assert_briefed_once(run)
    before = stage.sessions()
    servers = []
    write = agent.tool("write_memory", name="Wired", text="Started by Carnet.")
    assert_briefed_once(stage.run(command, [write, lambda: servers.append(stage.servers()) or DONE]))
    assert servers == [1] and stage.sessions() == [agent.name, *before]
    assert stage.authors().items() >= {("Direct", agent.name), ("Wired", agent.name)}


def test_gemini_is_told_its_missing_step_and_then_works_when_started_directly(stage):
    run = stage.run(["gemini", "mcp", "list"])
    assert "carnet setup gemini" in run.stderr and "Connected" not in run.stdout + run.stderr
    stage.carnet("setup", "gemini", "--yes")
    run = stage.directly(gemini.command(), [gemini.tool("write_memory", name="Direct", text="Directly.")])
    assert_briefed_once(run)
    assert stage.authors()["Direct"] == "gemini"


@pytest.mark.parametrize(
    ("agent", "sign"), [("claude", "Connected"), ("codex", "enabled"), ("opencode", "connected")]
)
def test_an_agents_own_check_lists_the_server(stage, agent, sign):
    listed = stage.run([agent, "mcp", "list"]).stdout
    assert any("carnet" in line and sign in line for line in listed.splitlines())


def test_codex_resumes_with_the_new_sessions_server(stage):
    stage.run(codex.command())
    write = codex.tool("write_memory", name="Resumed", text="Still here.")
    run = stage.run(["codex", "exec", "resume", "--last", "Go on."], [write])
    assert PROMPT in run.opening and stage.authors()["Resumed"] == "codex"
    assert stage.sessions() == ["codex", "codex"]


def test_codex_at_a_terminal_asks_once_to_trust_the_hook_and_may_write_its_inbox(stage):
    with (stage.home / ".codex/config.toml").open("a") as settings:
        settings.write(f'\n[projects.{json.dumps(str(stage.repo))}]\ntrust_level = "trusted"\n')
    stage.model.play([lambda: codex.write(stage.inbox / "n.md", "# Typed\n\nAt a terminal.")])
    with Tmux(stage.home, **stage.variables) as tmux:
        pane = tmux.open(f"carnet run -- codex {shlex.quote(PROMPT)}", stage.repo)
        codex.answer_hook_review(pane, trust=True)
        pane.wait_for(DONE)
        assert stage.authors()["Typed"] == "codex"
    run = stage.run(codex.command())
    assert_briefed_once(run)
    assert "carnet:" not in run.stderr
