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
    """The note that it leads to; None if there is no such note."""


class Graph:
    def __init__(self, notes: Sequence[Note]) -> None:
        self._notes = notes
        self._by_name = {name_key(note.name): note for note in notes}

    def resolve(self, target: str) -> Note | None:
        for key in (name_key(target), name_key(target).removesuffix(".md")):
            if found := self._by_name.get(key) or self._by_other_names.get(key):
                return found
        return None

    @cached_property
    def _by_other_names(self) -> dict[str, Note]:
        # Later entries win: an earlier name, then a file's stem; among equals, the oldest note.
        newest_first = sorted((n for n in self._notes if n.stem or n.aliases), key=lambda note: -note.created)
        by_key = {note.file[:-3].replace("--", "-"): note for note in self._notes if "--" in note.file}
        by_key |= {name_key(note.stem): note for note in newest_first if note.stem}
        return by_key | {name_key(alias): note for note in newest_first for alias in note.aliases}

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
