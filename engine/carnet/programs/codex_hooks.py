"""Codex's hooks: which events call Carnet, what its tools' events mean, and whether it trusts a hook."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import Any

from carnet.programs.command_line import hook_table
from carnet.programs.hook_events import (
    HookEvent,
    HookFormat,
    common_event,
    is_our_hook,
    patched_files,
    placeholders,
    text,
    tool_event,
    tool_hook,
)
from carnet.programs.model import UUID
from carnet.programs.transcripts import table

_COMMAND_DEFAULTS = {"timeout": 600, "async": False}


def event(data: Mapping[str, Any]) -> HookEvent:
    found = replace(common_event(data), counts_bytes=True)
    found = replace(found, subagent=found.subagent or _subagent(data))
    if found.name not in ("PreToolUse", "PostToolUse"):
        return found
    found = replace(found, has_run=found.name == "PostToolUse")
    tool, given = data.get("tool_name"), table(data.get("tool_input"))
    command, output = text(given.get("command")), text(data.get("tool_response"))
    if tool == "apply_patch":
        return replace(found, kind="file edit", paths=patched_files(command))
    if tool == "Bash":
        return tool_event(found, "command", given, output, has_failed=None)
    return found


def _subagent(data: Mapping[str, Any]) -> str:
    """A subagent has its parent's session id, but a transcript that is named after its own id."""
    own = text(data.get("transcript_path")).removesuffix(".jsonl")[-36:]
    return own if UUID.fullmatch(own) and own != data.get("session_id") else ""


def groups(command: Sequence[str]) -> dict[str, dict[str, Any]]:
    """By event, its group of hooks. Starts run `command`, since the server may not be connected by then."""
    return {
        "SessionStart": {"hooks": [hook_table(command)]},
        "SubagentStart": {"hooks": [hook_table(command)]},
        "UserPromptSubmit": _group("prompt"),
        "PostToolUse": {"matcher": "Bash|apply_patch", **_group("tool_name", "tool_input", "tool_response")},
    }


def _group(*fields: str) -> dict[str, Any]:
    # A placeholder for a field that the event lacks would fail the hook, so `agent_id` cannot be asked for.
    asked = placeholders("hook_event_name", "session_id", "transcript_path", "cwd", *fields)
    return {"hooks": [tool_hook("codex", asked)]}


def hashes(source: str, hooks: Mapping[str, Any]) -> dict[str, str]:
    """For each of Carnet's hooks in one source of settings, the key and the hash by which Codex trusts it."""
    found = {}
    for name, listed in hooks.items():
        label = re.sub(r"(?<=.)(?=[A-Z])", "_", name).lower()
        for group_number, group in enumerate(map(table, _list(listed))):
            for number, hook in enumerate(_list(group.get("hooks"))):
                if is_our_hook(hook):
                    whole = {**_COMMAND_DEFAULTS, **hook} if "command" in hook else hook
                    identity = {**group, "event_name": label, "hooks": [whole]}
                    data = json.dumps(identity, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
                    digest = sha256(data.encode(errors="replace")).hexdigest()
                    found[f"{source}:{label}:{group_number}:{number}"] = f"sha256:{digest}"
    return found


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


FORMAT = HookFormat(event)
