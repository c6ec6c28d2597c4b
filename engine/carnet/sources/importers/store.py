"""A store: one place that notes can be imported from, whichever tool wrote it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from carnet.gate.drafts import NOTE_SUFFIXES


@dataclass(frozen=True)
class Kind:
    """What the stores of one tool have in common."""

    label: str
    author: str = ""
    """Whom its notes are by. If empty, they are by the person who imports them."""


KINDS = {
    "claude": Kind("Claude Code", "claude"),
    "folder": Kind("Folder"),
}


@dataclass(frozen=True)
class Store:
    path: Path
    importable: bool = True
    reason: str = ""
    """Why it counts as this project's, or why it does not."""
    notes: int = 0
    kind: str = "claude"
    """A key of `KINDS`."""

    @property
    def label(self) -> str:
        return KINDS[self.kind].label

    @property
    def author(self) -> str:
        return KINDS[self.kind].author

    def files(self) -> list[Path]:
        """The files that may hold notes. None of them is opened. Raises `OSError`."""
        return list(_note_files(self.path))


def _note_files(folder: Path) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        raise error

    for parent, folders, files in os.walk(folder, onerror=unreadable):
        folders[:] = sorted(f for f in folders if f[0] != "." and f != "node_modules")
        for name in sorted(files):
            if name.lower().endswith(NOTE_SUFFIXES) and name[0] != ".":
                yield Path(parent, name)
