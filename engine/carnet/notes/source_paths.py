"""Finding an imported note by the path that its file had.

A source path is a short id of the imported folder, then the file's path in that folder without its suffix:
`3fa9c1/web/guide`. The id keeps the files of two imported folders apart.
"""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from carnet.notes.model import Note
from carnet.notes.names import name_key

_Parts = tuple[str, ...]


class SourcePaths:
    def __init__(self, notes: Sequence[Note], trashed: Sequence[str]) -> None:
        self._notes: dict[str, Note] = {}
        self._by_parts: dict[_Parts, str] = {}
        self._by_stem: dict[str, list[_Parts]] = defaultdict(list)
        # A note's own path comes before one that another took over in a merge; then the oldest note.
        owned = [(n, note.created, note.id, note) for note in notes for n in range(len(note.paths))]
        for n, _, _, note in sorted(owned, key=lambda each: each[:3]):
            self._notes.setdefault(note.paths[n], note)
        for path in (*self._notes, *trashed):
            parts = _parts(path)
            self._by_parts.setdefault(parts, path)
            self._by_stem[parts[-1]].append(parts)
        self._folders = {parts[:-1] for parts in self._by_parts}

    def note_at(self, path: str) -> Note | None:
        """None if the note is in the trash."""
        return self._notes.get(path)

    def seen_from(self, origin: str, target: str) -> str | None:
        """The path in the same imported folder that a link in the file at `origin` means."""
        for path in _meanings(posixpath.dirname(origin), target):
            if found := (path if path in self._notes else self._by_parts.get(_parts(path))):
                return found
        here = _parts(origin)
        fitting = [parts for parts in self._ending_with(target) if parts[0] == here[0]]
        nearest = min(fitting, key=lambda parts: (-_shared(parts, here), len(parts), parts), default=None)
        return self._by_parts[nearest] if nearest else None

    def anywhere(self, target: str) -> Note | None:
        """The note of any imported folder whose path ends with the target."""
        paths = (self._by_parts[parts] for parts in sorted(self._ending_with(target), key=len))
        return next(filter(None, map(self.note_at, paths)), None)

    def is_among_notes(self, origin: str, target: str) -> bool:
        """Whether a relative link points into a folder that notes came from."""
        paths = _meanings(posixpath.dirname(origin), target)
        return any(_parts(path)[:-1] in self._folders for path in paths)

    def _ending_with(self, target: str) -> list[_Parts]:
        end = _parts(_without_suffix(target))
        return [parts for parts in self._by_stem.get(end[-1], ()) if parts[1:][-len(end) :] == end]


@lru_cache(maxsize=8_192)
def _meanings(folder: str, target: str) -> tuple[str, ...]:
    """The source paths that a link in this folder may stand for, the likeliest first."""
    top, _, below = folder.partition("/")
    target = _without_suffix(target)
    if target.startswith("../"):
        starts = [below]
    elif "/" in target and not target.startswith("./"):
        starts = ["", below]  # Obsidian writes such a path from the top of the vault.
    else:
        starts = [below, ""]
    paths = (posixpath.normpath(posixpath.join(start, target.lstrip("/"))) for start in starts)
    return tuple(f"{top}/{path}" for path in paths if not path.startswith("../"))


@lru_cache(maxsize=8_192)
def _parts(path: str) -> _Parts:
    return tuple(map(name_key, path.split("/")))


def _without_suffix(target: str) -> str:
    return target[:-3] if target.lower().endswith(".md") else target


def _shared(one: _Parts, other: _Parts) -> int:
    """How many folders two paths have in common, from the top."""
    return len(posixpath.commonprefix([one[:-1], other[:-1]]))
