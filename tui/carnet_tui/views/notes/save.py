"""Taking typed text through the gate. All of it runs in the worker's thread."""

from __future__ import annotations

from dataclasses import dataclass, replace
from difflib import unified_diff

from carnet.errors import Conflict, Refused
from carnet.gate import drafts
from carnet.notebook import edits, history, submit, trash, trays
from carnet.notebook.book import Book
from carnet.notebook.write import Written
from carnet.notes.model import Note
from carnet.notes.names import file_name
from carnet.notes.parse import parse
from carnet_tui.views.notes.changes import Done, revised


@dataclass(frozen=True)
class EditConflict:
    """Why a text cannot be saved without a decision."""

    said: str
    theirs: Note | None
    """The note that saving would replace; None if there is none any more."""
    diff: str = ""


def save(note: Note | None, text: str, book: Book) -> Done | EditConflict:
    """An edit of the revision that `note` is. A new note never takes another's place unasked."""
    try:
        if note is None:
            draft = replace(drafts.from_text(text, book.actor), base_revision=0)
            return revised(None, submit.submit(book, draft))
        if note.trashed is None:
            return revised(note, edits.save(book, note, text))
        return revised(None, _revive(book, note, text))
    except Conflict:
        return _conflict(book, note, text)


def set_aside(text: str, reason: str, book: Book) -> bool:
    """Keep it in the Refused tray. False if it may not be kept, since it holds a secret."""
    file = file_name(parse(text, "unsaved").content.name)
    return trays.keep_text(book, text, file, Refused(reason, "")) is not None


def _revive(book: Book, note: Note, text: str) -> Written:
    book = book.owner_of(note)
    book.screen.ready()
    with book.writing():
        current = book.ledger.notes.get(note.id)
        if current and current.trashed is not None:
            note = trash.restore(book, current)
        return edits.save(book, note, text)


def _conflict(book: Book, note: Note | None, text: str) -> EditConflict:
    if note is None:
        name = drafts.from_text(text, book.actor).content.name
        theirs = book.ledger.notes.named(name)
        before = edits.text_of(book, theirs).splitlines() if theirs else []
        diff = "\n".join(unified_diff(before, text.splitlines(), "theirs", "yours", lineterm=""))
        return EditConflict(
            f'There is a note named "{theirs.name if theirs else name}" already.', theirs, diff
        )
    book = book.owner_of(note)
    theirs = book.ledger.notes.get(note.id)
    if theirs is None:
        return EditConflict(f'"{note.name}" was erased while you were editing it.', None)
    if theirs.trashed is not None:
        return EditConflict(
            f'{theirs.trashed_by} moved "{note.name}" to the trash while you were editing it.', theirs
        )
    base = note.revision if book.ledger.notes.revision(note.id, note.revision) else None
    said = f'"{note.name}" changed while you were editing it: revision {theirs.revision}, by {theirs.author}.'
    return EditConflict(said, theirs, history.diff(book, theirs, base))
