"""A note's past: its revisions, the difference between two, and going back to one."""

from __future__ import annotations

from dataclasses import replace
from difflib import unified_diff

from carnet.errors import NotFound
from carnet.gate import drafts
from carnet.notebook.book import Book
from carnet.notebook.writing import Written, write
from carnet.notes.model import Note, Revision
from carnet.notes.render import render


def revisions(book: Book, note: Note) -> list[Revision]:
    """Oldest first."""
    return book.ledger.notes.revisions(note.id)


def revision(book: Book, note: Note, number: int) -> Revision:
    if found := book.ledger.notes.revision(note.id, number):
        return found
    raise NotFound("revision", str(number), f"`carnet history` lists those of {note.name!r}.")


def diff(book: Book, note: Note, old: int | None = None, new: int | None = None) -> str:
    """A unified diff. `new` is the current revision unless given, and `old` the one before it."""
    after = revision(book, note, note.revision if new is None else new)
    if old is None:
        earlier = [each for each in revisions(book, note) if each.number < after.number]
        before = earlier[-1] if earlier else None
    else:
        before = revision(book, note, old)
    lines = [render(each.content).split("\n")[:-1] if each else [] for each in (before, after)]
    labels = [f"revision {each.number}, {each.author}" if each else "nothing" for each in (before, after)]
    return "\n".join(unified_diff(lines[0], lines[1], labels[0], labels[1], lineterm=""))


def rollback(book: Book, note: Note, number: int) -> Written:
    """Make an earlier text the next revision. The note keeps the name that it has now."""
    content = replace(revision(book, note, number).content, name=note.name)
    draft = drafts.from_content(content, book.actor, note.id, "rollback")
    return write(book, replace(draft, base_revision=note.revision))
