"""Checks anchors against one file, which is read at most once for each kind of anchor."""

from __future__ import annotations

from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from carnet.evidence import git, hashes
from carnet.evidence.tree import Tree
from carnet.notes.model import Anchor, Evidence

STORED_LIMIT = 64 << 20
"""The largest file that is read from git."""


class File:
    """A file in a checkout. Its methods raise OSError if it cannot be read."""

    def __init__(self, tree: Tree, path: str, size: int) -> None:
        self.tree = tree
        self.path = path
        self.size = size

    @cached_property
    def source(self) -> hashes.Source | None:
        with self._open() as file:
            return hashes.source_of(file) if self.size <= hashes.TEXT_LIMIT else None

    @cached_property
    def mark(self) -> str:
        with self._open() as file:
            return hashes.whole_mark(file)

    def lines(self, anchor: Anchor) -> str | None:
        """Where the anchored text is now, as ":10-20", or "" for a whole file; None if it has changed."""
        if not anchor.start:
            return "" if hashes.could_be(anchor.mark, self.size) and self.mark == anchor.mark else None
        passage = hashes.Passage.read(anchor.mark)
        if passage is None or self.source is None:
            return None
        span = self.source.find(passage, anchor.start)
        return Anchor("", "", *self.source.lines_of(span)).spec if span else None

    def _open(self) -> BinaryIO:
        return self.tree.open(self.path)


class StoredFile(File):
    """A file as git has it, where it is not on the disk."""

    def __init__(self, tree: Tree, path: str, data: bytes) -> None:
        super().__init__(tree, path, len(data))
        self._data = data

    def _open(self) -> BinaryIO:
        return BytesIO(self._data)


def holds_at(tree: Tree, evidence: Evidence, commit: str) -> bool:
    """Whether the anchors in the evidence's own repository all hold in that commit."""
    for anchor in evidence.anchors:
        home = tree.scope_of(anchor.path) or tree.top_of(anchor.path)
        if home == evidence.scope and (folder := tree.abs_path(home)):
            path = anchor.path.removeprefix(f"{home}/") if home else anchor.path
            data = git.file_at(Path(folder), commit, path, STORED_LIMIT)
            if data is None or StoredFile(tree, anchor.path, data).lines(anchor) is None:
                return False
    return True
