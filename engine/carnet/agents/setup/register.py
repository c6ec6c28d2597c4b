"""The lasting registration of Carnet in an agent's own settings: making it, undoing it and checking it."""

from __future__ import annotations

import json
import re
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import ndiff
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from carnet.agents.setup.config_file import SettingsFile, TextFile, UnusableSettings
from carnet.errors import PersonOnly
from carnet.programs import PROGRAMS, command_line
from carnet.programs.command_line import HOOK, SERVER
from carnet.programs.hook_events import is_our_hook
from carnet.programs.jsonc import Keys
from carnet.programs.model import SCRIPT_HEADING, Change, Entry, Program
from carnet.skills import install
from carnet.store.home import HOME_VARIABLE, Home, inbox_address

_COMMAND = ("command", "args", "bash")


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
    is_outdated: bool = False
    """It is registered, but `carnet setup` would now write more, or something else."""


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
    planned, _ = _writable_edit(program, home, environ, undo)
    planned += install.plan(program, home, environ, undo=undo)
    if not planned:
        return []
    confirm(planned)
    return apply(program, home, environ, undo=undo) + install.apply(program, home, environ, undo=undo)


def apply(program: Program, home: Home, environ: Mapping[str, str], *, undo: bool = False) -> list[Change]:
    """Change the settings. They are read anew, since an agent may have rewritten them meanwhile."""
    changes, files = _writable_edit(program, home, environ, undo)
    for file in files:
        file.save()
    return changes


def survey(home: Home, environ: Mapping[str, str]) -> list[AgentStatus]:
    """The status of every known agent. It only reads files, and starts no program."""
    return [_status(program, home, environ) for program in PROGRAMS.values()]


def is_installed(program: Program, environ: Mapping[str, str]) -> bool:
    return any(_exists([name], environ) for name in program.commands)


class Registration:
    """What an agent's settings have of Carnet's. Each file is read once, and only if it is asked about."""

    def __init__(self, program: Program, home: Home, environ: Mapping[str, str]) -> None:
        self._home, self._environ = home, environ
        self._entries = {entry.role: entry for entry in program.entries(environ, _carnet(home, environ))}
        self._file = cache(SettingsFile)

    def serves(self, role: str) -> bool:
        """Whether the `SERVER`, or that event's hook, is there and would find a session of this home."""
        try:
            commands = self.commands(role)
        except UnusableSettings:
            return False
        # A hook that calls the server has no command.
        return any(
            not each or (_exists(each, self._environ) and _uses_home(each, self._home)) for each in commands
        )

    def commands(self, *roles: str) -> list[tuple[str, ...]]:
        """What the entries with those roles would start; with no roles, all the entries."""
        entries = (self._entries[role] for role in roles or self._entries)
        return [
            command_line.command_in(table)
            for entry in entries
            for _, table in _present(self._file(entry.file), entry)
        ]


def _status(program: Program, home: Home, environ: Mapping[str, str]) -> AgentStatus:
    known = (program.label, program.title, is_installed(program, environ), program.needs_setup)
    registration = Registration(program, home, environ)
    try:
        commands = list(filter(None, registration.commands()))
        is_registered = bool(registration.commands(SERVER))
        is_outdated = is_registered and bool(_edit(program, home, environ, undo=False)[0])
    except UnusableSettings as error:
        return AgentStatus(*known, problem=str(error))
    gone = [command for command in commands if not _exists(command, environ)]
    other_home = [command for command in commands if not _uses_home(command, home)]
    problem = ""
    if faulty := gone or other_home:
        fault = f"starts {faulty[0][0]}, which is gone" if gone else "is registered with another Carnet home"
        fix = (
            "Run"
            if command_line.made_by_carnet(faulty[0])
            else "Take that entry out of its settings, and run"
        )
        problem = f"{program.title} {fault}. {fix} `carnet setup {program.label}`."
    return AgentStatus(*known, is_registered, problem, is_outdated)


def _exists(command: Sequence[str], environ: Mapping[str, str]) -> bool:
    return shutil.which(command[0], path=environ.get("PATH")) is not None


def _uses_home(command: Sequence[str], home: Home) -> bool:
    """Whether the command would use this home. Without --home, it takes the home of the session."""
    named = [after for word, after in pairwise(command) if word == "--home"]
    return not named or Path(named[-1]).expanduser().resolve() == home.root


def _carnet(home: Home, environ: Mapping[str, str]) -> tuple[str, ...]:
    """The command that starts Carnet with this home."""
    from platformdirs import user_data_path

    # An agent may not pass on the variables that move the home.
    moved = environ.get(HOME_VARIABLE) or environ.get("XDG_DATA_HOME")
    usual = not moved and home.root == user_data_path("carnet").resolve()
    return command_line.carnet(*([] if usual else ["--home", str(home.root)]))


def _present(file: SettingsFile, entry: Entry) -> list[tuple[Keys, dict[str, Any]]]:
    """The tables at an entry's place that start or call Carnet, whoever wrote them."""
    if entry.role == SERVER:
        table = file.get(entry.keys)
        return [(entry.keys, table)] if command_line.starts(command_line.command_in(table), SERVER) else []
    return [(place, file.get(place)) for place in _hook_places(file, entry) if is_our_hook(file.get(place))]


