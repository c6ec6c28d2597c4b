"""The real agents' conversations are recorded, copied and resumed."""

import json

import pytest

from commands import PROGRAM
from fake_secrets import fake_key
from real_agents.drivers import DRIVERS, PROMPT
from real_agents.stand_in import DONE, Call
from support import holders
from terminal import Tmux

HEADLESS = {"claude": ["-p"], "codex": ["exec"], "gemini": ["-p"], "opencode": ["run"]}
BRIEFED = "Refunds settle overnight"


@pytest.fixture(autouse=True)
def keeping(stage):
    stage.carnet("config", "keep_chats", "on")
    stage.carnet("add", "Ask the ledger in the morning.", "--name", "Refunds", "--description", BRIEFED)


def resume(stage, chat, *arguments, script=()):
    return stage.directly([PROGRAM, "chat", "resume", chat["id"], "--", *arguments], script)


def said(stage, chat):
    return [
        (each["role"], each["text"]) for each in stage.carnet.json("chat", "show", chat["id"])["messages"]
    ]


@pytest.mark.parametrize("agent", DRIVERS.values(), ids=DRIVERS)
def test_a_run_is_kept_and_its_resume_continues_it_wired(stage, agent):
    """Codex's hook is never trusted here, and Gemini CLI has none in its first run."""
    key = fake_key()
    stage.run(agent.command(), [f"The key is {key}"])
    [chat] = stage.carnet.json("chat", "list")
    if agent.name == "gemini":
        stage.carnet("setup", "gemini", "--yes")
    write = agent.tool("write_memory", name="Resumed", text="Still here.")
    run = resume(stage, chat, *HEADLESS[agent.name], "Again.", script=[write])
    assert PROMPT in run.opening and "not copied" not in run.stderr
    assert [each["id"] for each in stage.carnet.json("chat", "list")] == [chat["id"]]
    # `opencode run` quotes an argument that has spaces.
    assert [(role, text and text.strip('"')) for role, text in said(stage, chat)] == [
        ("person", PROMPT),
        ("agent", None),
        ("person", "Again."),
        ("agent", DONE),
    ]
    assert stage.carnet.json("show", "Resumed")["chat"] == chat["id"] and not holders(stage.state, key)


def test_codex_at_a_terminal_is_found_without_its_hook_among_others_and_resumed(stage):
    with (stage.home / ".codex/config.toml").open("a") as settings:
        settings.write(f'\n[projects.{json.dumps(str(stage.repo))}]\ntrust_level = "trusted"\n')
    with Tmux(stage.home, **stage.variables) as tmux:
        for line, answer in (
            ("run -- codex -s read-only Ours.", "First."),
            ("chat resume {id} -- Again.", "Second."),
        ):
            chats = stage.carnet.json("chat", "list")
            stage.model.play([answer])
            pane = tmux.open(
                f"carnet {line.format_map(chats[0] if chats else {})}; echo ENDED; cat", stage.repo
            )
            DRIVERS["codex"].answer_hook_review(pane, trust=False)
            pane.wait_for(answer)
            stage.directly(["codex", "exec", "Somebody else's."])
            pane.press("C-d")
            pane.wait_for("ENDED")
    [chat] = stage.carnet.json("chat", "list")
    assert [text for _, text in said(stage, chat)] == ["Ours.", "First.", "Again.", "Second."]


def test_pi_is_briefed_and_resumed_with_the_tools(stage):
    options = ["--offline", "--model", "local/stand-in", "-p"]
    run = stage.run(["pi", *options, PROMPT])
    assert run.opening.count(BRIEFED) == 1 and BRIEFED not in run.system
    [chat] = stage.carnet.json("chat", "list")
    write = Call("mcp__carnet__write_memory", {"name": "Resumed", "text": "Still here."})
    assert PROMPT in resume(stage, chat, *options, "Again.", script=[write]).opening
    assert stage.carnet.json("show", "Resumed")["chat"] == chat["id"]
    stage.carnet("setup", "pi", "--yes")
    stage.directly(["pi", *options, PROMPT], [Call(write.tool, {"name": "Direct", "text": "Directly."})])
    assert stage.authors().items() >= {("Resumed", "pi"), ("Direct", "pi")}
