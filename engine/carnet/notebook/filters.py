"""Which notes the terms of a filter select. `notes/query.py` reads them from what was typed."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from posixpath import basename, normpath
from unicodedata import normalize

from carnet.errors import Invalid, NotFound
from carnet.notebook.book import Book
from carnet.notes import authors, globs
from carnet.notes.model import TYPE_ALIASES, TYPES, CheckedNote, Content, Note, type_of
from carnet.notes.names import name_key
from carnet.notes.note_cache import NoteCache
from carnet.notes.query import Term

Test = Callable[[CheckedNote], bool]

MOST_TRASHED_UNASKED = 20
"""A front end asks before it trashes a larger selection."""

_STATES: dict[str, Test] = {
    "fresh": lambda note: note.freshness == "fresh",
    "aging": lambda note: note.freshness == "aging",
    "stale": lambda note: note.freshness == "stale",
    "unchecked": lambda note: note.freshness == "fresh" and not note.evidence.anchors,
    "gone": lambda note: bool(note.gone),
    "disputed": lambda note: bool(note.disputed_by),
    "pinned": lambda note: note.pinned,
    "locked": lambda note: note.locked,
    "global": lambda note: note.is_global,
}
STATES = (*_STATES, "new", "unused")
_AGE = re.compile(r"(\d{1,6})([mhdwy]?)")
_SECONDS = {"m": 60, "h": 3_600, "d": 86_400, "": 86_400, "w": 7 * 86_400, "y": 365 * 86_400}
_AGES = ("30m", "12h", "30d", "2w", "1y")
_PLACE_IN_FILE = re.compile(r"::.*|[:#]L?\d[\dL:-]*$")
_MOST_NAMED = 12


def needs_book(term: Term) -> bool:
    """Whether it asks about a note's text or use, which the note's own fields do not tell."""
    values = [value.casefold() for value in term.values]
    if term.key == "type":
        return not all(map(_is_type, values))
    if term.key == "is":
        return any("unused".startswith(value) for value in values)
    return term.key in ("text", "tag", "file")


@dataclass(frozen=True)
class _Written:
    content: Content

    @cached_property
    def text(self) -> str:
        from carnet.notes import properties

        said = [each.value if each.is_label else str(each) for each in properties.of(self.content)]
        parts = self.content.name, self.content.description, self.content.body, *said
        return "\n".join(_folded(part) for part in parts)

    @cached_property
    def tags(self) -> tuple[str, ...]:
        from carnet.notes import tags

        return tags.of(self.content)

    @cached_property
    def mentioned(self) -> list[str]:
        from carnet.notes import mentions

        return [path.text for path in mentions.find(self.content).paths]


class Selector:
    """Applies terms to these notes. It may have no `book` if no term `needs_book`.

    `new` is given only for a search box, and holds the ids for `is:new`. There a value may be cut short,
    and one that fits no note is an error.
    """

    def __init__(
        self,
        notes: Sequence[CheckedNote],
        now: float,
        book: Book | None = None,
        new: Collection[str] | None = None,
    ) -> None:
        self._notes, self._now, self._book, self._new = notes, now, book, new

    def select(self, terms: Iterable[Term]) -> list[CheckedNote]:
        """The notes that meet all the terms, in their order. Raises `Invalid` for a bad value."""
        found = list(self._notes)
        for term in terms:
            tests = [self._test(term, each) for typed in term.values for each in self._meant(term.key, typed)]
            found = [note for note in found if any(test(note) for test in tests) != term.negated]
        return found

    def values(self, key: str) -> Sequence[str]:
        """The values to suggest for a filter."""
        match key:
            case "is":
                return STATES
            case "older" | "newer":
                return _AGES
            case "name":
                return ("*part*", "start*", '"The whole name"')
            case "file":
                return ("src/db.py", "src/", "*.sql")
            case "type":
                return [*TYPES, *(word for word in self._known(key) if not _is_type(word))]
        return self._known(key)

    def _known(self, key: str) -> list[str]:
        if key == "type" and self._book is None:
            return []
        return sorted({value for note in self._notes for value in self._values_of(key, note) if value})

    def _values_of(self, key: str, note: CheckedNote) -> Sequence[str]:
        match key:
            case "name":
                return [note.name]
            case "by":
                return authors.names_in(note.author)
            case "branch":
                return [note.evidence.branch]
            case "scope":
                return [note.evidence.scope or "."]
            case "type":
                return [self._written[note.id].content.type_word.casefold()]
        return self._written[note.id].tags

    def _meant(self, key: str, typed: str) -> Sequence[str]:
        """In a search box, the values that begin with what was typed, unless one is just that."""
        if self._new is None or key in ("text", "file", "older", "newer") or _is_glob(typed):
            return [typed]
        offered = self._known(key) if key == "name" else self.values(key)
        others = {"type": list(TYPE_ALIASES), "scope": list(map(basename, offered))}.get(key, [])
        fold = name_key if key == "name" else _folded
        start = fold(typed.rstrip("/") or typed)
        begun = [each for each in (*offered, *others) if fold(each).startswith(start)]
        if not begun:
            raise self._unknown(key, typed)
        return [each for each in begun if fold(each) == start] or begun

    def _test(self, term: Term, typed: str) -> Test:
        key, value = term.key, typed.casefold()
        match key:
            case "text":
                wanted = _folded(typed)
                return lambda note: wanted in self._written[note.id].text
            case "is":
                return self._state(value)
            case "older" | "newer":
                if not (age := _AGE.fullmatch(value)):
                    raise self._unknown(key, typed)
                edge = self._now - int(age[1]) * _SECONDS[age[2]]
                return lambda note: (note.updated <= edge) == (key == "older")
            case "file":
                return lambda note: any(_covers(value, path) for path in self._paths(note))
            case "type" if _is_type(value):
                return lambda note: note.type == type_of(value)
            case "type" if term.negated and not any(_fits(value, each) for each in self._known(key)):
                raise self._unknown(key, typed)  # A slip of the finger would select every note.
            case "name":
                return lambda note: _fits(value, note.name, name_key)
            case "scope":
                folder = normpath(value)
                return lambda note: any(
                    _fits(folder, each) or _fits(folder, basename(each))
                    for each in self._values_of(key, note)
                )
        return lambda note: any(_fits(value, each) for each in self._values_of(key, note) if each)

    def _state(self, value: str) -> Test:
        new = self._new
        if value == "unused":
            used = self._opened.usage.by_note()
            return lambda note: note.id not in used
        if value == "new":
            if new is None:
                raise Invalid("is:new is for the TUI, which knows what you have looked at. Try newer:1d.")
            return lambda note: note.id in new
        if value not in _STATES:
            raise self._unknown("is", value)
        return _STATES[value]

    def _unknown(self, key: str, typed: str) -> Invalid:
        what = {"type": "a type", "is": "a state", "older": "an age", "newer": "an age"}.get(key)
        problem = f"{key}:{typed[:40]} " + (f"is not {what}." if what else "fits no note here.")
        offered = [f"name:*{typed[:40]}*"] if key == "name" else self.values(key)[:_MOST_NAMED]
        if not offered:
            return Invalid(problem)
        *first, last = offered
        return Invalid(f"{problem} Try {', '.join(first)} or {last}." if first else f"{problem} Try {last}.")

    def _paths(self, note: CheckedNote) -> list[str]:
        return [
            *(anchor.path for anchor in note.evidence.anchors),
            *(_PLACE_IN_FILE.sub("", spec) for spec in note.files),
            *self._written[note.id].mentioned,
        ]

    @property
    def _opened(self) -> Book:
        assert self._book is not None
        return self._book

    @cached_property
    def _written(self) -> dict[str, _Written]:
        book = self._opened
        found = zip(self._notes, book.cache(_texts).over(self._notes), strict=True)
        # An agent must not learn what a stale note says by trying words on it.
        return {
            note.id: _name_only(note) if book.actor.is_agent and note.freshness == "stale" else written
            for note, written in found
        }


def _texts(book: Book) -> NoteCache[Note, _Written]:
    def read(note: Note) -> _Written:
        try:
            return _Written(book.content(note))
        except NotFound:
            return _name_only(note)

    return NoteCache(read, "id", "revision")


def _name_only(note: Note) -> _Written:
    return _Written(Content(note.name, "", type_word=note.type))


def _folded(text: str) -> str:
    return " ".join(normalize("NFC", text).casefold().split())


def _is_type(word: str) -> bool:
    return word in TYPES or word in TYPE_ALIASES


def _is_glob(value: str) -> bool:
    return "*" in value or "?" in value


def _fits(wanted: str, value: str, fold: Callable[[str], str] = _folded) -> bool:
    """The whole value, whatever its case. Only `*` and `?` are special, since names may hold brackets."""
    wanted, value = fold(wanted), fold(value)
    return fnmatchcase(value, wanted.replace("[", "[[]")) if _is_glob(wanted) else wanted == value


def _covers(glob: str, path: str) -> bool:
    return glob in ("*", "**", ".") or globs.matches(glob, path.casefold())
