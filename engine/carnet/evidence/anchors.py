"""Making anchors, and following them to code that has changed."""

from __future__ import annotations

import io
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path
from typing import BinaryIO

from carnet.errors import BadAnchor
from carnet.evidence import git, hashes, normalize, relocate, specs
from carnet.evidence.freshness import FreshnessChecker
from carnet.evidence.hashes import Passage, Source
from carnet.evidence.refs import Refs
from carnet.evidence.rename_cache import home_of
from carnet.evidence.renames import Lost, Search, within
from carnet.evidence.tree import Tree
from carnet.notes.model import Anchor, Evidence

KEPT_LIMIT = 64 << 10
KEPT_PASSAGE_LIMIT = 256 << 10
"""Screening a longer passage for secrets would take seconds. Its diff comes from git instead."""
DIFF_LINES = 400
_DIFF_WIDTH = 500
_MOST_COMPARED = 5_000
_MOST_GUESSED = 50


@dataclass(frozen=True)
class Made:
    anchor: Anchor
    text: str | None
    """A passage of up to 256 KiB, or a whole text file of up to 64 KiB. It has not been screened."""
    modified: float
    tree: Tree = field(compare=False)
    """The checkout that it was read in: another than the author's, if the spec points into one."""


def anchor(tree: Tree, spec: str, bases: Sequence[Path]) -> Made:
    """Anchor to a file or a passage. A relative spec is tried from `bases`, then from the tree's root."""
    place = specs.resolve(tree, spec, bases)
    path, is_passage = place.path, bool(place.lines or place.symbol)
    if not path.isprintable():
        raise BadAnchor(spec, "its name holds characters that cannot be shown")
    try:
        with place.tree.open(path) as file:
            made, text = _passage(file, spec, place) if is_passage else _whole(file, spec, path)
            return Made(made, text, os.fstat(file.fileno()).st_mtime, place.tree)
    except (FileNotFoundError, NotADirectoryError):
        raise BadAnchor(spec, "there is no such file") from None
    except OSError as error:
        cause = f"it cannot be read ({error.strerror})" if error.errno else str(error.strerror)
        raise BadAnchor(spec, cause) from None


def _whole(file: BinaryIO, spec: str, path: str) -> tuple[Anchor, str | None]:
    if os.fstat(file.fileno()).st_size > hashes.FILE_LIMIT:
        raise BadAnchor(spec, f"it is larger than {hashes.FILE_LIMIT >> 20:,} MiB")
    data = file.read(KEPT_LIMIT + 1)
    if len(data) <= KEPT_LIMIT:
        text = None if hashes.is_binary(data) else Source(data).text()
        return Anchor(path, hashes.whole_mark(io.BytesIO(data))), text
    file.seek(0)
    return Anchor(path, hashes.whole_mark(file)), None


def _passage(file: BinaryIO, spec: str, place: specs.Place) -> tuple[Anchor, str | None]:
    path, (start, end) = place.path, place.lines or (0, 0)
    if end < start:
        raise BadAnchor(spec, f"the range is reversed (did you mean {end}-{start}?)")
    data = file.read(hashes.TEXT_LIMIT + 1)
    if hashes.is_binary(data):
        raise BadAnchor(spec, "a binary file has no lines")
    if len(data) > hashes.TEXT_LIMIT:
        raise BadAnchor(spec, f"a file of over {hashes.TEXT_LIMIT >> 20} MiB can only be anchored whole")
    source = Source(data)
    if place.symbol:
        from carnet.evidence.symbols import lookup

        definition = lookup.find(spec, place, source)
        start, end = definition.first, definition.last
    count = len(source.lines)
    if start < 1 or end > count:
        has = f"the file has {count} {'line' if count == 1 else 'lines'}"
        raise BadAnchor(spec, f"there is no line {end if start else 0} ({has})")
    rows = [row for row, number in enumerate(source.numbers) if start <= number <= end]
    if not rows:
        raise BadAnchor(spec, "it holds only blank lines")
    span = range(rows[0], rows[-1] + 1)
    text = source.text(start, end)
    mark = source.mark(span, normalize.style_of(path))
    return Anchor(path, mark, start, end), text if len(text) <= KEPT_PASSAGE_LIMIT else None


def vanished(tree: Tree, spec: str, bases: Sequence[Path]) -> Anchor | None:
    """An anchor that never holds, if the spec names a file that is committed but no longer there."""
    for path in specs.places(tree, spec, bases):
        if os.path.lexists(tree.abs_path(path) or ""):
            return None
        home = home_of(tree, path)
        repository = tree.repository(home)
        if repository and git.existed(tree.real(home), [(Refs(repository).head, within(home, path))])[0]:
            return Anchor(path, "gone")
    return None


def evidence_for(tree: Tree, anchors: Sequence[Anchor], where: Path) -> Evidence:
    """The anchors with the commit and branch of their repository; if there are several, the first one's."""
    path = anchors[0].path if anchors else tree.path_of(where)
    scope = tree.scope_of(path or "")
    if (repository := tree.repository(scope)) is None:
        return Evidence("", scope, tuple(anchors))
    refs = Refs(repository)
    return Evidence(refs.head, scope, tuple(anchors), branch=refs.working_branch)


def follow(tree: Tree, evidence: Evidence, anchor: Anchor, kept: str | None) -> str | None:
    """The spec of the anchor's code as it is now, changed or not; None if nothing is like it."""
    if place := _place(tree, evidence, anchor):
        return place
    now = _successor(tree, evidence, anchor, _old_text(tree, evidence, anchor) if kept is None else kept)
    return now.spec if now else None


