"""What Carnet knows of an agent CLI: how to wire one run, and what a lasting registration consists of."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import Any

from carnet.programs import command_line
from carnet.store.model import Message

UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
NAME = "carnet"
"""What the server is called in every agent's settings, and so the prefix of its tools."""


@dataclass(frozen=True)
class Change:
    """What `carnet setup` does to one of an agent's settings files."""

    file: Path
    diff: str
    """Of Carnet's own entry only: the lines around it may hold credentials."""


@dataclass(frozen=True)
class Launch:
    """One run, about to start."""

    program: str
    arguments: tuple[str, ...]
    """The user's own, after the program."""
    environ: Mapping[str, str]
    folder: Path
    """For files that last as long as the run. It does not exist yet."""
    view: Path
    inbox: Path
    server: tuple[str, ...]
    hook: tuple[str, ...]
    registered: Callable[[Sequence[str]], bool]
    """Whether the user's settings already start a `SERVER` or a `HOOK` that will find this session."""
    skills: Mapping[str, Path] = field(default_factory=dict)
    """By name, the folder of each skill that this run is to have."""

    @property
    def options(self) -> tuple[str, ...]:
        """The arguments that may be options: those before any `--`."""
        return tuple(takewhile(lambda word: word != "--", self.arguments))

    def has(self, *flags: str) -> bool:
        return any(word.partition("=")[0] in flags for word in self.options)

    def values(self, *flags: str) -> list[str]:
        """What those options are given, as `--flag value`, `--flag=value` or `-fvalue`."""
        found = []
        for word, following in zip(self.options, (*self.options[1:], ""), strict=False):
            if word in flags:
                found.append(following)
            elif word[:2] in flags:
                found.append(word[2:].removeprefix("="))
            elif word.partition("=")[0] in flags:
                found.append(word.partition("=")[2])
        return found

    def uuid(self, *flags: str) -> str:
        """What the last of those options is given, if that is a UUID."""
        return next(filter(UUID.fullmatch, self.values(*flags)[-1:]), "")

    def first_word(self, valued: Collection[str]) -> str:
        """The subcommand, or the start of a prompt. `valued` are the options that take a value."""
        pairs = zip(("", *self.options), self.options, strict=False)
        return next((word for before, word in pairs if before not in valued and word[:1] != "-"), "")

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path


@dataclass(frozen=True)
class Wiring:
    options: Sequence[str] = ()
    """They go before the user's arguments."""
    variables: Mapping[str, str] = field(default_factory=dict)
    notice: str = ""
    """What this run goes without, and the step that mends it."""


@dataclass(frozen=True)
class Entry:
    """One thing that `carnet setup` puts in a settings file."""

    role: tuple[str, ...]
    file: Path
    keys: tuple[str, ...]
    """For a server, the way to its table. For a hook, the way to the list of its event's groups."""
    value: dict[str, Any]


@dataclass(frozen=True)
class SkillFolders:
    linked: Path | None = None
    """Where it needs links to skills, because it takes none for one run only."""
    others: tuple[Path, ...] = ()
    """Where else the user's own skills may be, which one of the same name would hide or double."""


@dataclass(frozen=True)
class Naming:
    """A run's conversation, where that is known before it starts. Otherwise only a hook or a trace tells."""

    conversation: str = ""
    options: Sequence[str] = ()
    """They give a new conversation that id."""


@dataclass(frozen=True)
class Chats:
    resume: Callable[[str, Sequence[str]], list[str]]
    """The arguments that resume a conversation, given the user's further ones."""
    name: Callable[[Launch], Naming] = lambda _: Naming()
    transcript: Callable[[Mapping[str, str], Path, str], Iterator[Message] | None] | None = None
    """From the environment, the folder and the id. None if the agent has none. Iterating does the reading."""
    traces: Callable[[Mapping[str, str], Path, float, float | None, bool], list[tuple[str, float]]] | None = (
        None
    )
    """A run's conversations and when each began, from the environment and the run's inbox, start and end.

    With the last argument, it may look through old conversations too.
    """
    variables: tuple[str, ...] = ()
    """Those that move the agent's own folder."""


@dataclass(frozen=True)
class Program:
    label: str
    title: str
    commands: tuple[str, ...]
    client: str
    """How the name that it gives in the MCP handshake starts."""
    wire: Callable[[Launch], Wiring]
    entries: Callable[[Mapping[str, str], Sequence[str]], list[Entry]]
    """From the environment and the command that starts Carnet."""
    chats: Chats = field(kw_only=True)
    needs_setup: bool = False
    """It takes no server for one run only."""
    after_setup: str = ""
    skills: Callable[[Mapping[str, str]], SkillFolders] = lambda _: SkillFolders()


def user_folder(environ: Mapping[str, str], variable: str = "HOME", *otherwise: str) -> Path:
    """The folder that the variable names, else that path in the user's home."""
    if environ.get(variable):
        return Path(environ[variable]).absolute()
    return Path(environ.get("HOME") or Path.home(), *otherwise)


def server_table(command: Sequence[str]) -> dict[str, Any]:
    program, *arguments = command_line.verbatim(command)
    return {"command": program, "args": arguments}


def hook_table(command: Sequence[str]) -> dict[str, Any]:
    return {"type": "command", "command": command_line.shell_line(command)}


def hook_entry(file: Path, carnet: Sequence[str]) -> Entry:
    return Entry(
        command_line.HOOK, file, ("hooks", "SessionStart"), hook_table([*carnet, *command_line.HOOK])
    )
