"""A note's past: its revisions, the difference between two, and going back to one."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from difflib import unified_diff

from carnet.errors import Invalid, NotFound, Withheld
from carnet.notebook import checks
from carnet.notebook.book import Book
from carnet.notebook.intent import Intent
from carnet.notebook.write import revise
from carnet.notebook.written import Written
from carnet.notes.model import CheckedNote, Content, Note, Revision
from carnet.notes.render import render


def revisions(book: Book, note: Note) -> list[Revision]:
    """Oldest first. An agent gets no text of those whose evidence is gone."""
    return [
        replace(each, content=Content(each.content.name, "")) if _withheld(book, each) else each
        for each in book.owner_of(note).ledger.notes.revisions(note.id)
    ]


def revision(book: Book, note: Note, number: int) -> Revision:
    if found := book.owner_of(note).ledger.notes.revision(note.id, number):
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
    for each in filter(None, (before, after)):
        if reason := _withheld(book, each):
            raise Withheld(f"{note.name}, revision {each.number}", reason)
    lines = [render(each.content).split("\n")[:-1] if each else [] for each in (before, after)]
    with_branch = before is not None and before.evidence.branch != after.evidence.branch
    labels = [_label(each, with_branch) if each else "nothing" for each in (before, after)]
    return "\n".join(unified_diff(lines[0], lines[1], labels[0], labels[1], lineterm=""))


def rollback(book: Book, note: Note, number: int) -> Written:
    """Make an earlier text the next revision, with the evidence that it had. The note keeps its name."""
    if book.project.settings.review:
        book.require_person("roll a note back in review mode")
    earlier = revision(book, note, number)
    content = replace(earlier.content, name=note.name)
    return revise(
        book,
        content,
        Intent(note, earlier.evidence, "rollback", note.latest or note.revision, replaces_latest=True),
    )


def revert(book: Book, before: Note, after: Note) -> Note:
    """Undo the change that turned `before` into `after`, unless the note has changed again since.

    Texts are compared and not revision numbers, since undoing a later change has made a revision too.
    """
    book = book.owner_of(after)
    with book.locked():
        current = book.ledger.notes.get(after.id)
        left = book.ledger.notes.revision(after.id, after.revision)
        earlier = book.ledger.notes.revision(before.id, before.revision)
        if not (current and current.trashed is None and left and earlier):
            raise Invalid(
                f'Cannot undo that: "{after.name}" or its history has been trashed or erased since.'
            )
        if (book.content(current), current.evidence) != (left.content, left.evidence):
            raise Invalid(
                f'Cannot undo that: "{current.name}" has changed since. Its history has both texts.'
            )
        return revise(
            book,
            earlier.content,
            Intent(current, earlier.evidence, "rollback", credit=before.author, replaces_latest=True),
        ).note


def earlier_sessions(book: Book, notes: Iterable[Note]) -> dict[str, list[str]]:
    """By note id, the session of each revision, for the notes that have more than one."""
    stored = book.ledger.notes.revisions
    return {note.id: [each.session for each in stored(note.id)] for note in notes if note.revision > 1}


def trashed(book: Book) -> list[CheckedNote]:
    """The notes in the trash, with the global ones, the last to be trashed first."""
    notes = [note for each in filter(None, (book, book.globals)) for note in checks.trashed_notes(each)]
    return sorted(notes, key=lambda note: -(note.trashed or 0))


def _label(revision: Revision, with_branch: bool) -> str:
    label, branch = f"revision {revision.number}, {revision.author}", revision.evidence.branch
    return f"{label}, on {branch}" if with_branch and branch else label


def _withheld(book: Book, revision: Revision) -> str | None:
    if not (book.actor.is_agent and revision.evidence.anchors):
        return None
    verdict = checks.verdict_on(book, revision.evidence)
    return verdict.reason if verdict.freshness == "stale" else None