def _is_group(entry: Entry) -> bool:
    return "hooks" in entry.value


def _own_table(entry: Entry) -> dict[str, Any]:
    """The table of the entry's server, or of its hook."""
    table: dict[str, Any] = entry.value["hooks"][0] if _is_group(entry) else entry.value
    return table


def _hook_places(file: SettingsFile, entry: Entry) -> Iterator[Keys]:
    for number in range(_length(file.get(entry.keys))):
        if _is_group(entry):
            group: Keys = (*entry.keys, number, "hooks")
            yield from ((*group, hook) for hook in range(_length(file.get(group))))
        else:
            yield (*entry.keys, number)


def _length(value: object) -> int:
    return len(value) if isinstance(value, list) else 0


def _writable_edit(
    program: Program, home: Home, environ: Mapping[str, str], undo: bool
) -> tuple[list[Change], list[TextFile]]:
    changes, files = _edit(program, home, environ, undo)
    for file in files:
        file.require_writable()
    return changes, files


def _edit(
    program: Program, home: Home, environ: Mapping[str, str], undo: bool
) -> tuple[list[Change], list[TextFile]]:
    """Work out every file before any is written, so that one fault leaves them all as they were."""
    carnet = _carnet(home, environ)
    entries = program.entries(environ, carnet)
    settings = {path: SettingsFile(path) for path in dict.fromkeys(entry.file for entry in entries)}
    changes = [
        Change(entry.file, diff)
        for entry in (reversed(entries) if undo else entries)
        for diff in (_remove if undo else _add)(settings[entry.file], entry)
    ]
    files: list[TextFile] = [*settings.values()]
    if program.script:
        files.append(file := TextFile(program.script.file(environ)))
        changes += _put_script(file, "" if undo else program.script.text([*carnet, HOOK, program.label]))
    return changes, [file for file in files if file.changed]


def _put_script(file: TextFile, text: str) -> Iterator[Change]:
    """The change shows only the script's first lines, which have the command that it runs."""
    if file.text and not file.text.startswith(SCRIPT_HEADING):
        if text:
            raise UnusableSettings(file.path, "it is there already, and is not Carnet's")
    elif file.text != text:
        lines = [f"--- {file.path}", f"+++ {file.path}", "@@ the whole file @@"]
        for sign, script in (("-", file.text.splitlines()), ("+", text.splitlines())):
            if script:
                lines += [f"{sign} {line}" for line in (*script[:2], f"({len(script) - 2} more lines)")]
        file.text = text
        yield Change(file.path, "\n".join(lines))


def _is_ours(table: Mapping[str, object]) -> bool:
    """Whether `carnet setup` wrote this table, and not a person."""
    command = command_line.command_in(table)
    return not command or command_line.made_by_carnet(command)


def _differs(table: Mapping[str, object], own: Mapping[str, object]) -> bool:
    """Whether a table of ours needs an update. One that a person gave variables is left to them."""
    if "server" in table or "server" in own:
        return "server" in table and "server" in own and table.get("input") != own["input"]
    has_variables = re.match(r"\w+=", str(table.get("command", table.get("bash"))))
    return not has_variables and command_line.command_in(table) != command_line.command_in(own)


def _add(file: SettingsFile, entry: Entry) -> Iterator[str]:
    present, own = _present(file, entry), _own_table(entry)
    for place, table in present:
        # What a person wrote stays as it is, and so does whatever they added to ours.
        if _is_ours(table) and _differs(table, own):
            wanted = {key: own[key] for key in (*_COMMAND, "input") if key in own}
            for key, value in wanted.items():
                file.put((*place, key), value)
            yield _diff(entry, {key: table.get(key) for key in wanted}, wanted)
    if present:
        return
    for key in entry.beside:
        if file.get((key,)) is None:
            file.put((key,), entry.beside[key])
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
        if _is_ours(table):
            alone = _is_group(entry) and _length(file.get(place[:-1])) == 1
            file.remove(place[:-2] if alone else place)
            if entry.beside and file.get(()) == entry.beside:
                for key in entry.beside:
                    file.remove((key,))
            ours = {key for key in table if key in _COMMAND or table[key] == own.get(key)}
            yield _diff(entry, {key: table[key] if key in ours else "(not shown)" for key in table}, {})


def _diff(entry: Entry, before: Mapping[str, object], after: Mapping[str, object]) -> str:
    def lines(table: Mapping[str, object]) -> list[str]:
        form = "{} = {}" if entry.file.suffix == ".toml" else '"{}": {}'
        return [form.format(key, json.dumps(value, ensure_ascii=False)) for key, value in table.items()]

    body = [line for line in ndiff(lines(before), lines(after)) if not line.startswith("?")]
    return "\n".join([f"--- {entry.file}", f"+++ {entry.file}", f"@@ {'.'.join(entry.keys)} @@", *body])
