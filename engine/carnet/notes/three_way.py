"""Combining two changes that were made to the same note."""

from __future__ import annotations

from difflib import SequenceMatcher
from itertools import pairwise
from typing import TypeVar

from carnet.notes.model import Content

T = TypeVar("T")


class Overlap(Exception):
    """Both sides changed the same thing, in different ways."""


def value(base: T, ours: T, theirs: T) -> T:
    """Whichever of the two differs from the base."""
    if base not in (ours, theirs) and ours != theirs:
        raise Overlap
    return theirs if ours == base else ours


def content(base: Content, ours: Content, theirs: Content) -> Content:
    """The body is combined line by line, and every other field whole."""
    fields = {
        field: value(before, getattr(ours, field), getattr(theirs, field))
        for field, before in vars(base).items()
        if field != "body"
    }
    return Content(body=_text(base.body, ours.body, theirs.body), **fields)


def _text(base: str, ours: str, theirs: str) -> str:
    lines = base.split("\n")
    changes = sorted(_changes(lines, ours.split("\n")) | _changes(lines, theirs.split("\n")))
    for (start, end, _), (next_start, _, _) in pairwise(changes):
        if next_start < end or next_start == start:
            raise Overlap
    for start, end, new in reversed(changes):
        lines[start:end] = new
    return "\n".join(lines)


def _changes(before: list[str], after: list[str]) -> set[tuple[int, int, tuple[str, ...]]]:
    """Each range of `before` that differs, with the lines that take its place."""
    steps = SequenceMatcher(None, before, after).get_opcodes()
    return {(start, end, tuple(after[a:b])) for step, start, end, a, b in steps if step != "equal"}
