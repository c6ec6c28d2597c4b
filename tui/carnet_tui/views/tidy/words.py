"""What the Tidy view calls each kind of suggestion and each answer, and its lines in the list."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby
from os.path import commonprefix
from typing import NamedTuple

from textual.content import Content

from carnet.tidy.model import Kind, Suggestion
from carnet_tui import formats
from carnet_tui.sanitize import fitted, shown, spread
from carnet_tui.suggestion_list import SuggestionList
from carnet_tui.widgets.item_list import Heading


class KindWords(NamedTuple):
    heading: str
    title: str
    """Above the evidence."""
    dismissal: str
    colour: str


WORDS: dict[Kind, KindWords] = {
    "secret": KindWords("Possible secrets", "This may hold a secret", "not a secret", "$error"),
    "conflict": KindWords("Conflicts", "These may disagree", "both are right", "$error"),
    "overwritten": KindWords("Overwritten by an agent", "An agent overwrote this", "accept", "$error"),
    "stale": KindWords("Stale", "Its code has changed", "dismiss", "$warning"),
    "gone": KindWords("Names what is gone", "It names what is gone", "dismiss", "$warning"),
    "duplicate": KindWords("Duplicates and series", "These could be one note", "they differ", "$primary"),
    "link": KindWords("Broken links", "A link leads nowhere", "dismiss", "$primary"),
    "unused": KindWords("Unused", "No agent has been given this", "keep", "$primary"),
}
_ROOM_FOR_ASIDE = 34
_LAST_WORD = re.compile(r"[^\W_]*$")


def notice(suggestions: SuggestionList) -> Content:
    """What stands in place of an empty list."""
    if suggestions.problem:
        return shown(suggestions.problem, "$error")
    if not suggestions.is_read:
        return shown("Looking for what needs attention", "$muted")
    kinds = "Conflicts, overwritten and stale notes, duplicates, broken links and unused notes show here."
    return Content.assemble(("Nothing to settle\n", "bold $success"), (kinds, "$muted"))


def under_headings(suggestions: Sequence[Suggestion]) -> list[Suggestion | Heading]:
    lines: list[Suggestion | Heading] = []
    for kind, group in groupby(suggestions, key=lambda each: each.kind):
        inside, words = list(group), WORDS[kind]
        lines += [Heading(words.heading, f"{len(inside):,}", f"bold {words.colour}"), *inside]
    return lines


def row(suggestion: Suggestion, width: int, now: float) -> Content:
    first, *others = suggestion.notes
    name, aside = shown(first.name), ""
    if suggestion.kind == "link":
        where = formats.count(len(suggestion.notes), "note") if others else first.name
        return _both(shown(suggestion.target), " in ", shown(where, "$muted"), width)
    if len(others) == 1:
        one, other = map(shown, _told_apart(first.name, others[0].name, width))
        return _both(one, " / ", other, width)
    if others:
        aside = formats.count(len(suggestion.notes), "note")
    elif suggestion.kind == "overwritten" and width >= _ROOM_FOR_ASIDE:
        aside = f"by {first.author if first.trashed is None else first.trashed_by}"
    elif suggestion.kind == "unused":
        aside = formats.age(now - first.updated)
    right = shown(aside, "$muted").truncate(width // 3, ellipsis=True)
    return spread(name.pad_left(1), right.pad(1, 1) if aside else Content(" "), width)


def _told_apart(first: str, second: str, width: int) -> tuple[str, str]:
    """Two long names that start alike are cut in what they share, so that what differs stays in sight."""
    start = commonprefix([first, second])  # noqa: RUF071 (names, not paths)
    shared, room = _LAST_WORD.sub("", start), width - len("  /  ")
    if len(first) + len(second) <= room or len(shared) < width // 4:
        return first, second
    own, other = first[len(shared) :], f"…{second[len(shared) :]}"
    kept = max(0, room - len(own) - len(other) - 1)
    return (first if kept >= len(shared) else f"{shared[:kept]}…{own}"), other


def _both(first: Content, between: str, second: Content, width: int) -> Content:
    """Each gets half of the room, and what the other does not need."""
    room = width - len(between) - 2
    share = min(first.cell_length, max(room - room // 2, room - second.cell_length))
    return Content.assemble(" ", fitted(first, share), (between, "$muted"), fitted(second, room - share))
