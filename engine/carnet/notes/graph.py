"""Which note each link leads to."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from carnet.notes.model import Note
from carnet.notes.names import name_key


@dataclass(frozen=True)
class Link:
    target: str
    name: str | None
    """The note that it leads to; None if it dangles."""


class Graph:
    def __init__(self, notes: Sequence[Note]) -> None:
        self._notes = notes
        # Later entries win: a name, then an earlier name, then a file's stem; among equals, the oldest note.
        newest_first = sorted(notes, key=lambda note: -note.created)
        self._by_key = {note.file.removesuffix(".md").replace("--", "-"): note for note in notes}
        self._by_key |= {name_key(note.stem): note for note in newest_first if note.stem}
        self._by_key |= {name_key(alias): note for note in newest_first for alias in note.aliases}
        self._by_key |= {name_key(note.name): note for note in notes}

    def resolve(self, target: str) -> Note | None:
        return self._by_key.get(name_key(target)) or self._by_key.get(name_key(target).removesuffix(".md"))

    def links_out(self, note: Note) -> tuple[Link, ...]:
        return tuple(Link(t, found.name if (found := self.resolve(t)) else None) for t in note.links)

    def linking_to(self, note: Note) -> tuple[Note, ...]:
        return tuple(self._incoming.get(note.id, {}).values())

    @cached_property
    def _incoming(self) -> dict[str, dict[str, Note]]:
        incoming: dict[str, dict[str, Note]] = defaultdict(dict)
        for source in self._notes:
            for target in source.links:
                if (found := self.resolve(target)) and found.id != source.id:
                    incoming[found.id][source.id] = source
        return incoming
