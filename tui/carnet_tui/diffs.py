"""Unified diffs, and passages with their differing words marked, in the theme's colours."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from itertools import groupby, pairwise

from textual.content import Content

from carnet_tui.sanitize import shown

_STYLES = {"+": "$success", "-": "$error", "@": "$primary", "\\": "$muted"}
_WORDS = re.compile(r"\w+|\s+|.")
_WORD = re.compile(r"\w+(?:[.'-]\w+)*")
_MOST_WORDS = 300
"""Longer lines are not compared word by word, which takes quadratic time."""
_ALIKE, _COMPARABLE = 0.5, 0.3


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


def with_differing_words(first: Content, second: Content, style: str) -> tuple[Content, Content]:
    """Two passages with `style` on the words in which they differ, unless they have too few in common."""
    words = [list(_WORD.finditer(each.plain))[:_MOST_WORDS] for each in (first, second)]
    left, right = ([word[0].casefold() for word in each] for each in words)
    matcher = SequenceMatcher(None, left, right, autojunk=False)
    if matcher.ratio() < _COMPARABLE:
        return first, second
    for change, start, end, other_start, other_end in matcher.get_opcodes():
        if change != "equal":
            first = _marked(first, words[0][start:end], style)
            second = _marked(second, words[1][other_start:other_end], style)
    return first, second


def _marked(text: Content, words: list[re.Match[str]], style: str) -> Content:
    return text.stylize(style, words[0].start(), words[-1].end()) if words else text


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
