"""What Carnet knows of an agent CLI: the options for one run, and what `carnet setup` writes."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import Any

from carnet.programs.command_line import NAME, SERVER
from carnet.programs.hook_events import HookFormat
from carnet.store.chat_model import Message

UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
SCRIPT_HEADING = "// Written by Carnet. `carnet setup` replaces this file, and `--undo` removes it."


@dataclass(frozen=True)
class Change:
    """What `carnet setup` does to one of an agent's settings files."""

    file: Path
    diff: str
    """Of Carnet's own entry only: the lines around it may hold credentials."""


@dataclass(frozen=True)
class Launch:
    """What is known of a run of an agent before it starts."""

    program: str
    arguments: tuple[str, ...]
    """The arguments that the user gave after the program's name."""
    environ: Mapping[str, str]
    folder: Path
    """For files that last as long as the run. It does not exist yet."""
    view: Path
    """What `$CARNET_MEMORY` names: a link to the view of whichever checkout the agent works in."""
    views: Path
    """The folder of all the views that the link can lead to."""
    inbox: Path
    server: tuple[str, ...]
    hook: tuple[str, ...]
    registered: Callable[[str], bool]
    """Whether the user's settings already give this session the `SERVER`, or a hook for the named event."""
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
    """What to add to an agent's command line and environment to connect one run to Carnet."""

    options: Sequence[str] = ()
    """They go before the user's arguments."""
    variables: Mapping[str, str] = field(default_factory=dict)
    notice: str = ""
    """A message for the user: what this run lacks, and how to get it."""


@dataclass(frozen=True)
class Entry:
    """One thing that `carnet setup` puts in a settings file."""

    file: Path
    keys: tuple[str, ...]
    """The path of keys to a server's table, or to the list of hooks for an event."""
    value: dict[str, Any]
    """A server's table, a hook's, or a group of hooks that has one hook."""
    beside: Mapping[str, object] = field(default_factory=dict)
    """What the top level of the file must also have, such as the version of its format."""

    @property
    def role(self) -> str:
        """`SERVER`, or the name of the hook's event."""
        return self.keys[1] if self.keys[0] == "hooks" else SERVER

    @classmethod
    def hooks(
        cls, file: Path, by_event: Mapping[str, dict[str, Any]], beside: Mapping[str, object] | None = None
    ) -> list[Entry]:
        return [cls(file, ("hooks", event), value, beside or {}) for event, value in by_event.items()]


@dataclass(frozen=True)
class Script:
    """The plugin of an agent that has no hooks in its settings."""

    source: str
    """The name of its file in this package."""
    file: Callable[[Mapping[str, str]], Path]
    """Takes the environment; gives where `carnet setup` writes it."""

    def text(self, hook: Sequence[str], **run: object) -> str:
        """The source, below `hook.mjs` and a constant `run` that both read."""
        parts = [Path(__file__).with_name(each).read_text("utf-8") for each in ("hook.mjs", self.source)]
        values = json.dumps({"name": NAME, "hook": hook, **run})
        return "\n".join([SCRIPT_HEADING, f"const run = {values}", *parts])


@dataclass(frozen=True)
class SkillFolders:
    linked: Path | None = None
    """Where `carnet setup` links skills, for an agent that cannot be given them for a single run."""
    others: tuple[Path, ...] = ()
    """Other folders with the user's own skills, whose names Carnet's skills must not clash with."""


@dataclass(frozen=True)
class Naming:
    """The id of a run's conversation, if it is known before the start. If not, a hook or `traces` tells."""

    conversation: str = ""
    options: Sequence[str] = ()
    """The options that make the agent use that id for a new conversation."""


@dataclass(frozen=True)
class Chats:
    """How to identify, read and resume an agent's conversations."""

    resume_word: str
    """The option or subcommand that resumes the conversation whose id follows it."""
    name: Callable[[Launch], Naming] = lambda _: Naming()
    transcript: Callable[[Mapping[str, str], Path, str], Iterator[Message] | None] | None = None
    """Takes the environment, the folder and an id; gives the messages lazily, or None if none are kept."""
    traces: Callable[[Mapping[str, str], Path, float, float | None, bool], list[tuple[str, float]]] | None = (
        None
    )
    """Finds a run's conversations in the agent's files, and gives the id and start time of each.

    Takes the environment, the run's inbox, start and end, and whether to search old conversations too.
    """
    variables: tuple[str, ...] = ()
    """The environment variables that move the agent's own folder."""
    headless: tuple[str, ...] = ()
    """The subcommands that run the agent without its screen, which must come before `resume_word`."""

    def resume(self, conversation: str, more: Sequence[str]) -> list[str]:
        """The arguments that resume a conversation, given the user's further ones."""
        subcommand = more[:1] if more and more[0] in self.headless else ()
        return [*subcommand, self.resume_word, conversation, *more[len(subcommand) :]]


@dataclass(frozen=True)
class Program:
    label: str
    title: str
    commands: tuple[str, ...]
    client: str
    """How the name that it gives in the MCP handshake starts."""
    wire: Callable[[Launch], Wiring]
    entries: Callable[[Mapping[str, str], Sequence[str]], list[Entry]]
    """Takes the environment and the command that starts Carnet; gives what `carnet setup` writes."""
    chats: Chats = field(kw_only=True)
    hooks: HookFormat = field(default_factory=HookFormat, kw_only=True)
    script: Script | None = field(default=None, kw_only=True)
    needs_setup: bool = False
    """Whether it can be given the MCP server only through its settings, and not for a single run."""
    after_setup: str = ""
    skills: Callable[[Mapping[str, str]], SkillFolders] = lambda _: SkillFolders()


def user_folder(environ: Mapping[str, str], variable: str = "HOME", *otherwise: str) -> Path:
    """The folder that the variable names, else that path in the user's home."""
    if environ.get(variable):
        return Path(environ[variable]).absolute()
    return Path(environ.get("HOME") or Path.home(), *otherwise)
