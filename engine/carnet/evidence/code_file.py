"""Checks anchors against one file, which is read at most once for each kind of anchor."""

from __future__ import annotations

from functools import cached_property

from carnet.evidence import hashes
from carnet.evidence.tree import Tree
from carnet.notes.model import Anchor


class File:
    """A file in a checkout. Its methods raise OSError if it cannot be read."""

    def __init__(self, tree: Tree, path: str, size: int) -> None:
        self.tree = tree
        self.path = path
        self.size = size

    @cached_property
    def source(self) -> hashes.Source | None:
        with self.tree.open(self.path) as file:
            return hashes.source_of(file) if self.size <= hashes.TEXT_LIMIT else None

    @cached_property
    def mark(self) -> str:
        with self.tree.open(self.path) as file:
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
