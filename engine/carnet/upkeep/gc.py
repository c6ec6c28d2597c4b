"""`carnet gc`: trashing the notes that are stale in every checkout."""

from __future__ import annotations

from carnet.notebook import lookup
from carnet.notebook.book import Book
from carnet.notes.model import CheckedNote
from carnet.tidy.stale import needed_elsewhere
from carnet.upkeep import retention
from carnet.upkeep.retention import Plan


def collect(book: Book, *, dry_run: bool) -> tuple[Plan, list[tuple[CheckedNote, str]]]:
    """Returns what was trashed, or would be, and the notes that are stale here but spared, with why."""
    planned = retention.plan(book, retention.GC, book.clock())
    if not dry_run:
        book.require_person("trash the stale notes")
        planned = retention.carry_out(book, planned, book.actor)
    trashed = {each.note.id for each in planned.to_trash}
    stale = lookup.notes(book, lookup.Filter(freshness="stale"))
    spared = [note for note in stale if note.id not in trashed]
    if planned.paused or not spared:
        return planned, [(note, planned.paused) for note in spared]
    reasons = needed_elsewhere(book, spared)
    reasons |= {
        note.id: "pinned" if note.pinned else "locked" for note in spared if note.pinned or note.locked
    }
    return planned, [(note, reasons.get(note.id, "it or its code has just changed")) for note in spared]
