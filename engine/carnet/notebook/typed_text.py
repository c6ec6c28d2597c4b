"""Saving a note that a person has typed in an editor, while others may have changed the notebook."""

from __future__ import annotations

from difflib import unified_diff

from carnet.errors import CarnetError, Conflict, Refused
from carnet.gate import drafts
from carnet.notebook import edits, history, submit, trash, trays
from carnet.notebook.book import Book
from carnet.notebook.written import Written
from carnet.notes.model import Note
from carnet.notes.names import file_name
from carnet.notes.parse import parse


class EditConflict(CarnetError):
    """The person must decide before it is saved. To overrule, save it again as an edit of `theirs`."""

    def __init__(self, message: str, theirs: Note | None, diff: str = "") -> None:
        super().__init__(message)
        self.theirs = theirs
        """The note that saving would replace, which may be in the trash. None if it has been erased."""
        self.diff = diff


def save(book: Book, note: Note | None, text: str) -> Written:
    """Store an edit of the revision that `note` is, or else a new note, which never replaces another.

    A note that is in the trash is restored first.
    """
    try:
        if note is None:
            return submit.add(book, drafts.from_text(text, book.actor), base_revision=0)
        if note.trashed is None:
            return edits.save(book, note, text)
        return _restore_and_save(book.owner_of(note), note, text)
    except Conflict:
        raise (_changed(book.owner_of(note), note) if note else _name_taken(book, text)) from None


def keep_unsaved(book: Book, text: str, reason: str) -> bool:
    """Keep the text in the Refused tray. False if it is not kept, because it may hold a secret."""
    file = file_name(parse(text, "unsaved").content.name)
    return trays.keep_text(book, text, file, Refused(reason, "")) is not None


def _restore_and_save(book: Book, note: Note, text: str) -> Written:
    book.screen.ready()
    with book.writing():
        current = book.ledger.notes.get(note.id)
        if current and current.trashed is not None:
            note = trash.restore(book, current)
        return edits.save(book, note, text)


def _name_taken(book: Book, text: str) -> EditConflict:
    name = drafts.from_text(text, book.actor).content.name
    theirs = book.ledger.notes.named(name)
    before = edits.text_of(book, theirs).splitlines() if theirs else []
    diff = "\n".join(unified_diff(before, text.splitlines(), "theirs", "yours", lineterm=""))
    return EditConflict(f'There is a note named "{theirs.name if theirs else name}" already.', theirs, diff)


def _changed(book: Book, note: Note) -> EditConflict:
    theirs, meanwhile = book.ledger.notes.get(note.id), "while you were editing it"
    if theirs is None:
        return EditConflict(f'"{note.name}" was erased {meanwhile}.', None)
    if theirs.trashed is not None:
        return EditConflict(f'{theirs.trashed_by} moved "{note.name}" to the trash {meanwhile}.', theirs)
    base = note.revision if book.ledger.notes.revision(note.id, note.revision) else None
    message = f'"{note.name}" changed {meanwhile}: revision {theirs.revision}, by {theirs.author}.'
    return EditConflict(message, theirs, history.diff(book, theirs, base))