def code_diff(
    tree: Tree, evidence: Evidence, anchor: Anchor, kept: str | None, *, unmerged: bool = False
) -> str:
    """The anchored code then and now as a unified diff, or one line on why not; "" if the anchor holds.

    For `unmerged` work the diff runs from the code here to the code on its branch.
    The present code has not been screened.
    """
    from difflib import unified_diff

    if _place(tree, evidence, anchor):
        return ""
    old = _old_text(tree, evidence, anchor) if kept is None else kept
    if old is None:
        return f"No diff: the earlier text of {anchor.spec} was not kept, and git does not have it."
    now, new = _successor(tree, evidence, anchor, old), ""
    if now:
        if (source := _source(tree, now.path)) is None:
            return f"No diff: {now.path} is now binary, too large or unreadable."
        new = source.text(now.start or 1, now.end or None)
    before, after = _lines(old), _lines(new)
    names = f"{anchor.spec} (then)", f"{now.spec} (now)" if now else f"{anchor.spec} (gone)"
    starts = (anchor.start, now.start if now else 0)
    if unmerged:
        names = (
            f"{now.spec} (here)" if now else f"{anchor.path} (not here)",
            f"{anchor.spec} ({evidence.branch})",
        )
        before, after, starts = after, before, starts[::-1]
    same = sum(1 for _ in takewhile(bool, map(str.__eq__, before, after)))
    skip = max(0, same - 3)
    stop = skip + _MOST_COMPARED
    lines = list(unified_diff(before[skip:stop], after[skip:stop], *names, lineterm=""))
    if not lines:
        return f"No diff: the text of {anchor.spec} is the same, but what surrounds it has changed."
    shifts = (skip + max(starts[0] - 1, 0), skip + max(starts[1] - 1, 0))
    shown = [_renumbered(line, shifts) if line.startswith("@@") else line for line in lines[:DIFF_LINES]]
    shown = [line if len(line) <= _DIFF_WIDTH else f"{line[:_DIFF_WIDTH]}…" for line in shown]
    if len(lines) > DIFF_LINES or max(len(before), len(after)) > stop:
        shown.append("… the rest is left out")
    return "\n".join(shown) + "\n"


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _renumbered(header: str, shifts: tuple[int, int]) -> str:
    """A hunk's header, counting lines from the top of the file."""
    sides = []
    for side, shift in zip(header.split()[1:3], shifts, strict=True):
        start, comma, count = side[1:].partition(",")
        sides.append(f"{side[0]}{int(start) + shift}{comma}{count}")
    return f"@@ {' '.join(sides)} @@"


def _place(tree: Tree, evidence: Evidence, anchor: Anchor) -> str | None:
    return FreshnessChecker(tree, None).verdicts([replace(evidence, anchors=(anchor,))], 0)[0].places[0]


def _source(tree: Tree, path: str) -> Source | None:
    try:
        with tree.open(path) as file:
            return hashes.source_of(file)
    except OSError:
        return None


def _old_text(tree: Tree, evidence: Evidence, anchor: Anchor) -> str | None:
    """The anchored text from git. None if the note was written against uncommitted edits of it."""
    if not tree.abs_path(anchor.path):
        return None
    home = home_of(tree, anchor.path)
    if not tree.repository(home):
        return None
    data = git.file_at(tree.real(home), evidence.anchored_at, within(home, anchor.path), hashes.TEXT_LIMIT)
    if data is None or hashes.is_binary(data):
        return None
    source = Source(data)
    if not anchor.start:
        return source.text() if hashes.whole_mark(io.BytesIO(data)) == anchor.mark else None
    passage = Passage.read(anchor.mark)
    span = source.find(passage, anchor.start) if passage else None
    return source.text(*source.lines_of(span)) if span else None


def _successor(tree: Tree, evidence: Evidence, anchor: Anchor, old: str | None) -> Anchor | None:
    """The place that changed code has most likely moved to, as an anchor without a hash."""
    try:
        if os.path.isfile(tree.real(anchor.path)):  # noqa: PTH113 (Path.is_file raises EACCES)
            if not anchor.start:
                return Anchor(anchor.path, "")
            guess = _guess(anchor.path, _source(tree, anchor.path), anchor, old)
            return guess[1] if guess else None
        return _renamed_and_changed(tree, evidence, anchor, old) if old else None
    except BadAnchor:
        return None


def _renamed_and_changed(tree: Tree, evidence: Evidence, anchor: Anchor, old: str) -> Anchor | None:
    search = Search(tree, home_of(tree, anchor.path), [Lost(anchor, evidence.anchored_at)])
    files = list(search.candidates())
    existed = search.existed([(evidence.anchored_at, file.path) for file in files])
    passage = Passage.read(anchor.mark)
    guesses: list[tuple[float, Anchor]] = []
    tried = 0
    for file, was_there in zip(files, existed, strict=True):
        if was_there or tried >= _MOST_GUESSED or not (source := _source(tree, file.path)):
            continue
        if passage and not source.resembles(passage) and (passage.sample or was_there is None):
            continue
        tried += bool(passage)
        if guess := _guess(file.path, source, anchor, old):
            guesses.append(guess)
    return max(guesses, key=lambda guess: guess[0])[1] if guesses else None


def _guess(path: str, source: Source | None, anchor: Anchor, old: str | None) -> tuple[float, Anchor] | None:
    if source is None:
        return None
    if not anchor.start:
        shared = relocate.shared_lines(source, old or "")
        return (shared, Anchor(path, "")) if shared >= relocate.ENOUGH else None
    found = relocate.best_match(source, Passage.read(anchor.mark), old, anchor.start)
    return (found[0], Anchor(path, "", *source.lines_of(found[1]))) if found else None
