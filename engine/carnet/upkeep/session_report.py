"""What one session wrote, was given and did not find, and its briefing now. Nothing here counts as a read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from carnet.notebook import checks, pushes
from carnet.notebook.book import Book
from carnet.notebook.pushes import Pushed
from carnet.notes.model import CheckedNote
from carnet.notes.names import name_key
from carnet.serve import usage
from carnet.serve.briefing import HOOK_LIMIT, Briefing, briefing
from carnet.serve.usage import Activity
from carnet.store.model import Session
from carnet.store.usage_log import Served

__all__ = [
    "Activity", "Miss", "NoteChange", "SessionReport", "document_names", "every_session", "misses",
    "pushed_to", "report",
]  # fmt: skip

_MOST_PUSHES = 1_000


@dataclass(frozen=True)
class Miss:
    """A search that found nothing."""

    time: float
    query: str


@dataclass(frozen=True)
class NoteChange:
    note: CheckedNote
    """As it is now, perhaps in the trash."""
    action: Literal["added", "revised", "trashed"]
    time: float


@dataclass(frozen=True)
class SessionReport:
    changes: list[NoteChange]
    """Newest first."""
    rows: Mapping[str, int]
    """How many rows it wrote, by the name of their document."""
    served: list[tuple[Served, CheckedNote]]
    """Each with the note as it is now, perhaps in the trash."""
    pushes: list[tuple[Pushed, CheckedNote]]
    """The latest first, each with the note as it is now, perhaps in the trash."""
    misses: list[Miss]
    briefing: Briefing | None
    """None while the project is off."""


def every_session(book: Book) -> list[Activity]:
    """Running ones first, then the newest."""
    return sorted(usage.activity(book), key=lambda each: bool(each.session.ended))


def report(book: Book, session: Session) -> SessionReport:
    live, ledger = checks.checked_notes(book, session.checkout).by_id, book.ledger

    def as_it_is(note_id: str) -> CheckedNote | None:
        trashed = None if note_id in live else ledger.notes.get(note_id)
        return checks.check_note(book, trashed) if trashed else live.get(note_id)

    touched = filter(None, (as_it_is(note.id) for note in ledger.notes.touched_in(session.id)))
    changes = [_change(book, session, note) for note in touched]
    names = document_names(book)
    rows = filter(None, map(ledger.rows.get, ledger.rows.touched_in(session.id)))
    served = [(each, as_it_is(each.note)) for each in book.usage.served(session.id)]
    pushed = [(each, as_it_is(each.push.note)) for each in pushed_to(book, session)]
    return SessionReport(
        sorted(filter(None, changes), key=lambda change: -change.time),
        Counter(names.get(row.document, row.document) for row in rows),
        [(each, note) for each, note in served if note],
        [(each, note) for each, note in pushed if note],
        misses(book, session),
        _briefing_for(book, session) if book.project.on else None,
    )


def pushed_to(book: Book, session: Session) -> list[Pushed]:
    """The latest first."""
    return pushes.latest(book, _MOST_PUSHES, session.id)


def misses(book: Book, session: Session) -> list[Miss]:
    """The latest first."""
    return [Miss(*each) for each in book.usage.misses(session.id)]


def document_names(book: Book) -> dict[str, str]:
    """The row documents' names, by the key that their rows hold."""
    return {name_key(each.name): each.name for each in book.ledger.rows.documents()}


def _change(book: Book, session: Session, note: CheckedNote) -> NoteChange | None:
    if note.trashed is not None and note.trashed_in == session.id:
        return NoteChange(note, "trashed", note.trashed)
    own = [each for each in book.ledger.notes.revisions(note.id) if each.session == session.id]
    if not own:
        return None
    return NoteChange(note, "added" if own[0].number == 1 else "revised", own[-1].time)


def _briefing_for(book: Book, session: Session) -> Briefing:
    person, book.actor = book.actor, session.actor
    try:
        return briefing(book, HOOK_LIMIT)
    finally:
        book.actor = person
