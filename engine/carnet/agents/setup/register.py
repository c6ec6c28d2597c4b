"""The lasting registration of Carnet in an agent's own settings: making it, undoing it and checking it."""

from __future__ import annotations

import json
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import ndiff
from itertools import pairwise
from pathlib import Path
from typing import Any

from carnet.agents.setup.config_file import SettingsFile, UnusableSettings
from carnet.errors import PersonOnly
from carnet.programs import PROGRAMS, command_line
from carnet.programs.command_line import HOOK, SERVER, TOOL_HOOK
from carnet.programs.hook_events import HOOK_TOOL
from carnet.programs.jsonc import Keys
from carnet.programs.model import NAME, Change, Entry, Program
from carnet.skills import install
from carnet.store.home import HOME_VARIABLE, Home, inbox_address

_COMMAND = ("command", "args")


@dataclass(frozen=True)
class AgentStatus:
    """Whether one agent is installed on this machine, and registered with Carnet."""

    label: str
    title: str
    on_path: bool
    needs_setup: bool
    """`carnet run` alone cannot give it the tools."""
    registered: bool = False
    problem: str = ""
    """A fault in its settings or its registration, and how to fix it."""


def set_up(
    program: Program,
    home: Home,
    environ: Mapping[str, str],
    confirm: Callable[[list[Change]], object],
    *,
    at_terminal: bool,
    undo: bool,
) -> list[Change]:
    """Change an agent's settings and the links in its folder of skills. Returns what was changed.

    `confirm` is first given the planned changes, and raises to stop them.
    """
    # These files belong to no home, so an agent of any home is refused.
    if inbox_address(environ) and not at_terminal:
        raise PersonOnly("change an agent's settings")
    planned = _edit(program, home, environ, undo)[0] + install.plan(program, home, environ, undo=undo)
    if not planned:
        return []
    confirm(planned)
    return apply(program, home, environ, undo=undo) + install.apply(program, home, environ, undo=undo)


def apply(program: Program, home: Home, environ: Mapping[str, str], *, undo: bool = False) -> list[Change]:
    """Change the settings. They are read anew, since an agent may have rewritten them meanwhile."""
    changes, files = _edit(program, home, environ, undo)
    for file in files:
        file.save()
    return changes


def survey(home: Home, environ: Mapping[str, str]) -> list[AgentStatus]:
    """The status of every known agent. It only reads files, and starts no program."""
    return [_status(program, home, environ) for program in PROGRAMS.values()]


def is_installed(program: Program, environ: Mapping[str, str]) -> bool:
    return any(_exists([name], environ) for name in program.commands)


def serves(program: Program, home: Home, environ: Mapping[str, str], role: Sequence[str]) -> bool:
    """Whether the agent's settings start a server, or a hook, that would find a session of this home."""
    try:
        commands = _registered(program, home, environ, [tuple(role)])
    except UnusableSettings:
        return False
    if role == TOOL_HOOK:
        return bool(commands)
    return any(_exists(each, environ) and _uses_home(each, home) for each in commands.values())


def _status(program: Program, home: Home, environ: Mapping[str, str]) -> AgentStatus:
    known = (program.label, program.title, is_installed(program, environ), program.needs_setup)
    try:
        commands = _registered(program, home, environ, [SERVER, HOOK])
    except UnusableSettings as error:
        return AgentStatus(*known, problem=str(error))
    gone = [command for command in commands.values() if not _exists(command, environ)]
    other_home = [command for command in commands.values() if not _uses_home(command, home)]
    problem = ""
    if faulty := gone or other_home:
        fault = f"starts {faulty[0][0]}, which is gone" if gone else "is registered with another Carnet home"
        fix = (
            "Run"
            if command_line.made_by_carnet(faulty[0])
            else "Take that entry out of its settings, and run"
        )
        problem = f"{program.title} {fault}. {fix} `carnet setup {program.label}`."
    return AgentStatus(*known, SERVER in commands, problem)


def _registered(
    program: Program, home: Home, environ: Mapping[str, str], roles: Sequence[tuple[str, ...]]
) -> dict[tuple[str, ...], tuple[str, ...]]:
    return {
        entry.role: command_line.command_in(table)
        for entry in _entries(program, home, environ)
        if entry.role in roles
        for _, table in _present(SettingsFile(entry.file), entry)
    }


def _exists(command: Sequence[str], environ: Mapping[str, str]) -> bool:
    return shutil.which(command[0], path=environ.get("PATH")) is not None


