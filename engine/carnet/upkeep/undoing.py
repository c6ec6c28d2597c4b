"""Undoing a session: all that it wrote, replaced or deleted, but for what others have changed since."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

from carnet.errors import Invalid, NotFound, Refused
from carnet.gate import drafts
from carnet.notebook import trash, writing
from carnet.notebook.book import Book
from carnet.notes.model import Note, Revision
from carnet.store.session_table import Session

_ACTION = "undo"


@dataclass(frozen=True)
class Step:
    note: Note
    action: Literal["trashed", "reverted", "restored", "spared"]
    reason: str
    back_to: Revision | None = None


def find(book: Book, typed: str) -> Session:
    """By its id, or by a part that only one id has."""
    typed = typed.strip()
    if session := book.ledger.sessions.get(typed):
        return session
    found = [each for each in book.ledger.sessions.every() if typed and typed in each.id]
    if len(found) > 1:
        raise Invalid(f"{len(found)} sessions match {typed[:40]!r}. `carnet session list` gives their ids.")
    if not found:
        raise NotFound("session", typed, "`carnet session list` lists them.")
    return found[0]


def plan(book: Book, session: Session) -> list[Step]:
    steps = (_step(book, session, note) for note in book.ledger.notes.touched_in(session.id))
    # Removals come first: they free the names and the room that the rest may need.
    return sorted(filter(None, steps), key=lambda step: step.action != "trashed")


def undo(book: Book, session: Session) -> list[Step]:
    """Each step is a revision or a move to the trash, so an undo loses nothing either."""
    book.require_person("undo a session")
    book.screen.ready()
    done = []
    with book.writing():
        for step in plan(book, session):
            try:
                with book.writing():
                    _take(book, session, step)
                done.append(step)
            except Refused as refusal:
                done.append(Step(step.note, "spared", refusal.reason))
    return done


def _step(book: Book, session: Session, note: Note) -> Step | None:
    standing = _standing(book.ledger.notes.revisions(note.id))
    deleted = note.trashed is not None and note.trashed_in == session.id
    if not (deleted or any(each.session == session.id for each in standing)):
        return None
    others = standing.copy()
    while others and others[-1].session == session.id:
        others.pop()
    back_to = others[-1] if others and len(others) < len(standing) else None
    is_its_own = not others and standing[0].number == 1
    if note.trashed is not None:
        if is_its_own:
            return None
        if deleted:
            return Step(note, "restored", "the session had deleted it", back_to)
        return Step(note, "spared", f"{note.trashed_by} has since moved it to the trash")
    if back_to:
        return Step(note, "reverted", f"back to revision {back_to.number}, by {back_to.author}", back_to)
    if others:
        return Step(note, "spared", f"{others[-1].author} has changed it since")
    if not is_its_own:
        return Step(note, "spared", "its earlier revisions are no longer kept")
    if note.pinned:
        return Step(note, "spared", "a person has pinned it since")
    return Step(note, "trashed", "the session had added it")


def _standing(revisions: list[Revision]) -> list[Revision]:
    """The history without what earlier undos took back, so that sessions can be undone one after another."""
    standing: list[Revision] = []
    for each in revisions:
        same = [
            place
            for place, earlier in enumerate(standing[:-1])
            if (replace(earlier.content, name=each.content.name), earlier.evidence)
            == (each.content, each.evidence)
        ]
        standing = standing[: same[-1] + 1] if each.action == _ACTION and same else [*standing, each]
    return standing


def _take(book: Book, session: Session, step: Step) -> None:
    note = step.note
    if step.action == "trashed":
        trash.remove(book, [note], why=f"undoing {session.id}")
    elif step.action == "restored":
        note = trash.restore(book, note)
    if earlier := step.back_to:
        namesake = book.ledger.notes.named(earlier.content.name)
        content = (
            replace(earlier.content, name=note.name)
            if namesake and namesake.id != note.id
            else earlier.content
        )
        draft = drafts.from_content(content, book.actor, note.id, _ACTION, earlier.evidence)
        writing.write(book, replace(draft, credit=earlier.author))
