"""`carnet gc`: trashing the notes that are stale in every checkout."""

from __future__ import annotations

from collections.abc import Sequence

from carnet.notebook import checks, lookup
from carnet.notebook.book import Book
from carnet.notes.model import CheckedNote
from carnet.upkeep import protection, retention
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
    return planned, _with_reasons(book, spared)


def _with_reasons(book: Book, spared: Sequence[CheckedNote]) -> list[tuple[CheckedNote, str]]:
    views = {checkout: checks.checked_notes(book, checkout) for checkout in checks.checkouts(book)}
    protected = protection.protected(book, list(views.values()), spared)
    missing = [folder for folder in book.project.folders if not folder.is_dir()]

    def reason(note: CheckedNote) -> str:
        if note.pinned:
            return "pinned"
        for checkout, view in views.items():
            if there := view.by_id.get(note.id):
                revisions = view.revisions.get(note.id, [there])
                if any(view.verdicts[each.evidence].is_outside_sparse_checkout for each in revisions):
                    return f"its code is outside the sparse checkout {checkout}"
                if there.freshness != "stale":
                    return f"it holds in {checkout}"
        if missing:
            return f"the folder {missing[0]} is missing"
        if not all(book.tree().abs_path(anchor.path) for anchor in note.evidence.anchors):
            return "its repository is not cloned here"
        if note.id in protected:
            return "it holds on the trunk, or on a branch with unmerged work"
        return "it or its code has just changed"

    return [(note, reason(note)) for note in spared]
