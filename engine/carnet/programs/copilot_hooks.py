"""GitHub Copilot CLI's hooks: which events run Carnet, and what they mean."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from carnet.notes.text import json_object
from carnet.programs.command_line import shell_line
from carnet.programs.hook_events import (
    EventKind,
    HookEvent,
    HookFormat,
    folder,
    patched_files,
    text,
    tool_event,
)
from carnet.programs.transcripts import table

# An event does not give its name. It is that of the first of these fields that it has.
_NAMES = {
    "toolResult": "postToolUse",
    "toolName": "postToolUseFailure",
    "stopReason": "agentStop",
    "transformedPrompt": "userPromptTransformed",
    "prompt": "userPromptSubmitted",
    "agentName": "subagentStart",
    "source": "sessionStart",
    "trigger": "preCompact",
}
_EVENTS: dict[str, EventKind] = {
    "sessionStart": "start",
    "subagentStart": "subagent",
    "preCompact": "compacted",
    "userPromptSubmitted": "prompt",
    "postToolUse": "other",
    "postToolUseFailure": "other",
}
_KINDS: dict[str, EventKind] = {
    "view": "file read",
    **dict.fromkeys(("apply_patch", "create", "edit"), "file edit"),
    **dict.fromkeys(("bash", "powershell"), "command"),
}
_EXIT = re.compile(r"<[^<>\n]*exit code (\d+)>\s*\Z")


def event(data: Mapping[str, Any]) -> HookEvent:
    name = next((name for field, name in _NAMES.items() if field in data), "")
    if name == "postToolUseFailure" and "error" not in data:
        name = "preToolUse"
    found = HookEvent(
        _EVENTS.get(name, "other"),
        name,
        # Inside a subagent, `sessionId` is the subagent's own.
        conversation=text(data.get("parentAgentId") or data.get("sessionId")),
        subagent=text(data.get("agentId") or data.get("agentName")),
        cwd=folder(data.get("cwd")),
        prompt=text(data.get("prompt")),
        has_run=name != "preToolUse",
        takes_text=name in _EVENTS and name != "preCompact",
        counts_bytes=True,
    )
    if found.kind == "prompt" and found.subagent:  # Its prompt starts with the briefing, which is no cue.
        return replace(found, kind="other", prompt="")
    return _tool_event(found, data) if "toolName" in data else found


def _tool_event(found: HookEvent, data: Mapping[str, Any]) -> HookEvent:
    tool, arguments, result = text(data["toolName"]), data.get("toolArgs"), table(data.get("toolResult"))
    given = table(arguments) or json_object(text(arguments)) or {}
    if tool == "apply_patch" and result:
        return replace(found, kind="file edit", paths=patched_files(text(given.get("input", arguments))))
    kind = _KINDS.get(tool, "other")
    output = text(data.get("error") or result.get("textResultForLlm"))
    # A command that exits with another status than 0 still counts as a success.
    status = _EXIT.search(output[-200:]) if kind == "command" else None
    has_failed = "error" in data or result.get("resultType") == "failure" or bool(status and int(status[1]))
    return tool_event(found, kind, given, output, has_failed=has_failed)


def hooks(command: Sequence[str]) -> dict[str, dict[str, Any]]:
    """By event, its hook. There is none for `preToolUse`, where a hook that crashes denies the tool."""
    return {name: {"type": "command", "bash": shell_line(command)} for name in _EVENTS}


FORMAT = HookFormat(event, lambda _, added: {"additionalContext": added})
