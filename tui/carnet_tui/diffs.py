"""Unified diffs in the theme's colours."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from itertools import groupby, pairwise

from textual.content import Content

from carnet_tui.sanitize import shown

_STYLES = {"+": "$success", "-": "$error", "@": "$primary", "\\": "$muted"}
_WORDS = re.compile(r"\w+|\s+|.")
_MOST_WORDS = 300
"""Longer lines are not compared word by word, which takes quadratic time."""
_ALIKE = 0.5


def coloured(diff: str) -> Content:
    """Where a line was reworded, the words that differ stand out."""
    lines = shown(diff.rstrip("\n"), lines=True).plain.split("\n")
    # After the first hunk, `--- x` is the removal of `-- x`.
    start = next((at for at, line in enumerate(lines) if line.startswith("@@")), 0)
    runs = [
        (sign, [Content.styled(line, _STYLES[sign]) if sign in _STYLES else Content(line) for line in run])
        for sign, run in groupby(lines[start:], key=lambda line: line[:1])
    ]
    for (sign, removed), (next_sign, added) in pairwise(runs):
        if (sign, next_sign) == ("-", "+") and len(removed) == len(added):
            for at, pair in enumerate(zip(removed, added, strict=True)):
                removed[at], added[at] = _contrasted(*pair)
    heading = [Content.styled(line, "$muted") for line in lines[:start]]
    return Content("\n").join([*heading, *(line for _, run in runs for line in run)])


def _contrasted(old: Content, new: Content) -> tuple[Content, Content]:
    before, after = _WORDS.findall(old.plain[1:]), _WORDS.findall(new.plain[1:])
    if max(len(before), len(after)) > _MOST_WORDS:
        return old, new
    matcher = SequenceMatcher(None, before, after, autojunk=False)
    if matcher.ratio() >= _ALIKE:
        changes = matcher.get_opcodes()
        for at, (change, old_start, old_end, new_start, new_end) in enumerate(changes):
            bridge = 0 < at < len(changes) - 1 and before[old_start:old_end] == [" "]
            if change != "equal" or bridge:  # A phrase is one stretch, and not a row of words.
                old = _stressed(old, before, old_start, old_end)
                new = _stressed(new, after, new_start, new_end)
    return old, new


def _stressed(line: Content, words: list[str], start: int, end: int) -> Content:
    return line.stylize("reverse", 1 + len("".join(words[:start])), 1 + len("".join(words[:end])))
