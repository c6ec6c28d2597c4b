"""The command that locks and unlocks notes."""

from __future__ import annotations

from collections.abc import Sequence

import click

from carnet.notebook import locks
from carnet_cli.invocation import Invocation, command, global_option
from carnet_cli.name_completion import note_names
from carnet_cli.selection import chosen, where_option


@command("lock")
@click.argument("names", nargs=-1, metavar="[NAME]...", shell_complete=note_names)
@where_option
@click.option("--off", is_flag=True, help="Unlock them.")
@global_option
def lock_command(call: Invocation, names: Sequence[str], where: str | None, off: bool) -> None:
    """Make agents' changes to notes wait for you.

    An agent's change to a locked note, or its removal, waits in Pending: see `carnet trays`. Retention and
    `carnet gc` never take a locked note.
    """
    with call.notebook(writes=True) as book:
        notes = chosen(book, names, where)
        locks.set_locked(book, notes, not off)
    call.report(
        [{"name": note.name, "locked": not off} for note in notes],
        *(f'{"Unlocked" if off else "Locked"} "{note.name}".' for note in notes),
    )