def _uses_home(command: Sequence[str], home: Home) -> bool:
    """Whether the command would use this home. Without --home, it takes the home of the session."""
    named = [after for word, after in pairwise(command) if word == "--home"]
    return not named or Path(named[-1]).expanduser().resolve() == home.root


def _entries(program: Program, home: Home, environ: Mapping[str, str]) -> list[Entry]:
    from platformdirs import user_data_path

    # An agent may not pass on the variables that move the home.
    moved = environ.get(HOME_VARIABLE) or environ.get("XDG_DATA_HOME")
    usual = not moved and home.root == user_data_path("carnet").resolve()
    return program.entries(environ, command_line.carnet(*([] if usual else ["--home", str(home.root)])))


def _present(file: SettingsFile, entry: Entry) -> list[tuple[Keys, dict[str, Any]]]:
    """The tables at an entry's place that start or call Carnet, whoever wrote them."""
    places = [entry.keys] if entry.role == SERVER else _hook_places(file, entry.keys)
    tables = ((place, file.get(place)) for place in places)
    return [(at, table) for at, table in tables if _has_role(table, entry.role)]


def _has_role(table: object, role: Sequence[str]) -> bool:
    if role == TOOL_HOOK:
        return isinstance(table, dict) and (table.get("server"), table.get("tool")) == (NAME, HOOK_TOOL)
    return command_line.starts(command_line.command_in(table), role)


def _own_table(entry: Entry) -> dict[str, Any]:
    """The table of the entry's server, or of its hook."""
    table: dict[str, Any] = entry.value if entry.role == SERVER else entry.value["hooks"][0]
    return table


def _hook_places(file: SettingsFile, event: Keys) -> Iterator[Keys]:
    for group in range(_length(file.get(event))):
        for hook in range(_length(file.get((*event, group, "hooks")))):
            yield (*event, group, "hooks", hook)


def _length(value: object) -> int:
    return len(value) if isinstance(value, list) else 0


def _edit(
    program: Program, home: Home, environ: Mapping[str, str], undo: bool
) -> tuple[list[Change], list[SettingsFile]]:
    """Work out every file before any is written, so that one fault leaves them all as they were."""
    entries = _entries(program, home, environ)
    files = {entry.file: SettingsFile(entry.file) for entry in entries}
    changes = [
        Change(entry.file, diff)
        for entry in (reversed(entries) if undo else entries)
        for diff in (_remove if undo else _add)(files[entry.file], entry)
    ]
    changed = [file for file in files.values() if file.changed]
    for file in changed:
        file.require_writable()
    return changes, changed


def _add(file: SettingsFile, entry: Entry) -> Iterator[str]:
    present, own = _present(file, entry), _own_table(entry)
    for place, table in present:
        # What a person wrote stays as it is, and so does whatever they added to ours.
        command = command_line.command_in(table)
        if command_line.made_by_carnet(command) and command != command_line.command_in(own):
            wanted = {key: own[key] for key in _COMMAND if key in own}
            for key, value in wanted.items():
                file.put((*place, key), value)
            yield _diff(entry, {key: table.get(key) for key in wanted}, wanted)
    if present:
        return
    if entry.role != SERVER:
        file.put((*entry.keys, _length(file.get(entry.keys))), entry.value)
    elif file.get(entry.keys) is None:
        file.put(entry.keys, entry.value)
    else:
        raise UnusableSettings(file.path, f"{'.'.join(entry.keys)} is there already, and is not Carnet's")
    matcher = {key: value for key, value in entry.value.items() if key == "matcher"}
    yield _diff(entry, {}, matcher | own)


def _remove(file: SettingsFile, entry: Entry) -> Iterator[str]:
    own = _own_table(entry)
    for place, table in reversed(_present(file, entry)):
        if entry.role == TOOL_HOOK or command_line.made_by_carnet(command_line.command_in(table)):
            alone = entry.role != SERVER and _length(file.get(place[:-1])) == 1
            file.remove(place[:-2] if alone else place)
            ours = {key for key in table if key in _COMMAND or table[key] == own.get(key)}
            yield _diff(entry, {key: table[key] if key in ours else "(not shown)" for key in table}, {})


def _diff(entry: Entry, before: Mapping[str, object], after: Mapping[str, object]) -> str:
    def lines(table: Mapping[str, object]) -> list[str]:
        form = "{} = {}" if entry.file.suffix == ".toml" else '"{}": {}'
        return [form.format(key, json.dumps(value, ensure_ascii=False)) for key, value in table.items()]

    body = [line for line in ndiff(lines(before), lines(after)) if not line.startswith("?")]
    return "\n".join([f"--- {entry.file}", f"+++ {entry.file}", f"@@ {'.'.join(entry.keys)} @@", *body])
