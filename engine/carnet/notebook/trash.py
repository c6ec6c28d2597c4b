"""Removing notes: to the trash, and back from it. `erase.py` removes them for good."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from carnet.errors import NotFound, RemovalNeedsReview
from carnet.notebook import review, trays
from carnet.notebook.book import Book, person
from carnet.notebook.intent import Intent
from carnet.notes.model import Actor, Note


def remove(book: Book, notes: Sequence[Note], *, by: Actor | None = None, why: str = "") -> list[Note]:
    """Move notes to the trash. Returns those that were not there already.

    Raises `RemovalNeedsReview` if some removals must wait, once those are in Pending and the rest are done.
    """
    by = by or book.actor
    book.require_writer(by)
    if not by.is_agent:
        return _move(book, notes, by, why)
    with book.locked():
        stored = (book.owner_of(note).ledger.notes.get(note.id) for note in notes)
        live = dict.fromkeys(note for note in stored if note and note.trashed is None)
        for note in live:
            book.owner_of(note).require_writer(by)
        waiting = {note: reason for note in live if (reason := review.reason_to_hold_removal(book, by, note))}
        removed = _move(book, [note for note in live if note not in waiting], by, why)
        for note, reason in waiting.items():
            _propose_removal(book, note, by, reason)
    if waiting:
        reason = next(iter(waiting.values()))
        raise RemovalNeedsReview(reason, [note.name for note in waiting], [note.name for note in removed])
    return removed


def _propose_removal(book: Book, note: Note, by: Actor, reason: str) -> None:
    held = review.PendingWrite.removal(note).text
    repeated = [item for item in trays.proposed_by(book, by.session) if item.held == held]
    trays.hold(book, None, by, f"removal {reason}", held)
    for item in repeated:
        trays.discard(book, item)


def _move(book: Book, notes: Sequence[Note], by: Actor, why: str) -> list[Note]:
    elsewhere = [note for note in notes if book.owner_of(note) is not book]
    removed = remove(book.owner_of(elsewhere[0]), elsewhere, by=by, why=why) if elsewhere else []
    with book.writing():
        for note in (each for each in notes if each not in elsewhere):
            current = book.ledger.notes.get(note.id)
            if current and current.trashed is None:
                removed.append(
                    replace(current, trashed=book.clock(), trashed_by=by.label, trashed_in=by.session)
                )
                book.ledger.notes.put(removed[-1])
                book.record("trashed", by, current, why)
                if current.pinned and by.is_agent:
                    book.record("overwritten", by, current, "removed")
                if book.ledger.team.get(note.id) or book.ledger.imports.gave(note.id):
                    book.outdate_backups()  # Only the ledger keeps its source from bringing it back.
    return removed


def restore(book: Book, note: Note, *, by: Actor | None = None) -> Note:
    """Bring a note back with its history. If its name has been taken since, it goes in beside that note."""
    from carnet.notebook import write
    from carnet.notebook.derived import with_derived_fields

    book, by = book.owner_of(note), by or book.actor
    if review.reason_to_hold(book, by, note, note.name):
        if by.is_reviewed or book.project.settings.review:
            by.require_person("restore a note in review mode")
        by.require_person(
            f"restore a {'locked note' if note.locked else 'note whose name leads to a locked one'}"
        )
    with book.writing():
        trashed = book.ledger.notes.get(note.id)
        if trashed is None or trashed.trashed is None:
            raise NotFound("note in the trash named", note.name)
        write.require_room(book)
        content = replace(book.content(trashed), name=write.untaken_name(book, trashed.name))
        live = with_derived_fields(replace(trashed, trashed=None, trashed_by="", trashed_in=""), content)
        book.ledger.notes.put(live)
        # Its text meets the gate again, and a new name becomes a revision.
        restored = write.revise(
            book, content, Intent(live, live.evidence, "rename", replaces_latest=True), by
        ).note
        book.record("restored", by, restored)
    return restored


def returned(book: Book, note_id: str) -> Note | None:
    """Take a note out of the trash because its file is back, if its name is free. Needs a transaction."""
    from carnet.notebook import write

    note = book.ledger.notes.get(note_id)
    if note is None or note.trashed is None or book.ledger.notes.named(note.name):
        return None
    write.require_room(book)
    note = replace(note, trashed=None, trashed_by="", trashed_in="")
    book.ledger.notes.put(note)
    book.record("restored", person(book.actor.checkout), note)
    return note
