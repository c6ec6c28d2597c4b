"""Claude Code's hooks: which events call Carnet, and what its tools' events mean."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from carnet.programs.command_line import hook_table
from carnet.programs.hook_events import (
    OUR_TOOLS,
    EventKind,
    HookEvent,
    HookFormat,
    common_event,
    placeholders,
    text,
    tool_event,
    tool_hook,
)
from carnet.programs.transcripts import table

_KINDS: dict[str, EventKind] = {
    "Read": "file read",
    **dict.fromkeys(("Edit", "MultiEdit", "NotebookEdit", "Write"), "file edit"),
    **dict.fromkeys(("Bash", "PowerShell"), "command"),
}


def event(data: Mapping[str, Any]) -> HookEvent:
    found = common_event(data)
    if found.name not in ("PreToolUse", "PostToolUse", "PostToolUseFailure"):
        return found
    if data.get("is_interrupt") in (True, "true"):  # A placeholder's value is always a string.
        return found
    kind, given = _KINDS.get(text(data.get("tool_name")), "other"), table(data.get("tool_input"))
    if found.name == "PostToolUseFailure":
        return tool_event(found, kind, given, text(data.get("error")), has_failed=True)
    response = table(data.get("tool_response"))
    printed = filter(None, (text(response.get("stdout")), text(response.get("stderr"))))
    return replace(tool_event(found, kind, given, "\n".join(printed)), has_run=found.name == "PostToolUse")


def groups(command: Sequence[str]) -> dict[str, dict[str, Any]]:
    """By event, its group of hooks. Only a start runs `command`, since no server is connected by then."""
    # Field by field, since a tool's whole input or response can hold a whole file.
    given = placeholders("file_path", "notebook_path", "command", within="tool_input")
    tool = {**placeholders("tool_name"), "tool_input": given}
    printed = placeholders("stdout", "stderr", within="tool_response")
    return {
        "SessionStart": {"hooks": [hook_table(command)]},
        "SubagentStart": _group({}),
        "UserPromptSubmit": _group(placeholders("prompt")),
        # It tells the server where each call of its own tools comes from.
        "PreToolUse": {"matcher": f"{OUR_TOOLS}.*", **_group(placeholders("tool_name", "tool_use_id"))},
        "PostToolUse": _group({**tool, "tool_response": printed}),
        "PostToolUseFailure": _group({**tool, **placeholders("error", "is_interrupt")}),
    }


def _group(fields: Mapping[str, Any]) -> dict[str, Any]:
    common = placeholders("hook_event_name", "session_id", "agent_id", "cwd")
    return {"hooks": [tool_hook("claude", {**common, **fields})]}


FORMAT = HookFormat(event, call_id="claudecode/toolUseId")
