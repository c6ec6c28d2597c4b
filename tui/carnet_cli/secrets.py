"""Commands for stored secrets and false alarms. A value is never an argument, and is never printed."""

from __future__ import annotations

import os
import sys
from pathlib import Path

import click

from carnet.errors import Invalid
from carnet.gate.limits import SCREENED_FILE
from carnet.gate.secrets.fingerprints import Fingerprints
from carnet.notebook import release
from carnet.sync import sync
from carnet.upkeep import stored_secrets, tray_items
from carnet_cli import output
from carnet_cli.invocation import Invocation, command, group
from carnet_cli.write import report_written
from carnet_tui.formats import count


@group("secret")
def secret_command(call: Invocation) -> None:
    """Name values that must never get in, in any project."""
    _list_names(call)


@command("list", under=secret_command)
def _list(call: Invocation) -> None:
    """List the names of the stored secrets."""
    _list_names(call)


@command("add", under=secret_command)
@click.argument("name", required=False)
@click.option(
    "--file", type=click.Path(path_type=Path), help="Store each secret-looking value of a .env file."
)
def _add(call: Invocation, name: str | None, file: Path | None) -> None:
    """Store a secret, read from a prompt or standard input.

    Only its length and a keyed fingerprint are kept. Notes that hold it already go to Quarantine, and it is
    erased from their history.
    """
    if (name is None) == (file is None):
        raise click.UsageError("Give either a NAME or --file.")
    call.require_person("store a secret")
    if file:
        stored, skipped = stored_secrets.store_from(call.home, file)
        for reason in skipped:
            output.warn(f"Skipped one entry: {reason}")
    else:
        stored = [name or ""]
        stored_secrets.store(call.home, stored[0], _read_value())
    with output.progress("Erasing it") as progress:
        swept = stored_secrets.sweep_everywhere(call.home, sync, progress)
    for failure in swept.failures.values():
        output.warn(failure)
    moved = swept.quarantined
    said = f" {count(moved, 'item')} went to Quarantine: see `carnet trays`." if moved else ""
    said += f" It was erased from the skills: {', '.join(swept.skills)}." if swept.skills else ""
    call.report({"stored": stored, "quarantined": moved}, f"Stored {', '.join(stored)}.{said}")
    if swept.failures:
        raise Invalid(f"It is not yet erased from: {', '.join(swept.failures)}. Their next sync tries again.")


@command("rm", under=secret_command)
@click.argument("name")
def _remove(call: Invocation, name: str) -> None:
    """Forget a stored secret."""
    call.require_person("forget a stored secret")
    stored_secrets.forget(call.home, name)
    call.report({"name": name}, f"Forgot {name}.")


@command("allow", under=secret_command)
@click.argument("item_id", metavar="[ID]", required=False)
def _allow(call: Invocation, item_id: str | None) -> None:
    """Let one matched value through, after a false alarm.

    With the ID of an item in Quarantine, that item then goes in. Without one, as after a refused `add`, it
    reads the matched value or its line from a prompt or standard input. A stored secret is never allowed.
    """
    call.require_person("allow a value past the secret screen")
    with call.notebook(changes=True) as book:
        if item_id:
            report_written(call, release.allow(book, tray_items.find(book, item_id)))
            return
        value = _read_value()
        hit = book.screen.check(value)
        Fingerprints(call.home.secrets).allow(hit.value if hit else value)
        call.report({"allowed": True}, "That value is allowed now.")


def _list_names(call: Invocation) -> None:
    names = stored_secrets.names(call.home)
    call.report(
        [{"name": name} for name in names], *names or ["No stored secrets. `carnet secret add` stores one."]
    )


def _read_value() -> str:
    if os.isatty(0):
        return str(click.prompt("Value (not shown)", hide_input=True, err=True))
    return stored_secrets.text_from(sys.stdin.buffer.read(SCREENED_FILE + 1), "Standard input").strip()
