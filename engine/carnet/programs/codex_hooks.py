"""Codex's hooks: which events call the MCP server, and what its tools' events mean."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from carnet.programs.hook_events import HookEvent, HookFormat, common_event, placeholders, text, tool_hook
from carnet.programs.model import NAME
from carnet.programs.transcripts import table

_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$", re.MULTILINE)


def event(data: Mapping[str, Any]) -> HookEvent:
    """Codex reads files by commands and gives no exit status, so no event is a `file read` or `failure`."""
    found = common_event(data)
    tool = data.get("tool_name") if found.name == "PostToolUse" else None
    command = text(table(data.get("tool_input")).get("command"))
    if tool == "apply_patch":
        return replace(found, kind="file edit", paths=tuple(dict.fromkeys(_PATCHED.findall(command))))
    if tool == "Bash":
        return replace(found, kind="command", command=command, output=text(data.get("tool_response")))
    return found


def after_events() -> dict[str, list[dict[str, Any]]]:
    """By event, the groups of hooks that tell the server of a prompt, a command or an edit.

    A placeholder for a field that the event lacks would fail the hook, so `agent_id` is not asked for.
    """
    tool = _group("tool_name", "tool_input", "tool_response")
    return {"UserPromptSubmit": [_group("prompt")], "PostToolUse": [{"matcher": "Bash|apply_patch", **tool}]}


def _group(*fields: str) -> dict[str, Any]:
    return {
        "hooks": [tool_hook(NAME, "codex", placeholders("hook_event_name", "session_id", "cwd", *fields))]
    }


FORMAT = HookFormat(event)
