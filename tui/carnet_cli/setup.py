"""`carnet setup`."""

from __future__ import annotations

import os

import click

from carnet.agents.setup import register
from carnet.errors import PersonOnly
from carnet.programs import PROGRAMS
from carnet.skills import install
from carnet.store.home import inbox_address
from carnet_cli import output
from carnet_cli.invocation import Invocation, command


@command("setup", asks=True)
@click.argument("agent", type=click.Choice(list(PROGRAMS), case_sensitive=False), metavar="AGENT")
@click.option("--undo", is_flag=True, help="Take out what setup put in.")
def setup_command(call: Invocation, agent: str, undo: bool) -> None:
    """Register Carnet in an agent's own settings.

    AGENT is claude, codex, gemini, opencode, pi or cursor. Gemini CLI and Cursor need this once; the others
    only if you start them without `carnet run`, and Codex for skills. It shows the change and asks first.
    """
    # These files belong to no home, so an agent of any home is refused.
    if inbox_address(os.environ) and not call.at_terminal:
        raise PersonOnly("change an agent's settings")
    program = PROGRAMS[agent]
    changes = register.plan(program, call.home, os.environ, undo=undo)
    changes += install.plan(program, call.home, os.environ, undo=undo)
    if changes:
        for change in changes:
            if not call.json:
                output.diff(change.diff)
            elif not call.yes:
                output.warn(change.diff)
        call.confirm(f"Change {program.title}'s settings?")
        changes = register.apply(program, call.home, os.environ, undo=undo)
        changes += install.apply(program, call.home, os.environ, undo=undo)
    if undo:
        said = f"Carnet is out of {program.title}'s settings." if changes else "There is nothing to undo."
    elif changes:
        said = f"{program.title} has Carnet from its next start. {program.after_setup}".rstrip()
    else:
        said = f"{program.title} has Carnet already. Nothing was changed."
    call.report({"agent": program.label, "changes": changes}, said)
