"""A store: one place that notes can be imported from, whichever tool wrote it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from carnet.notes.model import Content

CURSOR_RULE = ".mdc"
_SUFFIXES = (".md", ".markdown", CURSOR_RULE)
_OWN_LISTS = ("ALL-NOTES.md", "OPEN-ROWS.md")


@dataclass(frozen=True)
class Kind:
    """What the stores of one tool have in common."""

    label: str
    author: str = ""
    """Whom its notes are by. If empty, they are by the person who imports them."""


KINDS = {
    "claude": Kind("Claude Code", "claude"),
    "codex": Kind("Codex", "codex"),
    "gemini": Kind("Gemini CLI", "gemini"),
    "serena": Kind("Serena", "serena"),
    "cursor": Kind("Cursor", "cursor"),
    "memory-bank": Kind("Memory bank", "memory-bank"),
    "server-memory": Kind("server-memory", "server-memory"),
    "folder": Kind("Folder"),
}
FOUND_UNASKED = ("claude", "codex", "gemini", "serena", "cursor", "memory-bank")
"""The kinds that have a known place. The others are imported by their path."""


@dataclass(frozen=True)
class Owner:
    """What is known of the project whose stores are wanted."""

    folders: Sequence[Path]
    """Its folders, its repositories and their present and past worktrees."""
    owns: Callable[[Path], bool]
    """Whether a session that started in this folder belongs to it."""
    started: Callable[[str], bool | None]
    """Whether Carnet started the Claude Code session with this id for it, or None if there is no record."""
    roots: Sequence[Path] = ()
    """Its folders and its repositories, without their worktrees."""
    others: Sequence[Path] = ()
    """The folders of the other projects that Carnet knows."""


@dataclass(frozen=True)
class Part:
    """A section of a file that holds several notes."""

    content: Content
    line: int = 0
    """How many lines of the file come before it."""
    text: str = ""
    """As the file has it."""
    left_out: str = ""
    """Why it is no note, if it is none."""


def left_out(reason: str) -> Part:
    return Part(Content("", ""), left_out=reason)


def some_lines(numbers: Sequence[int]) -> str:
    """Such as "line 3 and 2 more"."""
    return f"line {numbers[0]:,}" + (f" and {len(numbers) - 1:,} more" if numbers[1:] else "")


@dataclass(frozen=True)
class Store:
    path: Path
    """A folder, or a single file."""
    importable: bool = True
    reason: str = ""
    """Why it counts as this project's, or why it does not."""
    notes: int = 0
    kind: str = "claude"
    """A key of `KINDS`."""
    all_projects: bool = False
    """Whether it holds the user's notes for every project. It is then taken only by its path or by a tick."""
    also_fits: Path | None = None
    """Another known project that it may just as well belong to."""

    @property
    def label(self) -> str:
        return KINDS[self.kind].label

    @property
    def author(self) -> str:
        return KINDS[self.kind].author

    def files(self) -> list[Path]:
        """The files that may hold notes. None of them is opened. Raises `OSError`."""
        return [path for path, reason in self.entries() if not reason]

    def entries(self, notebooks: Path | None = None) -> Iterator[tuple[Path, str]]:
        """Everything in it, each with the reason why it is left out, or "". Raises `OSError`.

        A folder that is left out stands for all that it holds. `notebooks` is the folder of Carnet's own.
        """
        if self.path.is_file():
            yield self.path, ""
            return
        waiting = [self.path]
        while waiting:
            folder = waiting.pop()
            try:
                with os.scandir(folder) as listing:
                    found = sorted(listing, key=lambda entry: entry.name)
            except OSError:
                if folder == self.path:
                    raise
                yield folder, "a folder that cannot be read"
                continue
            below = []
            for entry in found:
                path = folder / entry.name
                reason = "Carnet's own notebooks" if path == notebooks else self._reason(entry)
                if not reason and entry.is_dir(follow_symlinks=False):
                    below.append(path)
                else:
                    yield path, reason
            waiting += reversed(below)

    def _reason(self, entry: os.DirEntry[str]) -> str:
        name = entry.name
        if name.startswith("."):
            return "hidden"
        if self.kind == "codex" and name != "MEMORY.md":
            return "Codex's working files, which mix all projects"
        if self.kind == "gemini" and Path(entry.path) == self.path / "skills":
            return "skills that Gemini CLI has drafted and you have not approved"
        if entry.is_dir(follow_symlinks=False):
            return "installed packages" if name == "node_modules" else ""
        if name in _OWN_LISTS:
            return "a list that Carnet wrote"
        if name.lower().endswith(".excalidraw.md"):
            return "a drawing"
        if name.lower().endswith(_SUFFIXES):
            return ""
        if name.lower().endswith(".jsonl"):
            return "JSON lines, which are read only if you give the file's own path"
        return "a symbolic link" if entry.is_symlink() else "not markdown"
