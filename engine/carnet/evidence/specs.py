"""Reading a `files` entry, in the ways that people and agents write one."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from carnet.errors import BadAnchor
from carnet.evidence.tree import OUTSIDE, Tree, join
from carnet.store import spelling
from carnet.store.repositories import repository_at

_LONGEST = 4096
_WRAPPING = " \t\r\n`'\""
_LINES = re.compile(
    r"(?:[:#]\s*(?:lines?\s*|L)?|\s\(?(?:lines?\s*|L))(\d{1,12})(?:[:C]\d+)?"
    r"(?:\s*(?:[-‐‑–—−]|\.\.)\s*L?(\d{1,12})(?:[:C]\d+)?)?\)?$",
    re.IGNORECASE,
)

Lines = tuple[int, int]


@dataclass(frozen=True)
class Place:
    """One thing that a spec may mean."""

    tree: Tree
    """The checkout that the spec points into."""
    path: str
    lines: Lines | None
    symbol: str
    """The name after `::`, or ""."""

    @property
    def exists(self) -> bool:
        return os.path.lexists(self.tree.abs_path(self.path) or "")


def places(tree: Tree, spec: str, bases: Sequence[Path]) -> list[str]:
    """The tree paths of the files or folders that a spec may mean, likeliest first. They need not exist.

    "" is the whole project. The list is empty if the spec is no path in the project.
    """
    readings = [list(_places(tree, *reading, bases)) for reading in _readings(spec)]
    existing = [place for reading in readings for place in reading if place.exists]
    # With no file of that name, the `@` or `:10` is probably not part of the path.
    others = [place for reading in reversed(readings) for place in reading]
    return list(dict.fromkeys(place.path for place in (*existing, *others)))


def resolve(tree: Tree, spec: str, bases: Sequence[Path]) -> Place:
    """The likeliest place that exists. A relative spec is tried from `bases`, then from the tree's root."""
    cause = OUTSIDE
    for reading in _readings(spec):
        for place in _places(tree, *reading, bases):
            try:
                place.tree.real(place.path)
            except BadAnchor:
                raise BadAnchor(spec, "it is a link that leads outside the project") from None
            if place.exists:
                return place
            cause = "there is no such file"
    is_path = all(name for name, _, _ in _readings(spec))
    raise BadAnchor(spec, cause if is_path else "it is not a path")


def _readings(spec: str) -> Iterator[tuple[str, Lines | None, str]]:
    """Each as a file name, lines and a symbol. The most literal first, so that a file named `a:1` wins."""
    text = spec.strip(_WRAPPING) if len(spec) <= _LONGEST and "\0" not in spec else ""
    readings: list[tuple[str, Lines | None, str]] = [(text, None, "")]
    found = _LINES.search(text)
    if found and not text.endswith(":", 0, found.start()):  # In `a.py::L2`, L2 is a name.
        lines = int(found[1]), int(found[2] or found[1])
        readings.append((text[: found.start()].strip(_WRAPPING), lines, ""))
    name, separator, symbol = readings[-1][0].partition("::")
    if separator and symbol.strip(_WRAPPING):
        readings.append((name.strip(_WRAPPING), readings[-1][1], symbol.strip(_WRAPPING)))
    return ((each, lines, symbol) for name, lines, symbol in readings for each in _spellings(name))


def _spellings(name: str) -> Iterator[str]:
    if url := re.match(r"file:(?://(?:localhost(?=/))?|(?=/))", name):
        from urllib.parse import unquote

        yield name[url.end() :]
        yield unquote(name[url.end() :], errors="surrogateescape")
        return
    yield name
    if name.startswith("@") and name[1:]:
        yield name[1:]


def _places(
    tree: Tree, name: str, lines: Lines | None, symbol: str, bases: Sequence[Path]
) -> Iterator[Place]:
    try:
        if not name or b"\0" in os.fsencode(name):
            return
    except UnicodeError:
        return
    for owner, path in _paths(tree, name, bases):
        yield Place(owner, _spelled(owner, path), lines, symbol)
        if not name.strip("./"):  # `.` and `..` are always there, so they have one meaning.
            return


def _spelled(tree: Tree, path: str) -> str:
    """The tree path with the case and Unicode form that git has for it."""
    top = tree.top_of(path)
    root, rest = tree.abs_path(top), path.removeprefix(top).lstrip("/")
    return join(top, spelling.as_in_git(root, rest)) if root and rest else path


def _paths(tree: Tree, name: str, bases: Sequence[Path]) -> Iterator[tuple[Tree, str]]:
    """The tree paths that a name could mean, each with the checkout to read it in."""
    name = os.path.expanduser(name) if name.startswith("~/") else name  # noqa: PTH111
    if name.startswith("/"):
        for real, path in _in_project(tree, Path(name)):
            checkout = _checkout_of(tree, real)
            if tree.abs_path(path) != str(real):
                yield _seen_from(tree, checkout), path
            # A path in the main folder is also the project's own name for a file that only a worktree has.
            if tree.abs_path(path) == str(real) or checkout == tree.folders[0]:
                yield tree, path
        return
    for base in dict.fromkeys(bases):
        for real, path in _in_project(tree, base / name):
            checkout = _checkout_of(tree, real)
            stays = checkout in (tree.folders[0], _checkout_of(tree, Path(os.path.realpath(base))))
            yield tree if stays or checkout == tree.checkout else _seen_from(tree, checkout), path
    if tree.abs_path(path := os.path.normpath(name)):
        yield tree, path
    else:
        yield from ((tree, path) for _, path in _in_project(tree, tree.folders[0] / name))


def _in_project(tree: Tree, absolute: Path) -> Iterator[tuple[Path, str]]:
    """The path as written and with its links resolved, each with its tree path, if it has one."""
    for real in dict.fromkeys((Path(os.path.normpath(absolute)), Path(os.path.realpath(absolute)))):
        if (path := tree.path_of(real)) is not None:
            yield real, path
        elif (listed := spelling.as_listed(real)) != real and (path := tree.path_of(listed)) is not None:
            yield listed, path


def _checkout_of(tree: Tree, real: Path) -> Path:
    """The linked worktree that holds a path of the project, or else the project's first folder."""
    for folder in (real, *real.parents):
        if folder in tree.folders:
            break
        if (repository := repository_at(folder)) and repository.git != repository.common:
            return folder
    return tree.folders[0]


def _seen_from(tree: Tree, checkout: Path) -> Tree:
    """The same project, with the same tree paths, in another checkout."""
    names = {str(folder): (tree.path_of(folder) or "").removeprefix("../") for folder in tree.folders}
    return Tree(tree.folders, checkout, names)
