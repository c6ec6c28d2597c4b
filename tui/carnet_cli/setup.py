"""`carnet setup`."""

from __future__ import annotations

import os

import click

from carnet.agents.setup.register import set_up
from carnet.programs import PROGRAMS
from carnet.programs.model import Change
from carnet_cli import output
from carnet_cli.invocation import Invocation, command


@command("setup", asks=True)
@click.argument("agent", type=click.Choice(list(PROGRAMS), case_sensitive=False), metavar="AGENT")
@click.option("--undo", is_flag=True, help="Take out what setup put in.")
def setup_command(call: Invocation, agent: str, undo: bool) -> None:
    """Register Carnet in an agent's own settings.

    AGENT is claude, codex, gemini, opencode, pi, copilot or cursor. Gemini CLI and Cursor need this once; the
    others only if you start them without `carnet run`, and Codex for skills. It shows the change and asks
    first.
    """
    program = PROGRAMS[agent]

    def confirm(planned: list[Change]) -> None:
        for change in planned:
            if not call.json:
                output.diff(change.diff)
            elif not call.yes:
                output.warn(change.diff)
        call.confirm(f"Change {program.title}'s settings?")

    changes = set_up(program, call.home, os.environ, confirm, at_terminal=call.at_terminal, undo=undo)
    if undo:
        said = f"Carnet is out of {program.title}'s settings." if changes else "There is nothing to undo."
    elif changes:
        said = f"{program.title} has Carnet from its next start. {program.after_setup}".rstrip()
    else:
        said = f"{program.title} has Carnet already. Nothing was changed."
    call.report({"agent": program.label, "changes": changes}, said)
