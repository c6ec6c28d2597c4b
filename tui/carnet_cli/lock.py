"""The command that locks and unlocks notes."""

from __future__ import annotations

from collections.abc import Sequence

import click

from carnet.notebook import locks, lookup
from carnet_cli.invocation import Invocation, command


@command("lock")
@click.argument("names", nargs=-1, required=True, metavar="NAME...")
@click.option("--off", is_flag=True, help="Unlock them.")
def lock_command(call: Invocation, names: Sequence[str], off: bool) -> None:
    """Make agents' changes to notes wait for you.

    An agent's change to a locked note, or its removal, waits in Pending: see `carnet trays`. Retention and
    `carnet gc` never take a locked note.
    """
    with call.notebook(writes=True) as book:
        notes = list(dict.fromkeys(lookup.named(book, name) for name in names))
        locks.set_locked(book, notes, not off)
    call.report(
        [{"name": note.name, "locked": not off} for note in notes],
        *(f'{"Unlocked" if off else "Locked"} "{note.name}".' for note in notes),
    )
