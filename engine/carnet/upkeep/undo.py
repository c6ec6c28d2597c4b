"""Undoing a session: all that it wrote, replaced or trashed, except what others have changed since."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

from carnet.errors import Refused
from carnet.notebook import rows, trash, trays, write
from carnet.notebook.book import Book
from carnet.notebook.intent import Intent
from carnet.notes.model import Note, Revision
from carnet.store.model import Session, TrayItem
from carnet.store.row_model import Row

_ACTION = "undo"


@dataclass(frozen=True)
class Step:
    note: Note
    action: Literal["trashed", "reverted", "restored", "spared"]
    reason: str
    back_to: Revision | None = None


@dataclass(frozen=True)
class RowStep:
    row: Row
    """Its last revision."""
    action: Literal["removed", "reverted", "spared"]
    reason: str
    back_to: Row | None = None


@dataclass(frozen=True)
class TrayStep:
    item: TrayItem
    action: Literal["refused"] = "refused"
    reason: str = "it was waiting for review"


def described(step: Step | RowStep | TrayStep) -> tuple[str, str, str]:
    """The name of the step's note, row or file; its action; and the reason."""
    if isinstance(step, TrayStep):
        return step.item.file, step.action, step.reason
    name = step.note.name if isinstance(step, Step) else f"{step.row.document}, row {step.row.id}"
    return name, step.action, step.reason


def plan(book: Book, session: Session) -> list[Step | RowStep | TrayStep]:
    steps = (_step(book, session, note) for note in book.ledger.notes.touched_in(session.id))
    # Removals come first: they free the names and the room that the rest may need.
    for_notes = sorted(filter(None, steps), key=lambda step: step.action != "trashed")
    for_rows = (_row_step(book, session, row_id) for row_id in book.ledger.rows.touched_in(session.id))
    waiting = [item for item in trays.kept(book) if (item.tray, item.session) == ("pending", session.id)]
    return [*for_notes, *filter(None, for_rows), *map(TrayStep, waiting)]


def undo(book: Book, session: Session) -> list[Step | RowStep | TrayStep]:
    """Carry out `plan`, and return what was done. Each step is a revision or a trashing: none erases."""
    book.require_person("undo a session")
    book.screen.ready()
    done: list[Step | RowStep | TrayStep] = []
    with book.locked():
        for step in plan(book, session):
            if isinstance(step, TrayStep):
                item, why = step.item, "its session was undone"
                trays.put(
                    book, trays.path_of(book, item), item.file, session.actor, "refused", why, item.held
                )
                trays.reconcile(book)
                done.append(step)
                continue
            if isinstance(step, RowStep):
                if step.action != "spared":
                    with book.writing():
                        rows.revise(book, step.row, step.back_to.cells if step.back_to else {})
                done.append(step)
                continue
            try:
                with book.writing():
                    _apply(book, session, step)
                done.append(step)
            except Refused as refusal:
                done.append(Step(step.note, "spared", refusal.reason))
    return done


def _step(book: Book, session: Session, note: Note) -> Step | None:
    effective = _not_undone(book.ledger.notes.revisions(note.id))
    trashed_by_session = note.trashed is not None and note.trashed_in == session.id
    if not (trashed_by_session or any(each.session == session.id for each in effective)):
        return None
    others = effective.copy()
    while others and others[-1].session == session.id:
        others.pop()
    back_to = others[-1] if others and len(others) < len(effective) else None
    added_by_session = not others and effective[0].number == 1
    if note.trashed is not None:
        if added_by_session:
            return None
        if trashed_by_session:
            return Step(note, "restored", "the session had trashed it", back_to)
        return Step(note, "spared", f"{note.trashed_by} has since moved it to the trash")
    if back_to:
        return Step(note, "reverted", f"back to revision {back_to.number}, by {back_to.author}", back_to)
    if others:
        return Step(note, "spared", f"{others[-1].author} has changed it since")
    if not added_by_session:
        return Step(note, "spared", "its earlier revisions are no longer kept")
    if note.pinned or note.locked:
        return Step(note, "spared", f"a person has {'pinned' if note.pinned else 'locked'} it since")
    return Step(note, "trashed", "the session had added it")


def _row_step(book: Book, session: Session, row_id: int) -> RowStep | None:
    revisions = book.ledger.rows.revisions(row_id)
    last = revisions[-1]
    # An undo left the cells of an earlier revision, so the row counts as being at that one.
    same = (place for place, each in enumerate(revisions) if each.cells == last.cells)
    effective = revisions if last.session else revisions[: next(same) + 1]
    if not (last.cells and any(each.session == session.id for each in effective)):
        return None
    if effective[-1].session != session.id:
        return RowStep(last, "spared", f"{effective[-1].author} has changed it since")
    while effective and effective[-1].session == session.id:
        effective.pop()
    if effective:
        return RowStep(last, "reverted", f"back to what {effective[-1].author} wrote", effective[-1])
    if (first := book.ledger.rows.revisions(row_id)[0]).revision > 1:
        return RowStep(first, "spared", "its earlier revisions are no longer kept")
    return RowStep(last, "removed", "the session had added it")


def _not_undone(revisions: list[Revision]) -> list[Revision]:
    """The history without what earlier undos took back, so that sessions can be undone one after another."""
    effective: list[Revision] = []
    for each in revisions:
        same = [
            place
            for place, earlier in enumerate(effective[:-1])
            if (replace(earlier.content, name=each.content.name), earlier.evidence)
            == (each.content, each.evidence)
        ]
        effective = effective[: same[-1] + 1] if each.action == _ACTION and same else [*effective, each]
    return effective


def _apply(book: Book, session: Session, step: Step) -> None:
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
        write.revise(
            book,
            content,
            Intent(note, earlier.evidence, _ACTION, credit=earlier.author, replaces_latest=True),
        )
