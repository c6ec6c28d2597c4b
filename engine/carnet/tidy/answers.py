"""Carrying out a person's answer to a suggestion."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from carnet.errors import Invalid
from carnet.notebook import checks, dismissals, merge, shown_notes, trash, verify
from carnet.notebook.book import Book
from carnet.notebook.intent import Anchors, Intent
from carnet.notebook.write import revise
from carnet.notes.model import Content, Note
from carnet.tidy import broken_links, secrets, stale, undo
from carnet.tidy.model import Answer, Suggestion
from carnet.tidy.undo import Earlier


@dataclass(frozen=True)
class Settled:
    said: str
    earlier: Earlier
    """What `undo.undo` needs to take it back."""


def settle(book: Book, suggestion: Suggestion, answer: Answer, keep: Note | None = None) -> Settled:
    """For the answers that need no typing. `keep` is the note that stays, by default the newest.

    It is refused if somebody else has changed one of the notes since the suggestion was made.
    """
    book.require_person("settle a suggestion")
    if answer not in suggestion.answers or answer in ("edit", "write"):
        raise Invalid(f'"{answer}" does not settle this suggestion.')
    book.screen.ready()
    checks.checked_notes(book)  # The slow part, done before others have to wait for the lock.
    with book.locked():
        stored = [undo.own_changes_only(book, note) for note in suggestion.notes]
        if suggestion.kind == "secret":
            return _settle_secret(book, suggestion, answer, stored[0])
        if answer == "dismiss":
            dismissals.dismiss(book, suggestion.id, stored)
            return Settled(f"Dismissed: {_named(stored)}.", Earlier(dismissed=suggestion.id))
        notes = [checks.revision_here(book, note) for note in stored if note.trashed is None]
        if answer == "put back":
            said = _put_back(book, stored[0], suggestion)
        elif not notes:
            raise Invalid(f"{_named(stored)} went to the trash meanwhile, so nothing was changed.")
        elif answer in ("keep", "merge"):
            said = _make_one(book, notes, keep or notes[-1], answer)
        elif answer == "trash":
            said = f"Moved {_named(trash.remove(book, notes, why=suggestion.reason))} to the trash."
        elif answer == "confirm":
            said = _confirm(book, notes[0])
        else:
            said = _correct(book, notes, suggestion, answer)
        earlier = Earlier(tuple(stored), keeps_dismissals=answer in ("new path", "point", "unlink"))
        return Settled(said, undo.completed(book, earlier))


def _settle_secret(book: Book, suggestion: Suggestion, answer: Answer, stored: Note) -> Settled:
    """The stored note's name may hold the value, so the suggestion's name for it is used."""
    name = _named(suggestion.notes)
    if answer == "dismiss":
        dismissals.dismiss(book, suggestion.id, [stored])
        return Settled(f"Not a secret: {name}. It can be shared.", Earlier(dismissed=suggestion.id))
    if stored.trashed is not None:
        raise Invalid(f"{name} went to the trash meanwhile, so nothing was changed.")
    if answer == "cut":
        secrets.cut(book, stored)
        said = f"Cut the value out of {name}. Its history still has it."
    else:
        trash.remove(book, [stored], why=suggestion.reason)
        said = f"Moved {name} to the trash."
    return Settled(said, undo.completed(book, Earlier((stored,))))


def _put_back(book: Book, note: Note, suggestion: Suggestion) -> str:
    with book.writing():
        if note.trashed is not None:
            note = trash.restore(book, note)
        if before := suggestion.before:
            intent = Intent(note, before.evidence, "rollback", credit=before.author, replaces_latest=True)
            revise(book, replace(before.content, name=note.name), intent)
    return f'Put "{note.name}" back as it was.'


def _make_one(book: Book, notes: Sequence[Note], keep: Note, answer: Answer) -> str:
    keep = next((note for note in notes if note.id == keep.id), keep)
    others = [note for note in notes if note.id != keep.id]
    if answer == "merge":
        merge.merge(book, keep, others)
        return f'Merged {_named(others)} into "{keep.name}".'
    merge.keep_one(book, keep, others)
    return f'Kept "{keep.name}", and moved {_named(others)} to the trash.'


def _confirm(book: Book, note: Note) -> str:
    """The note holds as it is. An anchor whose code can no longer be found is dropped."""
    changes = shown_notes.code_changes(book, note)
    if not changes.gone:
        verify.verify(book, note)
        return f'Confirmed "{note.name}".'
    content = replace(book.content(note), files=changes.places)
    revise(book, content, Intent(note, Anchors.VERIFY, "verify", note.revision, credit=note.author))
    return f'Confirmed "{note.name}". It is no longer anchored to {", ".join(changes.gone)}, which is gone.'


def _correct(book: Book, notes: Sequence[Note], suggestion: Suggestion, answer: Answer) -> str:
    """Correct a path or a link. That verifies nothing, so the notes keep their evidence and their dates."""
    to = suggestion.likeliest if answer == "point" else None

    def corrected(note: Note) -> Content:
        content = book.content(note)
        if answer == "new path":
            return stale.with_new_paths(content, checks.check_note(book, note))
        resolve = partial(book.graph().resolve, source=note)
        return replace(content, body=broken_links.relinked(content.body, suggestion.target, to, resolve))

    contents = [corrected(note) for note in notes]
    with dismissals.kept(book, notes):
        for note, content in zip(notes, contents, strict=True):
            intent = Intent(note, note.evidence, "edit", note.revision, credit=note.author)
            written = revise(book, content, intent).note
            if not written.latest:
                book.ledger.notes.put(replace(written, updated=note.updated, imported=note.imported))
    if answer == "new path":
        return f"{_named(notes)} now names the new path."
    return f'The link now leads to "{to.name}".' if to else f'Unlinked "{suggestion.target}".'


def _named(notes: Sequence[Note]) -> str:
    return " and ".join(f'"{note.name}"' for note in notes) if len(notes) <= 2 else f"{len(notes)} notes"
