"""`--where`, and choosing the notes that a command acts on: by their names or by a filter."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence

import click

from carnet.errors import Busy, CarnetError, Invalid, PersonOnly
from carnet.notebook import lookup
from carnet.notebook.book import Book
from carnet.notes import query
from carnet.notes.model import Note
from carnet.request.steps import safe_errors
from carnet_cli import output
from carnet_cli.invocation import Invocation

_MOST_SHOWN = 10


def _joined(_ctx: click.Context, _option: click.Parameter, given: Sequence[str]) -> str | None:
    for each in given:
        query.exact(each)
    return " ".join(given) if given else None


where_option = click.option(
    "--where",
    metavar="FILTER",
    multiple=True,
    callback=_joined,
    help="The notes that a filter selects, such as 'name:draft-* older:30d -is:pinned'.",
)
"""Gives the command `where: str | None`, for `chosen` or `lookup.Filter(where=where)`."""


def chosen(
    book: Book,
    names: Sequence[str],
    where: str | None,
    *,
    trashed: bool = False,
    find: Callable[[Book, str], Note] | None = None,
) -> list[Note]:
    """The notes to change: those named, or this notebook's own that `--where` selects. It warns of none."""
    if names and where is not None:
        raise click.UsageError("Give names or --where, not both.")
    if where is None:
        if not names:
            raise click.UsageError("Missing argument 'NAME'. Name a note, or select some with --where.")
        find = find or (lookup.in_trash if trashed else lookup.named)
        return list({note.id: note for note in (find(book, name) for name in names)}.values())
    notes = lookup.to_change(book, where, trashed=trashed)
    if not notes:
        output.warn("No note in the trash matches." if trashed else "No note matches.")
    return notes


def confirm(call: Invocation, notes: Sequence[Note], act: str) -> None:
    """Show what a filter selected, and ask. `act` is such as "move 30 notes to the trash"."""
    if call.yes:
        return
    if not os.isatty(0):
        raise Invalid(
            f"This would {act}, and there is no terminal to ask at. Nothing was changed. "
            "`carnet list --where` shows them, and --yes agrees."
        )
    for note in notes[:_MOST_SHOWN]:
        output.warn(f"  {note.name}")
    if notes[_MOST_SHOWN:]:
        output.warn(f"  and {len(notes) - _MOST_SHOWN:,} more")
    call.confirm(f"{act[0].upper()}{act[1:]}?")


def change_each(
    call: Invocation, notes: Sequence[Note], change: Callable[[Note], tuple[object, str]], *, single: bool
) -> None:
    """Report the record and the line that `change` gives for each note, as an array unless `single`.

    A note that fails is named and holds up no other, and the command then ends with status 1.
    """
    if single:
        call.report(*change(notes[0]))
        return
    done = []
    for note in notes:
        try:
            with safe_errors(call.home):
                done.append(change(note))
        except (Busy, PersonOnly):
            if done:
                call.report([record for record, _ in done], *(line for _, line in done))
            raise
        except CarnetError as error:
            output.warn(f'Left "{note.name}" as it was: {error}')
    call.report([record for record, _ in done], *(line for _, line in done))
    if len(done) < len(notes):
        raise click.exceptions.Exit(1)
