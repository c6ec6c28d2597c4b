"""Reading a `files` entry, in the ways that people and agents write one."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from carnet.errors import BadAnchor
from carnet.evidence.tree import OUTSIDE, Tree

_LONGEST = 4096
_WRAPPING = " \t\r\n`'\""
_LINES = re.compile(
    r"(?:[:#]\s*(?:lines?\s*|L)?|\s\(?(?:lines?\s*|L))(\d{1,12})(?:[:C]\d+)?"
    r"(?:\s*(?:[-‐‑–—−]|\.\.)\s*L?(\d{1,12})(?:[:C]\d+)?)?\)?$",
    re.IGNORECASE,
)


def resolve(tree: Tree, spec: str, bases: Sequence[Path]) -> tuple[str, tuple[int, int] | None]:
    """The tree path of something that exists, and the lines asked for."""
    if len(spec) > _LONGEST or "\0" in spec:
        raise BadAnchor(spec, "it is not a path")
    inside = False
    for name, lines in _readings(spec):
        if not name:
            raise BadAnchor(spec, "it is not a path")
        for path in _paths(tree, name, bases):
            try:
                real = tree.real(path)
            except BadAnchor:
                raise BadAnchor(spec, "it is a link that leads outside the project") from None
            if os.path.lexists(real):
                return path, lines
            inside = True
    raise BadAnchor(spec, "there is no such file" if inside else OUTSIDE)


def _readings(spec: str) -> Iterator[tuple[str, tuple[int, int] | None]]:
    """The most literal first, so that a file really named `a:1` wins."""
    text = spec.strip(_WRAPPING)
    readings: list[tuple[str, tuple[int, int] | None]] = [(text, None)]
    if found := _LINES.search(text):
        readings.append((text[: found.start()].strip(_WRAPPING), (int(found[1]), int(found[2] or found[1]))))
    for name, lines in readings:
        yield name.removeprefix("file://"), lines
        if name.startswith("@") and name[1:]:
            yield name[1:], lines


def _paths(tree: Tree, name: str, bases: Sequence[Path]) -> Iterator[str]:
    """The tree paths that a name could mean."""
    try:
        os.fsencode(name)
    except UnicodeError:
        return
    name = os.path.expanduser(name) if name.startswith("~/") else name  # noqa: PTH111
    for base in (Path("/"),) if name.startswith("/") else bases:
        if (path := _path_of(tree, base / name)) is not None:
            yield path
    if not name.startswith("/"):
        if tree.abs_path(path := os.path.normpath(name)):
            yield path
        elif (other := _path_of(tree, tree.folders[0] / name)) is not None:
            yield other


def _path_of(tree: Tree, real: Path) -> str | None:
    # The project may be reached through a link, as /tmp is on macOS.
    path = tree.path_of(Path(os.path.normpath(real)))
    return tree.path_of(Path(os.path.realpath(real))) if path is None else path
