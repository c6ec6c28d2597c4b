"""A hook's event in a form that is the same for every agent, and the JSON that most agents' hooks share."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from carnet.programs.command_line import HOOK, NAME, command_in, starts
from carnet.programs.shell_commands import files_read, looks_like_failure, only_prints

EventKind = Literal[
    "start", "compacted", "subagent", "prompt", "file read", "file edit", "command", "failure", "other"
]  # fmt: skip

HOOK_TOOL = "hook"
"""The MCP tool that an agent calls as a hook, with `agent` and `event`. It is not in the list of tools."""
TOOL_TIMEOUT = 10
"""How many seconds an agent waits for that tool."""
OUR_TOOLS = f"mcp__{NAME}__"
"""How the names of Carnet's tools start in a hook's event."""

_PATH_KEYS = ("file_path", "notebook_path", "filePath", "path")
_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$", re.MULTILINE)
_TOOL_EVENTS = ("PreToolUse", "PostToolUse", "PostToolUseFailure")
_KINDS: dict[str, EventKind] = {
    "SessionStart": "start",
    "SubagentStart": "subagent",
    "UserPromptSubmit": "prompt",
}


@dataclass(frozen=True)
class HookEvent:
    """Something that has happened in an agent's conversation. What the agent did not say is empty."""

    kind: EventKind
    name: str = ""
    """The agent's own name for the event, which its reply repeats."""
    conversation: str = ""
    subagent: str = ""
    """The id of the subagent that it happened in, or that has started."""
    cwd: Path | None = None
    next_call: str = ""
    """The id of the call of one of Carnet's own tools that is about to be made."""
    prompt: str = ""
    paths: tuple[str, ...] = ()
    """The files that were read or edited, as the agent wrote them: absolute, or from `cwd`."""
    command: str = ""
    output: str = ""
    """What a command printed, or why a tool failed."""
    may_have_failed: bool = False
    """Whether a command's exit status is not known, or says nothing."""
    has_run: bool = True
    """False for a tool that is only about to run."""
    takes_text: bool = True
    """Whether the reply to this event can add text to the conversation."""
    counts_bytes: bool = False
    """Whether the agent limits that text by its bytes, and not by its characters."""


def text(value: object) -> str:
    return value if isinstance(value, str) else ""


def folder(value: object) -> Path | None:
    return Path(value) if isinstance(value, str) and value.startswith("/") and "\0" not in value else None


def common_event(data: Mapping[str, Any]) -> HookEvent:
    """An event in Claude Code's format, which other agents share, without what depends on their tools."""
    name = text(data.get("hook_event_name"))
    is_our_call = name == "PreToolUse" and text(data.get("tool_name")).startswith(OUR_TOOLS)
    kind = _KINDS.get(name, "other")
    if kind == "start" and data.get("source") == "compact":
        kind = "compacted"
    return HookEvent(
        kind,
        name,
        conversation=text(data.get("session_id")),
        subagent=text(data.get("agent_id")),
        cwd=folder(data.get("cwd")),
        next_call=text(data.get("tool_use_id")) if is_our_call else "",
        prompt=text(data.get("prompt")),
        takes_text=name in _KINDS or name in _TOOL_EVENTS,
    )


def tool_event(
    event: HookEvent,
    kind: EventKind,
    given: Mapping[str, Any],
    output: str,
    *,
    has_failed: bool | None = False,
) -> HookEvent:
    """The event of a tool of that kind, which was `given` those arguments. None is an unknown outcome."""
    if kind == "command":
        command = text(given.get("command"))
        event = replace(event, command=command, paths=files_read(command), output=output)
        # A pipe's status is that of its last command, as in `make | tail`.
        is_unknown = has_failed is None or (not has_failed and "|" in command)
        if is_unknown and not only_prints(command):
            event, has_failed = replace(event, may_have_failed=True), looks_like_failure(output)
    elif kind != "other":
        event = replace(event, paths=tuple(filter(None, (text(given.get(key)) for key in _PATH_KEYS))))
    return replace(event, kind="failure", output=output) if has_failed else replace(event, kind=kind)


def patched_files(patch: str) -> tuple[str, ...]:
    """The files that the input of an `apply_patch` tool changes."""
    return tuple(dict.fromkeys(_PATCHED.findall(patch)))


def common_reply(event: HookEvent, added: str) -> dict[str, Any]:
    return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": added}}


def placeholders(*fields: str, within: str = "") -> dict[str, Any]:
    """A table in which the agent replaces each value by that field of its event, or of one `within` it."""
    prefix = f"{within}." if within else ""
    return {field: f"${{{prefix}{field}}}" for field in fields}


def tool_hook(agent: str, event: Mapping[str, Any]) -> dict[str, Any]:
    """The settings of a hook that calls the running MCP server, and so starts no process."""
    return {
        "type": "mcp_tool",
        "server": NAME,
        "tool": HOOK_TOOL,
        "input": {"agent": agent, "event": event},
        "timeout": TOOL_TIMEOUT,
    }


def is_our_hook(settings: object) -> bool:
    """Whether a hook's settings call Carnet's server, or run `carnet hook` or `carnet context --hook`."""
    if isinstance(settings, dict) and (settings.get("server"), settings.get("tool")) == (NAME, HOOK_TOOL):
        return True
    command = command_in(settings)
    return starts(command, HOOK) or starts(command, "context", "--hook")


@dataclass(frozen=True)
class HookFormat:
    """How to read an agent's hook events, and how to answer them."""

    event: Callable[[Mapping[str, Any]], HookEvent] = common_event
    reply: Callable[[HookEvent, str], dict[str, Any]] = common_reply
    """The JSON that adds a text to the conversation. It never blocks, allows or changes an action."""
    call_id: str = ""
    """The key, in the `_meta` of an MCP call, of the id that an event gives as `next_call`."""
