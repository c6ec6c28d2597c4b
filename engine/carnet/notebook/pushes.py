"""What hooks have pushed to agents, for a person to see, and muting a note on one cue."""

from __future__ import annotations

from dataclasses import dataclass

from carnet.notebook.book import Book
from carnet.store.model import Push
from carnet.store.push_log import PushLog


@dataclass(frozen=True)
class Pushed:
    push: Push
    name: str
    """The note's name now; empty if it is no longer live."""
    is_muted: bool


def latest(book: Book, limit: int, session: str | None = None) -> list[Pushed]:
    """The latest first; those of one session, or of all."""
    if not (pushes := PushLog(book.usage).latest(limit, session)):
        return []
    names, muted = {note.id: note.name for note in book.visible()}, book.ledger.mutes.every()
    return [
        Pushed(each, names.get(each.note, ""), (each.note, each.kind, each.cue) in muted) for each in pushes
    ]


def mute(book: Book, push: Push, *, muted: bool = True) -> None:
    """Stop that note being pushed on that cue, or let it be pushed again."""
    book.require_person("mute a note")
    with book.writing():
        change = book.ledger.mutes.put if muted else book.ledger.mutes.remove
        change(push.note, push.kind, push.cue)
