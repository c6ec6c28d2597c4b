"""Work that is done once for a note, and not again each time another note changes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar, cast

from carnet.notes.model import Note

T = TypeVar("T")
_SPARE = 200


class Memo(Generic[T]):
    """It goes by identity: the ledger gives the very same object for as long as a note has not changed."""

    def __init__(self, work: Callable[[Note], T]) -> None:
        self._work = work
        self._results: dict[int, T] = {}
        self._notes: list[Note] = []  # While they are held, no other object can get their identities.

    def over(self, notes: Sequence[Note]) -> list[T]:
        """The result for each note."""
        found = list(map(self._results.get, map(id, notes)))
        for place in [place for place, result in enumerate(found) if result is None]:
            self._notes.append(note := notes[place])
            found[place] = self._results[id(note)] = self._work(note)
        results = cast("list[T]", found)
        if len(self._notes) > len(notes) + _SPARE:
            self._results, self._notes = dict(zip(map(id, notes), results, strict=True)), list(notes)
        return results
