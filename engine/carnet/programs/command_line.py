"""The command by which an agent starts Carnet: making one, writing it into settings, and knowing it again."""

from __future__ import annotations

import re
import shlex
import sys
from collections.abc import Sequence
from itertools import dropwhile
from pathlib import PurePath
from typing import Any

NAME = "carnet"
"""What the server is called in every agent's settings, and so the prefix of its tools."""
SERVER, HOOK = "mcp", "hook"
"""The subcommands that an agent starts."""

# Without -P, a project's own `click.py` or `carnet/` would be imported in place of ours.
_MODULE = ("-P", "-m", "carnet_cli")
_SHELL = ("/bin/sh", "-c")
_EXPANDED = re.compile(r"[${]")


def carnet(*arguments: str) -> tuple[str, ...]:
    return (sys.executable, *_MODULE, *arguments)


def shell_line(command: Sequence[str]) -> str:
    """The command as a shell line. Empty quotes keep agents from expanding `$NAME` and `{env:NAME}`."""
    return _EXPANDED.sub(r"\g<0>''", shlex.join(command))


def verbatim(command: Sequence[str]) -> list[str]:
    """The command as a list of arguments in which no agent finds a variable to expand."""
    if any(map(_EXPANDED.search, command)):
        return [*_SHELL, shell_line(["exec", *command])]
    return list(command)


def server_table(command: Sequence[str]) -> dict[str, Any]:
    program, *arguments = verbatim(command)
    return {"command": program, "args": arguments}


def hook_table(command: Sequence[str]) -> dict[str, Any]:
    return {"type": "command", "command": shell_line(command)}


def command_in(entry: object) -> tuple[str, ...]:
    """What the settings of a server or a hook would start. Nothing, if they are of another shape."""
    if not isinstance(entry, dict):
        return ()
    command, arguments = entry.get("command", entry.get("bash")), entry.get("args")
    try:
        if isinstance(command, str):
            command = [command, *arguments] if isinstance(arguments, list) else _words(command)
        if not isinstance(command, list) or not all(isinstance(word, str) for word in command):
            return ()
        if len(command) == 3 and tuple(command[:2]) == _SHELL and command[2].startswith("exec "):
            return tuple(shlex.split(command[2])[1:])
    except ValueError:
        return ()
    return tuple(command)


def _words(line: str) -> list[str]:
    """The words of a shell line, without any leading `NAME=value`, which can be a credential."""
    return list(dropwhile(re.compile(r"\w+=").match, shlex.split(line)))


def made_by_carnet(command: Sequence[str]) -> bool:
    return tuple(command[1:4]) == _MODULE


def starts(command: Sequence[str], *words: str) -> bool:
    """Whether it runs Carnet with those words, in Carnet's spelling or in a person's."""
    names = {PurePath(word).name for word in command}
    return bool(names & {"carnet", "carnet_cli"}) and all(word in command for word in words)
