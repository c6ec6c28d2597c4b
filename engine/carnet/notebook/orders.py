"""The orders that a list of notes can be put in."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from carnet.notebook.book import Book
from carnet.notes.model import FRESHNESS, TYPES, CheckedNote

Use = Mapping[str, tuple[int, int]]
"""By a note's id: how often agents read it whole, and how many sessions were given it in any way."""

_KEYS: dict[str, Callable[[CheckedNote, Use], Any]] = {
    "oldest": lambda note, _: note.updated,
    "name": lambda note, _: note.name.casefold(),
    "type": lambda note, _: TYPES.index(note.type),
    "author": lambda note, _: note.author.casefold(),
    "stale": lambda note, _: -FRESHNESS.index(note.freshness),
    "size": lambda note, _: -note.size,
    "use": lambda note, use: [-number for number in use.get(note.id, (0, 0))],
}
ORDERS = tuple(_KEYS)


def use_of_notes(book: Book) -> Use:
    return book.usage.by_note()


def ordered(notes: Iterable[CheckedNote], order: str | None, use: Use) -> list[CheckedNote]:
    """Without an order they stay as they are. Only the order "use" looks at `use`."""
    return sorted(notes, key=lambda note: _KEYS[order](note, use)) if order else list(notes)
