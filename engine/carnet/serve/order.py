"""The order of the notes in the briefing and in `MEMORY.md`, with one line for a series of notes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from carnet.notebook.book import Book
from carnet.notes.model import CheckedNote
from carnet.notes.note_cache import NoteCache
from carnet.serve.priorities import RULE_WORD, Priorities
from carnet.similarity.series import DATE

# How many of each kind go ahead of the next, so that no kind fills a briefing alone.
_MOST_RULES, _MOST_ABOUT_CHANGES, _MOST_USED = 30, 12, 8
_SHORTEST_SERIES = 3
# How sure it is that a note is a standing rule, surest first.
_BY_TYPE, _BY_WORDS, _DATED, _NO_RULE = range(4)
_RULE_TYPES = ("convention", "feedback", "user")
_ORDER = re.compile(r"\W*(?:always|never|do not|don['\u2019]?t|must|prefer|avoid)[ _-]", re.IGNORECASE)
_COUNTED = re.compile(
    r"(?:.*? )??(?:part|step|slice|phase|round|stage|batch|wave|day|week|sprint|session|iteration|attempt)"
    r"(?= ?\d)|\D+(?= 0\d+[a-z]? \D)"
)
_SEPARATORS = re.compile(r"[\W_]+")


class Line(NamedTuple):
    note: CheckedNote
    more: int = 0
    """How many other notes of its series it stands for."""


class _Signs(NamedTuple):
    rule: int
    series: str
    """What the names of its series would have in common. Empty if it has no number or date of one."""


def lines(book: Book, notes: Sequence[CheckedNote], priorities: Priorities, most: int) -> list[Line]:
    """Pinned notes, standing rules, notes about what has changed, the much used, and then the recent.

    `notes` come newest first. Those from unmerged work go last. Only their names and summaries are read.
    """
    signs = {note.id: each for note, each in zip(notes, book.cache(_cache).over(notes), strict=True)}
    signs |= {each: _Signs(_BY_TYPE, "") for each in priorities.called_rules}
    here = {note.id: note for note in notes if not (note.pinned or note.unmerged)}
    rules = sorted((each for each in here if signs[each].rule != _NO_RULE), key=lambda each: signs[each].rule)
    recent = [each for each in here if signs[each].rule == _NO_RULE]
    ids = [
        *(note.id for note in notes if note.pinned),
        *rules[:_MOST_RULES],
        *[each for each in priorities.about_changes if each in here][:_MOST_ABOUT_CHANGES],
        *[each for each in priorities.much_used if each in here][:_MOST_USED],
        *(each for pair in zip_longest(rules[_MOST_RULES:], recent) for each in pair if each),
        *(note.id for note in notes if note.unmerged),
    ]
    series = {note.id: signs[note.id].series for note in notes if signs[note.id].series and not note.pinned}
    by_id, sizes, listed = {note.id: note for note in notes}, Counter(series.values()), set()
    found: list[Line] = []
    for each in dict.fromkeys(ids):
        if len(found) == most:
            break
        if each not in series or sizes[series[each]] < _SHORTEST_SERIES:
            found.append(Line(by_id[each]))
        elif series[each] not in listed:
            listed.add(series[each])
            found.append(Line(by_id[each], sizes[series[each]] - 1))
    return found


def _cache(_: Book) -> NoteCache[CheckedNote, _Signs]:
    return NoteCache(_signs)


def _signs(note: CheckedNote) -> _Signs:
    name = note.name.lower()
    undated, dates = DATE.subn(" ", name)
    if note.type in _RULE_TYPES or RULE_WORD.search(name) or _ORDER.match(name) or _ORDER.match(note.summary):
        if not dates:
            return _Signs(_BY_TYPE if note.type in _RULE_TYPES else _BY_WORDS, "")
        rule = _DATED
    else:
        rule = _NO_RULE
    # Numbered decisions are each about something else.
    if note.type == "decision" or not (dates or any(map(str.isdigit, name))):
        return _Signs(rule, "")
    words = _SEPARATORS.sub(" ", undated).strip()
    if counted := _COUNTED.match(words):
        return _Signs(rule, counted[0])
    return _Signs(rule, " ".join(["dated", *re.findall(r"[^\d ]+", words)]) if dates else "")
