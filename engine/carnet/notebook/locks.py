"""Locking notes, so that an agent's change to one waits for a person."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from carnet.notebook.book import Book
from carnet.notes.model import Note


def set_locked(book: Book, notes: Sequence[Note], locked: bool) -> list[Note]:
    """Lock or unlock the notes, and return those that changed. Like a pin, a lock is not a revision."""
    book.require_person("lock or unlock a note")
    changed = []
    for owner in dict.fromkeys(map(book.owner_of, notes)):
        with owner.writing():
            for note in (each for each in notes if book.owner_of(each) is owner):
                current = owner.ledger.notes.get(note.id)
                if current and current.locked != locked:
                    changed.append(replace(current, locked=locked))
                    owner.ledger.notes.put(changed[-1])
                    owner.record("locked" if locked else "unlocked", book.actor, current)
    return changed
