"""Which note each link leads to."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from carnet.notes.links import is_file_path
from carnet.notes.model import Note
from carnet.notes.names import name_key
from carnet.notes.source_paths import SourcePaths


@dataclass(frozen=True)
class Link:
    target: str
    name: str | None
    """The note that it leads to; None if there is no such note."""


class Graph:
    def __init__(self, notes: Sequence[Note], trashed_paths: Sequence[str] = ()) -> None:
        self._trashed_paths = trashed_paths
        self._notes = notes
        self._by_name = {name_key(note.name): note for note in notes}

    def resolve(self, target: str, source: Note | None = None) -> Note | None:
        """The note that a link in `source` leads to. An imported note means its own folder's files first."""
        for origin in source.paths if source else ():
            if path := self._paths.seen_from(origin, target):
                if found := self._paths.note_at(path):
                    return found
                # Its note is in the trash. One that was written here may take its place, but no other file.
                found = self._named(target)
                return found if found and not found.paths else None
            if "/" in target and (
                found := self._by_permalink.get((origin.partition("/")[0], name_key(target)))
            ):
                return found
        return self._named(target)

    def _named(self, target: str) -> Note | None:
        for key in (name_key(target), name_key(target).removesuffix(".md")):
            if found := self._by_name.get(key) or self._by_other_names.get(key):
                return found
        return self._paths.anywhere(target) if "/" in target else None

    def follow(self, note: Note) -> Iterator[tuple[str, Note | None]]:
        """Each link's target, and the note that it leads to. Links to other files than notes are left out."""
        for target in note.links:
            found = self.resolve(target, note)
            if (
                found
                or not is_file_path(target)
                or any(self._paths.is_among_notes(origin, target) for origin in note.paths)
            ):
                yield target, found

    @cached_property
    def _paths(self) -> SourcePaths:
        return SourcePaths(self._notes, self._trashed_paths)

    @cached_property
    def _by_permalink(self) -> dict[tuple[str, str], Note]:
        """By imported folder and alias, since two projects may have the same permalinks."""
        return {
            (path.partition("/")[0], name_key(alias)): note
            for note in sorted(self._notes, key=lambda note: -note.created)
            for alias in note.aliases
            if "/" in alias
            for path in note.paths
        }

    @cached_property
    def _by_other_names(self) -> dict[str, Note]:
        # Later entries win: an earlier name, then a file's stem; among equals, the oldest note.
        newest_first = sorted((n for n in self._notes if n.stem or n.aliases), key=lambda note: -note.created)
        by_key = {note.file[:-3].replace("--", "-"): note for note in self._notes if "--" in note.file}
        by_key |= {name_key(note.stem): note for note in newest_first if note.stem}
        return by_key | {name_key(alias): note for note in newest_first for alias in note.aliases}

    def links_out(self, note: Note) -> tuple[Link, ...]:
        return tuple(Link(target, found.name if found else None) for target, found in self.follow(note))

    def linking_to(self, note: Note) -> tuple[Note, ...]:
        return tuple(self._incoming.get(note.id, {}).values())

    @cached_property
    def _incoming(self) -> dict[str, dict[str, Note]]:
        incoming: dict[str, dict[str, Note]] = defaultdict(dict)
        for source in self._notes:
            for _, found in self.follow(source):
                if found and found.id != source.id:
                    incoming[found.id][source.id] = source
        return incoming
