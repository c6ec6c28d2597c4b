"""A note reaches the model of each real agent at a prompt, a file and a failure without a search."""

import pytest

from real_agents.drivers import EVERY_DRIVER
from real_agents.stand_in import DONE, Call, text_of
from support import commit

ASKED = "How do I rotate the webhook signing key for the payments gateway?"
ERROR = "Error: E2041 the migration lock is held by another worker"
BRIEFING = "# Memory of"
# Each is in a note's text, and not in the name or description that the briefing has.
FOR_PROMPT, FOR_FILE, FOR_FAILURE = "aardvark", "alpaca", "bison"
TRUSTED = "--dangerously-bypass-hook-trust"
OPTIONS = {
    "claude": ["--allowedTools=Bash"],
    "codex": [TRUSTED],
    "gemini": ["--approval-mode=yolo"],
    "copilot": ["--allow-tool=shell"],
}


@pytest.fixture(autouse=True)
def notes(stage):
    (stage.repo / "db.py").write_text("PORT = 5433\n")
    (stage.repo / "migrate.sh").write_text(f"echo '{ERROR}' >&2\nexit 3\n")
    commit(stage.repo)
    for name, header, text in [
        ("Ports", "files: [db.py]", f"Only the {FOR_FILE} replica listens there."),
        ("Lock", f"triggers: ['{ERROR}']", f"Stop the {FOR_FAILURE} first."),
        (
            "Rotate the webhook signing key",
            "triggers: [webhook signing key]",
            f"To rotate the webhook signing key for the payments gateway, ask the {FOR_PROMPT}.",
        ),
    ]:
        stage.carnet("add", "-", "--name", name, stdin=f"---\ndescription: {name}\n{header}\n---\n{text}")


def counts(request):
    seen = text_of(request.messages)
    return [seen.count(word) for word in (BRIEFING, FOR_PROMPT, FOR_FILE, FOR_FAILURE)]


@pytest.mark.parametrize("name", EVERY_DRIVER)
def test_the_model_is_given_each_note_once_at_its_moment(stage, name):
    agent = EVERY_DRIVER[name]
    if name == "gemini":
        stage.carnet("setup", name, "--yes")
    save = agent.tool("save_memory", fact="The staging queue drops messages over 64 KiB.")
    script = [agent.read(stage.repo / "db.py"), agent.shell("sh migrate.sh"), save]
    run = stage.run(agent.command(*OPTIONS.get(name, ()), prompt=ASKED), script)
    assert list(map(counts, run.requests)) == [[1, 1, 0, 0], [1, 1, 1, 0], [1, 1, 1, 1], [1, 1, 1, 1]]
    assert stage.model.searched == []
    assert name in stage.authors().values() and "carnet:" not in run.stderr
    assert not any(word in run.system for word in (FOR_PROMPT, FOR_FILE, FOR_FAILURE))


TASK = {"description": "Look", "prompt": "Look."}
SUBAGENTS = {
    "claude": Call("Agent", {**TASK, "run_in_background": False}),
    "opencode": Call("task", {**TASK, "subagent_type": "explore"}),
    "copilot": Call("task", {**TASK, "agent_type": "explore", "name": "look", "mode": "sync"}),
}


@pytest.mark.parametrize("name", SUBAGENTS)
def test_a_subagent_is_briefed_and_given_a_note_that_its_parent_has_had(stage, name):
    agent, file = EVERY_DRIVER[name], stage.repo / "db.py"
    run = stage.run(agent.command(), [agent.read(file), SUBAGENTS[name], agent.read(file), DONE])
    assert list(map(counts, run.requests[1:4])) == [[1, 0, 1, 0], [1, 0, 0, 0], [1, 0, 1, 0]]


@pytest.mark.parametrize(("option", "has_tools"), [("--bare", True), ("--safe-mode", False)])
def test_claude_is_told_what_a_mode_without_hooks_lacks(stage, option, has_tools):
    run = stage.run(EVERY_DRIVER["claude"].command(option), ANTHROPIC_API_KEY="stand-in")
    assert option in run.stderr and BRIEFING not in run.opening
    assert ("mcp__carnet__" in text_of(run.requests[0].body)) == has_tools
