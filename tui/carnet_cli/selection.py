"""`--where`, and choosing the notes that a command acts on: by their names or by a filter."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import click

from carnet.notebook import lookup
from carnet.notebook.book import Book
from carnet.notes import query
from carnet.notes.model import Note
from carnet_cli import output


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
