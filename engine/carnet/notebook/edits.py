"""Changing a note that is already there: its text, its name, its type, its pin."""

from __future__ import annotations

from dataclasses import replace

from carnet.errors import Invalid
from carnet.gate import drafts
from carnet.notebook import checks
from carnet.notebook.book import Book
from carnet.notebook.intent import Anchors, Intent
from carnet.notebook.submit import submit
from carnet.notebook.write import revise
from carnet.notebook.written import Written
from carnet.notes.model import TYPE_ALIASES, TYPES, Note, type_of
from carnet.notes.names import clean_name
from carnet.notes.parse import tidy
from carnet.notes.render import render


def text_of(book: Book, note: Note) -> str:
    """What an editor opens."""
    return render(book.content(checks.servable(book, note)))


def save(book: Book, note: Note, text: str) -> Written:
    """Store an edit of the revision that `note` is. A new `name` in the text renames it."""
    draft = drafts.from_text(text, book.actor)
    content = draft.content if draft.is_named else replace(draft.content, name=note.name)
    size = min(draft.size, drafts.weight(content))
    intent = Intent(note, Anchors.FOLLOW, "edit", note.revision)
    return submit(book.owner_of(note), replace(draft, content=content, size=size), intent)


def rename(book: Book, note: Note, name: str) -> Written:
    if not clean_name(name):
        raise Invalid("A note's name cannot be empty.")
    if book.project.settings.review:
        book.require_person("rename a note in review mode")
    content = tidy(replace(book.content(note), name=name))
    return revise(book, content, Intent(note, note.evidence, "rename", note.revision))


def retype(book: Book, note: Note, type_word: str) -> Written:
    """The text and the anchors stay. If a person does it, so does the author."""
    if type_word.strip().casefold() not in (*TYPES, *TYPE_ALIASES):
        raise Invalid(f"{type_word[:40]!r} is not a type. The types are: {', '.join(TYPES)}.")
    content = replace(book.content(checks.servable(book, note)), type_word=type_of(type_word))
    intent = Intent(note, note.evidence, "retype", note.revision)
    if book.actor.is_agent:
        return submit(book.owner_of(note), drafts.from_content(content, book.actor), intent)
    return revise(book, content, replace(intent, credit=note.author))


def pin(book: Book, note: Note, *, pinned: bool = True) -> None:
    """A pin is not a revision: it changes no text, and so never conflicts with an edit."""
    book.require_person("pin or unpin a note")
    book = book.owner_of(note)
    with book.writing():
        current = book.ledger.notes.get(note.id)
        if current and current.pinned != pinned:
            book.ledger.notes.put(replace(current, pinned=pinned))
            book.record("pinned" if pinned else "unpinned", book.actor, current)
