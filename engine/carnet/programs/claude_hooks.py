"""Claude Code's hooks: which events call the MCP server, and what its tools' events mean."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from carnet.programs.hook_events import (
    EventKind,
    HookEvent,
    HookFormat,
    common_event,
    placeholders,
    text,
    tool_hook,
)
from carnet.programs.model import NAME
from carnet.programs.transcripts import table

_KINDS: dict[str, EventKind] = {
    "Read": "file read",
    **dict.fromkeys(("Edit", "MultiEdit", "NotebookEdit", "Write"), "file edit"),
    **dict.fromkeys(("Bash", "PowerShell"), "command"),
}


def event(data: Mapping[str, Any]) -> HookEvent:
    found = common_event(data)
    if found.name not in ("PostToolUse", "PostToolUseFailure"):
        return found
    kind, given = _KINDS.get(text(data.get("tool_name")), "other"), table(data.get("tool_input"))
    if kind == "command":
        response = table(data.get("tool_response"))
        printed = filter(None, (text(response.get("stdout")), text(response.get("stderr"))))
        found = replace(found, command=text(given.get("command")), output="\n".join(printed))
    elif kind != "other" and (path := text(given.get("file_path") or given.get("notebook_path"))):
        found = replace(found, paths=(path,))
    if found.name == "PostToolUse":
        return replace(found, kind=kind)
    was_interrupted = data.get("is_interrupt") in (True, "true")  # A placeholder's value is always a string.
    return replace(found, kind="other" if was_interrupted else "failure", output=text(data.get("error")))


def before_our_tools() -> dict[str, Any]:
    """The group of PreToolUse hooks that tells the server where each call of its tools comes from."""
    return {"matcher": f"mcp__{NAME}__.*", **_group(placeholders("tool_use_id"))}


def after_events() -> dict[str, list[dict[str, Any]]]:
    """By event, the groups of hooks that tell the server of a prompt, and of each tool that has run."""
    # Field by field, since a tool's whole input or response can hold a whole file.
    given = placeholders("file_path", "notebook_path", "command", within="tool_input")
    tool = {**placeholders("tool_name"), "tool_input": given}
    printed = placeholders("stdout", "stderr", within="tool_response")
    return {
        "UserPromptSubmit": [_group(placeholders("prompt"))],
        "PostToolUse": [_group({**tool, "tool_response": printed})],
        "PostToolUseFailure": [_group({**tool, **placeholders("error", "is_interrupt")})],
    }


def _group(fields: Mapping[str, Any]) -> dict[str, Any]:
    common = placeholders("hook_event_name", "session_id", "agent_id", "cwd")
    return {"hooks": [tool_hook(NAME, "claude", {**common, **fields})]}


FORMAT = HookFormat(event, call_id="claudecode/toolUseId")
