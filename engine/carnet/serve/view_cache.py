"""A record of what each file of a view was made from, so that only the files that differ are written.

It is kept in a file beside the view. The first line holds everything, and each later line one write.
"""

from __future__ import annotations

import json
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from carnet.notebook.book import Book
from carnet.store import disk

_MOST_LINES = 50


@dataclass(frozen=True)
class ViewState:
    state: str = ""
    """Stands for the notes and the code that the view was made from."""
    folder: str = ""
    """The folder's own signature."""
    tags: dict[str, str] = field(default_factory=dict)
    """By file name, what stands for its text."""
    seen: dict[str, str] = field(default_factory=dict)
    """By file name, its signature as written."""


class ViewCache:
    """One view's record. Only the lines that are new since the last call are parsed."""

    def __init__(self, _: Book, view: Path) -> None:
        self.path = view.with_suffix(".json")
        self._data, self._lines, self._state = b"", 0, ViewState()

    def load(self) -> ViewState:
        """Empty if the file is missing or damaged."""
        try:
            data = self.path.read_bytes()
            if not data.startswith(self._data):
                self._data, self._lines, self._state = b"", 0, ViewState()
            *lines, unfinished = data[len(self._data) :].split(b"\n")
            if unfinished:
                raise ValueError
            state, folder, tags, seen = vars(self._state).values()
            if lines:
                tags, seen = dict(tags), dict(seen)
            for line in map(json.loads, lines):
                state, folder = line["state"], line["folder"]
                tags.update(line["tags"])
                seen.update(line["seen"])
            self._data, self._lines = data, self._lines + len(lines)
            self._state = ViewState(state, folder, tags, seen)
        except (OSError, ValueError, KeyError, TypeError):
            self._data, self._lines, self._state = b"", 0, ViewState()
        return self._state

    def save(self, new: ViewState, only: Collection[str] | None) -> None:
        """`only` names the files written, if nothing else has changed since `load`. Needs the lock."""
        if only is not None and 0 < self._lines < _MOST_LINES and self.path.exists():
            tags, seen = ({name: each[name] for name in only} for each in (new.tags, new.seen))
            line = _line(ViewState(new.state, new.folder, tags, seen))
            with self.path.open("ab") as file:
                file.write(line)
            self._data, self._lines = self._data + line, self._lines + 1
        else:
            line = _line(new)
            disk.stage(self.path.parent, line, durable=False).replace(self.path)
            self._data, self._lines = line, 1
        self._state = new


def _line(state: ViewState) -> bytes:
    return json.dumps(vars(state)).encode() + b"\n"
