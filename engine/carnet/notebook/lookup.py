"""Finding and reading notes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from carnet.errors import Invalid, NotFound
from carnet.notebook import checks
from carnet.notebook.book import Book
from carnet.notebook.filters import Selector
from carnet.notes import query
from carnet.notes.graph import Link
from carnet.notes.model import FRESHNESS, TYPE_ALIASES, TYPES, CheckedNote, Content, Note
from carnet.notes.names import name_key


@dataclass(frozen=True)
class Page:
    """One note, whole."""

    note: CheckedNote
    content: Content
    links_out: tuple[Link, ...]
    links_in: tuple[str, ...]


@dataclass(frozen=True)
class Filter:
    """Which notes are wanted. Each field is a term of the filter language, and `where` is a text in it."""

    type: str | None = None
    agent: str | None = None
    freshness: str | None = None
    scope: str | None = None
    """A sub-repository, by its path in the project or its folder's name; `.` is the project's own."""
    where: str | None = None

    def __post_init__(self) -> None:
        if self.type is not None and self.type.strip().casefold() not in (*TYPES, *TYPE_ALIASES):
            raise Invalid(f"{self.type[:40]!r} is not a type. The types are: {', '.join(TYPES)}.")
        if self.freshness not in (None, *FRESHNESS):
            raise Invalid(f"A note is fresh, aging or stale, not {str(self.freshness)[:40]!r}.")

    def select(self, book: Book, among: Sequence[CheckedNote]) -> list[CheckedNote]:
        fields = {"type": self.type, "by": self.agent, "is": self.freshness, "scope": self.scope}
        terms = [query.Term(key, (value.strip(),)) for key, value in fields.items() if value is not None]
        terms += () if self.where is None else query.exact(self.where)
        return Selector(among, book.clock(), book).select(terms)


def notes(book: Book, wanted: Filter | None = None) -> list[CheckedNote]:
    """The live notes with their freshness: pinned, then the newest. To agents, stale ones are only names."""
    found = checks.checked_notes(book).notes
    if book.actor.is_agent:
        found = [checks.name_only(note) if note.freshness == "stale" else note for note in found]
    return sorted(wanted.select(book, found) if wanted else found, key=order)


def to_change(book: Book, where: str, *, trashed: bool = False) -> list[Note]:
    """The notes that a filter selects, as `named` would give them: without another notebook's global ones."""
    wanted = Filter(where=where)
    if trashed:
        return list(wanted.select(book, checks.trashed_notes(book)))
    stored = {note.id: note for note in book.notes()}
    return [checks.revision_here(book, stored[note.id]) for note in notes(book, wanted) if note.id in stored]


def order(note: CheckedNote) -> tuple[bool, bool]:
    """The sort key that puts pinned notes first, and those from unmerged work last."""
    return not note.pinned, note.unmerged


def names(book: Book, *, trashed: bool = False) -> list[str]:
    """The names of the notebook's own notes, or of those in its trash. No code is looked at."""
    return sorted(
        {note.name for note in (book.ledger.notes.trash() if trashed else book.ledger.notes.live())}
    )


def named(book: Book, name: str) -> Note:
    """The live note with exactly this name. Changes use this, so that they never hit a similar note."""
    if note := book.ledger.notes.named(name):
        return checks.revision_here(book, note)
    if _among(book.ledger.notes.trash(), name):
        raise NotFound("note", name, "It is in the trash; `carnet restore` brings it back.")
    if note := book.graph().resolve(name):
        if book.owner_of(note) is not book:
            raise NotFound(
                "note of this project named", name, "It is global: a person changes it with --global."
            )
        raise NotFound("note", name, similar=[note.name])
    raise _missing(book.notes(), name, "note", "`carnet search` finds notes by their words.")


def resolve(book: Book, name: str) -> Note:
    """The live note that a link with this text would lead to."""
    note = book.ledger.notes.named(name) or book.graph().resolve(name)
    return checks.revision_here(book, note) if note else named(book, name)


def in_trash(book: Book, name: str) -> Note:
    """The note of this name that was trashed last."""
    trash = book.ledger.notes.trash()
    if note := _among(trash, name):
        return note
    raise _missing(trash, name, "note in the trash named", "`carnet list --trash` shows what is there.")


def live_or_trashed(book: Book, name: str) -> Note:
    trash = [] if book.actor.is_agent else book.ledger.notes.trash()
    return book.ledger.notes.named(name) or _among(trash, name) or named(book, name)


def page(book: Book, note: Note) -> Page:
    """Raises `Withheld` for an agent if the note is stale."""
    note, graph = checks.servable(book, note), book.graph()
    links_in = tuple(source.name for source in graph.linking_to(note))
    return Page(note, replace(book.content(note), files=note.files), graph.links_out(note), links_in)


def _among(candidates: Sequence[Note], name: str) -> Note | None:
    key = name_key(name)
    return next((note for note in candidates if name_key(note.name) == key), None)


def _missing(candidates: Sequence[Note], name: str, what: str, advice: str) -> NotFound:
    from difflib import get_close_matches

    names = {name_key(note.name): note.name for note in candidates}
    key = name_key(name[:200])
    close = [each for each in names if key in each][:3] or get_close_matches(key, names, n=3, cutoff=0.7)
    return NotFound(what, name, "" if close else advice, [names[each] for each in close])
