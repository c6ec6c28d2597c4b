"""Cursor's hooks, as its documentation describes them. They have not been run with the real program."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from carnet.notes.text import json_object
from carnet.programs.command_line import shell_line
from carnet.programs.hook_events import EventKind, HookEvent, HookFormat, folder, text, tool_event
from carnet.programs.transcripts import table

_EVENTS: dict[str, EventKind] = {
    "sessionStart": "start",
    "beforeSubmitPrompt": "prompt",
    "preCompact": "compacted",
}
_KINDS: dict[str, EventKind] = {
    "Read": "file read",
    **dict.fromkeys(("Edit", "StrReplace", "Write"), "file edit"),
    "Shell": "command",
}
_WIRED = ("sessionStart", "postToolUse", "postToolUseFailure")


def event(data: Mapping[str, Any]) -> HookEvent:
    name, roots = text(data.get("hook_event_name")), data.get("workspace_roots")
    found = HookEvent(
        _EVENTS.get(name, "other"),
        name,
        conversation=text(data.get("conversation_id") or data.get("session_id")),
        cwd=folder(data.get("cwd")) or folder(roots[0] if isinstance(roots, list) and roots else None),
        prompt=text(data.get("prompt")),
        has_run=name != "preToolUse",
        takes_text=name in _WIRED,
    )
    if name not in ("preToolUse", "postToolUse", "postToolUseFailure") or data.get("is_interrupt"):
        return found
    kind, given = _KINDS.get(text(data.get("tool_name")), "other"), table(data.get("tool_input"))
    if name == "postToolUseFailure":
        return tool_event(found, kind, given, text(data.get("error_message")), has_failed=True)
    output, has_failed = text(data.get("tool_output")), False
    if kind == "command" and (result := json_object(output)):
        output = "\n".join(filter(None, (text(result.get(key)) for key in ("output", "stdout", "stderr"))))
        has_failed = bool(result.get("exitCode"))
    return tool_event(found, kind, given, output, has_failed=has_failed)


def hooks(command: Sequence[str]) -> dict[str, dict[str, Any]]:
    return {name: {"command": shell_line(command)} for name in _WIRED}


FORMAT = HookFormat(event, lambda _, added: {"additional_context": added})
