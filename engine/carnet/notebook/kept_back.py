"""The notes that a person has chosen not to share.

They are listed in a file of their own, so that a lost or restored ledger does not offer them again.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

from carnet.notebook.book import Book
from carnet.notes.model import Note
from carnet.store import disk


def read(book: Book) -> set[str]:
    """Notes' ids, and the keys from `deletion_of`."""
    try:
        return set(book.layout.kept_back.read_text(encoding="ascii", errors="replace").split())
    except FileNotFoundError:
        return set()


def deletion_of(note_id: str) -> str:
    """Keeping back a note's text and keeping back its deletion are separate choices."""
    return f"{note_id}:deletion"


def change(book: Book, *, add: Collection[str], remove: Collection[str] = ()) -> None:
    """Needs the lock."""
    before = read(book)
    now = before.difference(remove).union(add)
    if now != before:
        disk.write_durably(book.layout.kept_back, "".join(f"{each}\n" for each in sorted(now)).encode())


def pass_on(book: Book, merged: Sequence[Note], into: Note) -> None:
    """A note that takes the text or the name of one that is not to be shared is kept back too."""
    kept = read(book)
    if into.type != "user" and any(note.id in kept or note.type == "user" for note in merged):
        change(book, add=[into.id])
