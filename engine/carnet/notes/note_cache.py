"""A cache of what is worked out from each note, so that a change to one note does not redo it for all."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from itertools import compress, count
from operator import attrgetter, not_
from typing import Generic, TypeVar, cast

from carnet.notes.model import Note

N = TypeVar("N", bound=Note)
T = TypeVar("T")
_SPARE = 200
"""How many results for notes that have changed may pile up before they are dropped."""


class NoteCache(Generic[N, T]):
    """A result is used again for a note with the same `change_id`, and the same values in `fields`."""

    def __init__(self, work: Callable[[N], T], *fields: str) -> None:
        self._work = work
        self._key = attrgetter("change_id", *fields)
        self._results: dict[Hashable, T] = {}

    def over(self, notes: Sequence[N]) -> list[T]:
        """The result for each note."""
        keys, results = list(map(self._key, notes)), self._results
        found = cast("list[T]", list(map(results.get, keys)))
        for at in list(compress(count(), map(not_, found))):  # No Python code runs for a known note.
            found[at] = results[keys[at]] = self._work(notes[at])
        if len(results) > len(notes) + _SPARE:
            self._results = dict(zip(keys, found, strict=True))
        return found
