"""Gemini CLI's hooks: which events run Carnet, and what they mean."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from carnet.programs.command_line import hook_table
from carnet.programs.hook_events import EventKind, HookEvent, HookFormat, common_event, text, tool_event
from carnet.programs.transcripts import table

_KINDS: dict[str, EventKind] = {
    "read_file": "file read",
    "write_file": "file edit",
    "replace": "file edit",
    "run_shell_command": "command",
}
_ADDED_BY_HOOKS = re.compile(r"\A(?:\s*<hook_context>.*?</hook_context>)+\s*", re.DOTALL)
_FAILED = re.compile(r"^Exit Code: [1-9]", re.MULTILINE)
_WRAPPING = re.compile(r"^(?:</?untrusted_context>\n?|Output: |Process Group PGID: \d+\n?)", re.MULTILINE)


def event(data: Mapping[str, Any]) -> HookEvent:
    found = common_event(data)
    if found.name == "BeforeAgent":
        return replace(found, kind="prompt", prompt=_ADDED_BY_HOOKS.sub("", found.prompt), takes_text=True)
    # With the trigger "auto" it fires at every turn, before it is known whether anything will be compressed.
    if found.name == "PreCompress" and data.get("trigger") == "manual":
        return replace(found, kind="compacted")
    if found.name not in ("BeforeTool", "AfterTool"):
        return found
    has_run = found.name == "AfterTool"
    kind, response = _KINDS.get(text(data.get("tool_name")), "other"), table(data.get("tool_response"))
    printed, error = text(response.get("llmContent")), response.get("error")
    has_failed = bool(error) or (kind == "command" and bool(_FAILED.search(printed)))
    output = _WRAPPING.sub("", printed).strip() or text(table(error).get("message"))
    found = replace(found, has_run=has_run, takes_text=has_run)
    return tool_event(found, kind, table(data.get("tool_input")), output, has_failed=has_failed)


def groups(command: Sequence[str]) -> dict[str, dict[str, Any]]:
    """By event, its group of hooks."""
    group = {"hooks": [hook_table(command)]}
    return {
        "SessionStart": group,
        "BeforeAgent": group,
        "AfterTool": {"matcher": f"^({'|'.join(_KINDS)})$", **group},
        "PreCompress": {"matcher": "manual", **group},
    }


FORMAT = HookFormat(event)
