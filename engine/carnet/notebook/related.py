"""Which notes conflict, are duplicates or form a series."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from carnet.notebook import duplicates
from carnet.notebook.book import Book
from carnet.notes.model import Note


@dataclass(frozen=True)
class Group:
    kind: Literal["conflict", "duplicate"]
    notes: tuple[Note, ...]
    """Oldest first. A conflict has two."""
    reason: str
    passages: tuple[str, ...]
    """For each note, the sentence or line of its body that is the evidence, or an empty text."""


def groups(book: Book) -> list[Group]:
    """The most confident first, whether or not a person has dismissed them."""
    return [
        Group("duplicate", (older, newer), "they say nearly the same", ("", ""))
        for newer, older in duplicates.pairs(book)
    ]
