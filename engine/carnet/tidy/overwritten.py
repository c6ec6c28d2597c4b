"""Suggestions about a pinned note, or a person's, that an agent has replaced or removed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from carnet.notebook.book import Book, person
from carnet.notebook.dismissals import removal, suggestion_id
from carnet.notes.model import CheckedNote, Note, Revision
from carnet.tidy.model import Suggestion, suggest


def suggestions(book: Book, notes: Sequence[CheckedNote]) -> Iterator[Suggestion]:
    changed: list[Note] = [note for note in notes if note.session and note.revision > 1]
    changed += [note for note in book.ledger.notes.trash() if note.trashed_in]
    if not changed:
        return
    pinned_at = {event.note: event.time for event in book.ledger.events.latest() if event.kind == "pinned"}
    accepted, label = book.ledger.dismissals.ever(), person(book.actor.checkout).label
    for note in sorted(changed, key=lambda each: not each.pinned):
        history = [each for each in book.ledger.notes.revisions(note.id) if each.number <= note.revision]
        history = _without_undone(history)
        before = _last_seen(note, history, pinned_at.get(note.id, 0) if note.pinned else 0, accepted)
        if before is None or not (note.pinned or _is_by(before, label)):
            continue
        whose = "a pinned note" if note.pinned else f"{label}'s note"
        if note.trashed is not None:
            reason, detail = f"{note.trashed_by} removed {whose}", removal(note)
        elif _words(before) != _words(history[-1]):
            reason, detail = f"{history[-1].author} replaced {whose}", str(history[-1].number)
        else:
            continue
        found = suggest("overwritten", [note], reason, "dismiss", "put back", detail=detail)
        yield replace(found, before=before)


def _without_undone(history: list[Revision]) -> list[Revision]:
    """Less each text that was put back, where that was then undone."""
    kept: list[Revision] = []
    for each in history:
        if each.action == "undo" and len(kept) > 1 and each.content == kept[-2].content:
            kept.pop()
        else:
            kept.append(each)
    return kept


def _last_seen(
    note: Note, history: list[Revision], pinned_at: float, accepted: frozenset[str]
) -> Revision | None:
    """The latest revision that a person wrote, pinned, let in or accepted. Else a pinned note's first."""
    for each in reversed(history):
        was_accepted = suggestion_id("overwritten", [note], str(each.number)) in accepted
        if not each.session or each.action == "release" or each.time <= pinned_at or was_accepted:
            return each
    return history[0] if history and note.pinned else None


def _is_by(revision: Revision, label: str) -> bool:
    return not revision.session and revision.author == label


def _words(revision: Revision) -> tuple[str, str]:
    return revision.content.description, revision.content.body
