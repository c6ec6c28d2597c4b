"""The events that Carnet's own scripts send from inside OpenCode and Pi. They follow Claude Code's format."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from carnet.programs.hook_events import (
    EventKind,
    HookEvent,
    HookFormat,
    common_event,
    patched_files,
    text,
    tool_event,
)
from carnet.programs.transcripts import table

_KINDS: dict[str, EventKind] = {
    "read": "file read",
    **dict.fromkeys(("edit", "multiedit", "write"), "file edit"),
    **dict.fromkeys(("bash", "powershell"), "command"),
}


def event(data: Mapping[str, Any]) -> HookEvent:
    found = common_event(data)
    if found.name not in ("PostToolUse", "PostToolUseFailure"):
        return found
    tool, given = text(data.get("tool_name")), table(data.get("tool_input"))
    if tool == "apply_patch":
        return replace(found, kind="file edit", paths=patched_files(text(given.get("patchText"))))
    output, has_failed = text(data.get("tool_response")), found.name == "PostToolUseFailure"
    return tool_event(found, _KINDS.get(tool, "other"), given, output, has_failed=has_failed)


FORMAT = HookFormat(event)
