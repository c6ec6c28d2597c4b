"""Which live notes contradict each other. `similarity/contradiction.py` decides for two notes.

Each note is compared once, with the few that open most like it. The results are kept under `checks/`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from carnet.errors import NotFound
from carnet.notebook import duplicates
from carnet.notebook.book import Book
from carnet.notebook.dismissals import suggestion_id
from carnet.notebook.mention_cache import CacheFile
from carnet.notes.model import Note

_RULES = 1
"""Raise it when the rules change, so that the notes are compared again."""
_FEW = 8
"""So many new notes are compared at once, even where nothing may wait."""
_CANDIDATES = 5
# With more, the notes are a list made from one pattern, such as a line for each port that is open.
_MOST_OTHER_VALUES = 2


class Conflict(NamedTuple):
    notes: tuple[Note, Note]
    """The older first."""
    reason: str
    passages: tuple[str, str]
    """The sentence of each note's body. Empty if it is the description that says it."""


class _Found(NamedTuple):
    """A conflict as it is stored, with each note's `change_id`."""

    older: str
    newer: str
    overlap: float
    reason: str
    passages: tuple[str, str]
    is_of_values: bool


def conflicts(book: Book, *, waits: bool = True) -> list[Conflict]:
    """The clearest first, dismissed or not.

    Unless it `waits`, a large number of new notes is left for a later call.
    """
    return book.cache(_Conflicts).current(book, waits)


def disputes(book: Book) -> dict[str, list[Note]]:
    """By a note's id, the notes that contradict it, unless a person has said that both are right."""
    found: dict[str, list[Note]] = {}
    if every := conflicts(book, waits=book.may_look_for_gone):
        dismissed = book.ledger.dismissals.every()
        for one, other in (each.notes for each in every):
            if not dismissed or suggestion_id("conflict", (one, other)) not in dismissed:
                found.setdefault(one.id, []).append(other)
                found.setdefault(other.id, []).append(one)
    return found


class _Conflicts:
    def __init__(self, book: Book) -> None:
        self._file = CacheFile(book, "conflicts", _RULES)
        self._compared: set[str] = set()
        self._found: dict[tuple[str, str], _Found] = {}
        self._generation = ""
        self._current: list[Conflict] = []

    def current(self, book: Book, waits: bool) -> list[Conflict]:
        snapshot = book.snapshot()
        if snapshot.generation == self._generation and not book.ledger.in_transaction:
            return self._current
        live = {note.change_id: note for note in snapshot.own}
        stored, is_first_look = self._file.load(), not self._generation
        saved = set(stored.get("compared", ()))
        self._compared = (self._compared | saved) & live.keys()
        self._found |= {(each[0], each[1]): _Found(*each) for each in stored.get("found", ())}
        self._found = {pair: each for pair, each in self._found.items() if all(map(live.get, pair))}
        new = [note for key, note in live.items() if key not in self._compared]
        if len(new) <= _FEW or waits:
            # Another process may add or change a note while they are compared.
            found = (each for each in _compare(book, new) if each.older in live and each.newer in live)
            self._found |= {(each.older, each.newer): each for each in found}
            self._compared, self._generation = set(live), snapshot.generation
            # A process that stays saves less often, but leaves others no more than they will compare.
            if len(self._compared - saved) > (0 if is_first_look else _FEW // 2):
                data = {"compared": list(live), "found": list(self._found.values())}
                self._file.save(book, data, snapshot.generation)
        self._current = _in_order(list(self._found.values()), live)
        return self._current


def _in_order(found: Sequence[_Found], live: dict[str, Note]) -> list[Conflict]:
    values = Counter(key for each in found if each.is_of_values for key in (each.older, each.newer))
    return [
        Conflict((live[each.older], live[each.newer]), each.reason, (each.passages[0], each.passages[1]))
        for each in sorted(
            found, key=lambda each: (-each.overlap, live[each.older].name, live[each.newer].name)
        )
        if not each.is_of_values or max(values[each.older], values[each.newer]) <= _MOST_OTHER_VALUES
    ]


def _compare(book: Book, new: Sequence[Note]) -> Iterator[_Found]:
    if not (pairs := duplicates.candidate_pairs(book, new, _CANDIDATES)):
        return
    from carnet.similarity import contradiction
    from carnet.similarity.series import series_of

    @cache
    def statements(note: Note) -> contradiction.Statements:
        return contradiction.statements(book.content(note))

    for older, newer in pairs:
        if _are_about_other_files(older, newer):
            continue
        with suppress(NotFound):
            if not (found := contradiction.between(statements(older), statements(newer))):
                continue
            # Each entry of a log has its own figures.
            if not (
                found.is_of_values and (series := series_of(older.name)) and series == series_of(newer.name)
            ):
                yield _Found(older.change_id, newer.change_id, *found)


def _are_about_other_files(one: Note, other: Note) -> bool:
    ours, theirs = ({spec.partition(":")[0] for spec in note.files} for note in (one, other))
    return bool(ours and theirs) and ours.isdisjoint(theirs)
