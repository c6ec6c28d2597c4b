"""Changing notes that a person has had on screen for a while.

Others may have changed them meanwhile, so each function reads them again before it acts.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from carnet.errors import Invalid, Refused
from carnet.evidence import anchors
from carnet.evidence.tree import Tree
from carnet.notebook import checks, edits, erase, history, trash, verify
from carnet.notebook.book import Book
from carnet.notebook.written import Written
from carnet.notes.model import Note


@dataclass(frozen=True)
class CodeChanges:
    """What has become of the code that a note is anchored to."""

    diffs: tuple[str, ...]
    places: tuple[str, ...]
    """Where verifying the note would anchor it."""
    gone: tuple[str, ...]
    """The anchors whose code cannot be found."""


def restore(book: Book, notes: Sequence[Note]) -> list[tuple[Note, Note | Refused]]:
    """Each note that was still in the trash, with what it is now, or with why the gate refused it."""
    outcomes: list[tuple[Note, Note | Refused]] = []
    book.screen.ready()
    with book.writing():
        for note in read_again(book, notes, trashed=True):
            try:
                outcomes.append((note, trash.restore(book, note)))
            except Refused as refusal:
                outcomes.append((note, refusal))
    return outcomes


def erase_trashed(book: Book, notes: Sequence[Note]) -> list[Note]:
    """Erase those that are still in the trash, and return them."""
    with book.locked():
        if trashed := read_again(book, notes, trashed=True):
            erase.purge(book, trashed)
    return trashed


def pin(book: Book, notes: Sequence[Note], pinned: bool | None = None) -> tuple[list[Note], bool]:
    """By default, pin them unless all are pinned. Returns those changed, and whether they are now pinned."""
    with book.writing():
        notes = read_again(book, notes)
        if pinned is None:
            pinned = not all(note.pinned for note in notes)
        changed = [note for note in notes if note.pinned != pinned]
        for note in changed:
            edits.pin(book, note, pinned=pinned)
    return changed, pinned


def retype(book: Book, notes: Sequence[Note], type_word: str) -> list[tuple[Note, Note]]:
    """All of them or none. Returns each note that changed, as it was and as it is."""
    book.screen.ready()
    checks.checked_notes(book)  # The code is looked at before others have to wait for the lock.
    with book.writing():
        written = [(note, edits.retype(book, note, type_word)) for note in read_again(book, notes)]
    return [(note, each.note) for note, each in written if each.outcome != "unchanged"]


def revert(book: Book, changed: Sequence[tuple[Note, Note]]) -> tuple[list[Note], list[str]]:
    """Undo what `retype` returned. Gives the notes that were put back, and why each other one was not."""
    reverted, problems = [], []
    book.screen.ready()
    with book.writing():
        for before, after in changed:
            try:
                reverted.append(history.revert(book, before, after))
            except Invalid as error:
                problems.append(str(error))
    return reverted, problems


def rename(book: Book, note: Note, name: str) -> tuple[Note, Written]:
    """Whatever its text is by now. Returns the note as it was just before, too."""
    with book.locked():
        note = next(iter(read_again(book, [note])), note)
        return note, edits.rename(book, note, name)


def code_changes(book: Book, note: Note) -> CodeChanges:
    tree = Tree(book.project.folders, book.actor.checkout)
    now = {
        anchor.spec: anchors.follow(tree, note.evidence, anchor, book.ledger.passages.get(anchor.mark))
        for anchor in note.evidence.anchors
    }
    return CodeChanges(
        tuple(each.diff for each in verify.anchor_states(book, note) if each.diff),
        tuple(filter(None, now.values())),
        tuple(spec for spec, place in now.items() if not place),
    )


def verify_as_shown(book: Book, note: Note, shown: CodeChanges) -> Written:
    """Only if the code is still what the person has looked at."""
    if code_changes(book, note) != shown:
        raise Invalid("The code has changed again since it was shown, so nothing was verified. Look again.")
    return verify.verify(book, note)


def read_again(book: Book, notes: Sequence[Note], *, trashed: bool = False) -> list[Note]:
    """The live ones, or the trashed ones, as they are now."""
    found = (book.owner_of(note).ledger.notes.get(note.id) for note in notes)
    kept = [note for note in found if note and (note.trashed is not None) == trashed]
    return kept if trashed else [checks.revision_here(book, note) for note in kept]
