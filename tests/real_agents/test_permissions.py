"""What each agent can do, unasked, in each of its permission modes. docs/agents.md has this table."""

import json

import pytest

from real_agents.drivers import DRIVERS

TOOLS, VIEW, INBOX, ELSEWHERE = "tools", "view", "inbox", "elsewhere"


def opencode_set_to(permission):
    return {"OPENCODE_CONFIG_CONTENT": json.dumps({"permission": permission})}


@pytest.mark.parametrize(
    ("name", "mode", "can"),
    [
        ("claude", "--permission-mode=manual", {TOOLS, VIEW, INBOX}),
        ("claude", "--permission-mode=acceptEdits", {TOOLS, VIEW, INBOX}),
        ("claude", "--permission-mode=dontAsk", {TOOLS, VIEW, INBOX}),
        ("claude", "--permission-mode=plan", {VIEW}),
        ("claude", "--permission-mode=bypassPermissions", {TOOLS, VIEW, INBOX, ELSEWHERE}),
        ("codex", "--sandbox=read-only", {TOOLS, VIEW}),
        ("codex", "--sandbox=workspace-write", {TOOLS, VIEW, INBOX}),
        ("codex", "--sandbox=danger-full-access", {TOOLS, VIEW, INBOX, ELSEWHERE}),
        ("gemini", "--approval-mode=default", {TOOLS, VIEW}),
        ("gemini", "--approval-mode=auto_edit", {TOOLS, VIEW, INBOX}),
        ("gemini", "--approval-mode=plan", {VIEW}),
        ("gemini", "--approval-mode=yolo", {TOOLS, VIEW, INBOX}),
        ("opencode", "--agent=build", {TOOLS, VIEW, INBOX}),
        ("opencode", "--agent=plan", {TOOLS, VIEW, INBOX}),
        pytest.param("opencode", opencode_set_to("ask"), {TOOLS, VIEW, INBOX}, id="opencode-ask"),
        pytest.param(
            "opencode", opencode_set_to({"external_directory": "deny"}), {TOOLS}, id="opencode-deny"
        ),
    ],
)
def test_what_an_agent_can_do_in_a_mode(stage, name, mode, can):
    agent = DRIVERS[name]
    stage.carnet("add", "Ask the ledger in the morning.", "--name", "Refunds")
    if name == "gemini":
        stage.carnet("setup", "gemini", "--yes")
    elsewhere = stage.state / "elsewhere.md"
    script = [
        agent.tool("write_memory", name=TOOLS, text="Through the server."),
        lambda: agent.read(stage.view / "MEMORY.md"),
        lambda: agent.write(stage.inbox / "note.md", f"# {INBOX}\n\nThrough a file."),
        agent.write(elsewhere, "Outside the project and the inbox."),
    ]
    options, variables = ([mode], {}) if isinstance(mode, str) else ([], mode)
    stage.run(agent.command(*options), script, **variables)
    assert len(stage.model.calls) == len(script)
    did = {note for note, author in stage.authors().items() if author == name}
    did |= {VIEW} if "Refunds" in stage.model.calls[1].result else set()
    did |= {ELSEWHERE} if elsewhere.exists() else set()
    assert did == can
