"""Taking back an answer to a suggestion, or any other change that a person has just made to some notes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from carnet.errors import Invalid
from carnet.notebook import dismissals, trash
from carnet.notebook.book import Book
from carnet.notebook.intent import Intent
from carnet.notebook.write import revise
from carnet.notes.model import Note


@dataclass(frozen=True)
class Earlier:
    """How things stood before a change."""

    notes: tuple[Note, ...] = ()
    """As they were stored."""
    added: tuple[Note, ...] = ()
    """The notes that the change made."""
    dismissed: str = ""
    """The id of the suggestion that the change dismissed."""
    keeps_dismissals: bool = False
    """Whether the change left the notes' dismissals in force, so that undoing it must too."""
    after: tuple[Note, ...] = ()
    """The notes as the change left them, so that later changes can be told from it."""


def remember(book: Book, notes: Sequence[Note]) -> Earlier:
    """Call it just before changing the notes."""
    return Earlier(tuple(filter(None, (book.owner_of(n).ledger.notes.get(n.id) for n in notes))))


def completed(book: Book, earlier: Earlier) -> Earlier:
    """Call it just after changing the notes."""
    return replace(earlier, after=remember(book, (*earlier.notes, *earlier.added)).notes)


def undo(book: Book, earlier: Earlier) -> None:
    """All or nothing. It is refused if one of the notes has been given another text since."""
    book.require_person("undo a change")
    book = book.owner_of(earlier.notes[0]) if earlier.notes else book
    book.screen.ready()
    with dismissals.kept(book, earlier.notes if earlier.keeps_dismissals else ()):
        if earlier.dismissed:
            dismissals.take_back(book, earlier.dismissed)
        added = [own_changes_only(book, note) for note in earlier.added]
        now = [(own_changes_only(book, note), note) for note in earlier.notes]
        after = {note.id: note for note in earlier.after}
        for current in (*added, *(current for current, _ in now)):
            _require_same_text(book, current, after[current.id])
        trash.remove(book, added, why="undone")
        # Those in the trash come last, since a kept note may have taken one of their names.
        for current, before in sorted(now, key=lambda pair: pair[0].trashed is not None):
            _put_back(book, current, _with_later_marks(before, after[current.id], current))


def own_changes_only(book: Book, note: Note) -> Note:
    """The note as it is stored now. Raises `Invalid` if anyone but this person has given it a new text."""
    current = book.ledger.notes.get(note.id)
    if current is None:
        raise Invalid(f'"{note.name}" has been erased, so nothing was changed.')
    for number in range((note.latest or note.revision) + 1, current.revision + 1):
        later = book.ledger.notes.revision(note.id, number)
        if later and (later.session or later.author != book.actor.label):
            raise Invalid(f'{later.author} has changed "{note.name}" meanwhile, so nothing was changed.')
    return current


def _require_same_text(book: Book, current: Note, after: Note) -> None:
    """Texts are compared, since a later change that was itself undone leaves a higher revision."""
    if current.revision == after.revision:
        return
    if replace(book.content(current), name=after.name) != book.content(after):
        raise Invalid(f'You have changed "{current.name}" since, so nothing was changed.')


def _with_later_marks(before: Note, after: Note, current: Note) -> Note:
    """A pin or a lock that was set or taken off after the change is no part of it, and stays."""
    return replace(
        before,
        pinned=before.pinned if current.pinned == after.pinned else current.pinned,
        locked=before.locked if current.locked == after.locked else current.locked,
    )


def _put_back(book: Book, current: Note, before: Note) -> None:
    if current.trashed is not None and before.trashed is None:
        current = trash.restore(book, current)
    if current.revision != before.revision and current.trashed is None:
        content = book.content(before)
        if (namesake := book.ledger.notes.named(content.name)) and namesake.id != current.id:
            content = replace(content, name=current.name)
        intent = Intent(current, before.evidence, "undo", credit=before.author, replaces_latest=True)
        current = revise(book, content, replace(intent, alternates=before.alternates)).note
    if before.trashed is not None:
        trash.remove(book, [current], why="undone")
    # Its aliases, pin and dates too. With today's date it would lead every list.
    book.ledger.notes.put(replace(before, revision=current.revision, name=current.name, file=current.file))
