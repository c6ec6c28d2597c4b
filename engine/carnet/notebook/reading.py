"""Finding and reading notes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from carnet.errors import Invalid, NotFound
from carnet.notebook.book import Book
from carnet.notes.graph import Link
from carnet.notes.model import TYPE_ALIASES, TYPES, Content, Note, type_of
from carnet.notes.names import name_key


@dataclass(frozen=True)
class Page:
    """One note, whole."""

    note: Note
    content: Content
    links_out: tuple[Link, ...]
    links_in: tuple[str, ...]


@dataclass(frozen=True)
class Filter:
    type: str | None = None
    agent: str | None = None

    def __post_init__(self) -> None:
        if self.type is not None and self.type.strip().casefold() not in (*TYPES, *TYPE_ALIASES):
            raise Invalid(f"{self.type[:40]!r} is not a type. The types are: {', '.join(TYPES)}.")

    def admits(self, note: Note) -> bool:
        return (self.type is None or note.type == type_of(self.type)) and (
            self.agent is None or note.author.casefold() == self.agent.casefold()
        )


def notes(book: Book, wanted: Filter | None = None) -> list[Note]:
    """The live notes, pinned ones first and then the newest."""
    found = [note for note in book.notes() if wanted is None or wanted.admits(note)]
    return sorted(found, key=lambda note: not note.pinned)


def named(book: Book, name: str) -> Note:
    """The live note with just this name: what a change is aimed at."""
    if note := book.ledger.notes.named(name):
        return note
    if _among(book.ledger.notes.trash(), name):
        raise NotFound("note", name, "It is in the trash; `carnet restore` brings it back.")
    if note := book.graph().resolve(name):
        raise NotFound("note", name, similar=[note.name])
    raise _missing(book.notes(), name, "note", "`carnet search` finds notes by their words.")


def resolve(book: Book, name: str) -> Note:
    """The live note that a link with this text would lead to."""
    return book.ledger.notes.named(name) or book.graph().resolve(name) or named(book, name)


def in_trash(book: Book, name: str) -> Note:
    """The note of this name that was trashed last."""
    trash = book.ledger.notes.trash()
    if note := _among(trash, name):
        return note
    raise _missing(trash, name, "note in the trash named", "`carnet list --trash` shows what is there.")


def live_or_trashed(book: Book, name: str) -> Note:
    return book.ledger.notes.named(name) or _among(book.ledger.notes.trash(), name) or named(book, name)


def page(book: Book, note: Note) -> Page:
    graph = book.graph()
    links_in = tuple(source.name for source in graph.linking_to(note))
    return Page(note, book.content(note), graph.links_out(note), links_in)


def _among(candidates: Sequence[Note], name: str) -> Note | None:
    key = name_key(name)
    return next((note for note in candidates if name_key(note.name) == key), None)


def _missing(candidates: Sequence[Note], name: str, what: str, advice: str) -> NotFound:
    from difflib import get_close_matches

    names = {name_key(note.name): note.name for note in candidates}
    key = name_key(name[:200])
    close = [each for each in names if key in each][:3] or get_close_matches(key, names, n=3, cutoff=0.7)
    return NotFound(what, name, "" if close else advice, [names[each] for each in close])
