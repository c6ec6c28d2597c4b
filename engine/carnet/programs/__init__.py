"""The agent CLIs that Carnet knows. All that is peculiar to one of them is in its module."""

from __future__ import annotations

from pathlib import PurePath

from carnet.programs import claude, codex, copilot, cursor, gemini, opencode, pi
from carnet.programs.model import Program

PROGRAMS: dict[str, Program] = {
    module.PROGRAM.label: module.PROGRAM for module in (claude, codex, gemini, opencode, cursor, pi, copilot)
}


def recognise(command: str) -> Program | None:
    """The agent that a command starts, going by its base name."""
    name = PurePath(command).name
    return next((program for program in PROGRAMS.values() if name in program.commands), None)


def label_of_client(name: str) -> str | None:
    """The label of the agent that gives that name in the MCP handshake."""
    name = name.lower()
    starts = (each for each in PROGRAMS.values() if name.startswith(each.client))
    return next((each.label for each in starts if not name[len(each.client) :][:1].isalpha()), None)
