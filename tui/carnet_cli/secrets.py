"""Commands for stored secrets and false alarms. A value is never an argument, and is never printed."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from carnet.errors import Invalid
from carnet.gate.limits import SCREENED_FILE
from carnet.notebook import release
from carnet.request import all_projects
from carnet.upkeep import stored_secrets, tray_items
from carnet_cli import output
from carnet_cli.invocation import Invocation, command, group
from carnet_cli.trays import report_released
from carnet_tui.formats import count

_MOST_LISTED = 20


@group("secret")
def secret_command(call: Invocation) -> None:
    """Name values that must never get in, in any project."""
    click.get_current_context().invoke(_list)


@command("list", under=secret_command)
def _list(call: Invocation) -> None:
    """List the names of the stored secrets."""
    names = stored_secrets.names(call.home)
    call.report(
        [{"name": name} for name in names], *names or ["No stored secrets. `carnet secret add` stores one."]
    )


@command("add", under=secret_command, asks=True)
@click.argument("name", required=False)
@click.option(
    "--file",
    type=click.Path(path_type=Path),
    help="Store the generated and password-like values of a .env file.",
)
def _add(call: Invocation, name: str | None, file: Path | None) -> None:
    """Store a secret, read from a prompt or standard input.

    Only its length and a keyed fingerprint are kept. Notes that hold it already go to Quarantine, and it is
    erased from their history. With --file at a terminal, it first asks about those notes.
    """
    if (name is None) == (file is None):
        raise click.UsageError("Give either a NAME or --file.")
    left_out: Sequence[str] = []
    if file:
        found = stored_secrets.read_file(file)
        if left_out := found.left_out:
            output.warn(found.about_left_out)
        _ask_about_notes(call, found)
        stored, skipped = stored_secrets.store_from(call.home, call.actor, found)
        for reason in skipped:
            output.warn(f"Skipped one entry: {reason}")
    else:
        stored = [name or ""]
        stored_secrets.store(call.home, call.actor, stored[0], _read_value)
    with output.progress("Erasing it") as progress:
        erased = all_projects.erase_stored_secrets(call.home, progress)
    for failure in erased.failures.values():
        output.warn(failure)
    moved = erased.quarantined
    said = f" {count(moved, 'item')} went to Quarantine: see `carnet trays`." if moved else ""
    said += f" It was erased from the skills: {', '.join(erased.skills)}." if erased.skills else ""
    record = {"stored": stored, "quarantined": moved}
    call.report(record | {"left_out": left_out} if file else record, f"Stored {', '.join(stored)}.{said}")
    if erased.failures:
        raise Invalid(
            f"It is not yet erased from: {', '.join(erased.failures)}. Their next sync tries again."
        )


def _ask_about_notes(call: Invocation, found: stored_secrets.EnvFile) -> None:
    """A script has nobody to ask, so it goes ahead."""
    if call.yes or not os.isatty(0):
        return
    books = all_projects.notebooks(call.home, output.warn)
    if lines := stored_secrets.notes_holding(books, call.actor, found):
        output.warn("\n".join(lines[:_MOST_LISTED]))
        call.confirm(f"Move {count(len(lines), 'note')} to Quarantine, and erase the values from history?")


@command("rm", under=secret_command)
@click.argument("name")
def _remove(call: Invocation, name: str) -> None:
    """Forget a stored secret."""
    stored_secrets.forget(call.home, call.actor, name)
    call.report({"name": name}, f"Forgot {name}.")


@command("allow", under=secret_command)
@click.argument("item_id", metavar="[ID]", required=False)
def _allow(call: Invocation, item_id: str | None) -> None:
    """Let one matched value through, after a false alarm.

    With the ID of an item in Quarantine, that item then goes in. Without one, as after a refused `add`, it
    reads the matched value or its line from a prompt or standard input. A stored secret is never allowed.
    """
    with call.notebook(writes=True) as book:
        if item_id:
            report_released(call, release.allow(book, tray_items.find(book, item_id)))
            return
        stored_secrets.allow(book, _read_value)
        call.report({"allowed": True}, "That value is allowed now.")


def _read_value() -> str:
    if os.isatty(0):
        return str(click.prompt("Value (not shown)", hide_input=True, err=True))
    return stored_secrets.text_from(sys.stdin.buffer.read(SCREENED_FILE + 1), "Standard input").strip()
