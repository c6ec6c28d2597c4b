"""Dismissing a suggestion. A dismissal holds until the text of one of its notes changes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256

from carnet.notebook.book import Book
from carnet.notes.model import Note

_ID_LENGTH = 8


def suggestion_id(kind: str, notes: Iterable[Note], detail: str = "") -> str:
    """`detail` tells apart several suggestions of one kind about the same notes."""
    parts = [kind, detail, *sorted(note.id for note in notes)]
    return sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:_ID_LENGTH]


def removal(note: Note) -> str:
    """The `detail` of a suggestion about a note's removal."""
    return f"removed {note.trashed}"


def dismiss(book: Book, suggestion: str, notes: Iterable[Note]) -> None:
    book.require_person("dismiss a suggestion")
    with book.writing():
        book.ledger.dismissals.put(suggestion, [note.id for note in notes])
        book.ledger.advance()  # Agents are no longer told that the notes are disputed.


def take_back(book: Book, suggestion: str) -> None:
    book.require_person("take back a dismissal")
    with book.writing():
        book.ledger.dismissals.remove(suggestion)
        book.ledger.advance()


@contextmanager
def kept(book: Book, notes: Sequence[Note]) -> Iterator[None]:
    """One change to these notes that ends none of their dismissals, such as correcting a link."""
    with book.writing():
        holding = book.ledger.dismissals.every()
        yield
        for note in notes:
            book.ledger.dismissals.renew(note.id, holding)
