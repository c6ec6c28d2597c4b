"""How much of a text's wording each note shares, counting rare words and a note's heading most."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Set
from functools import lru_cache
from typing import NamedTuple

from carnet.cues import words
from carnet.cues.index import Index
from carnet.cues.profile import BODY, Profile

_MOST_TERMS = 100
_CHUNK = re.compile(r"[^\s,;:()\[\]{}\"'`]{1,200}")
_COMMON_WORTH = 0.3
_FEWEST_NOTES = 20
"""A smaller notebook counts as this large, or a word in two notes of three would be worth nothing."""
_IN_OPENING, _IN_BODY = 0.75, 0.5
_USUAL_TERMS = 250
"""A body with more terms than this has more by chance, so each counts for less."""
_SHORTLIST = 12
_MOST_POSTINGS = 1_500


class Overlap(NamedTuple):
    shared: float
    """A word counts up to 1, which is for one that only this note has, and in its heading."""
    score: float
    """That over the square root of what the whole text counts, since a long one shares more by chance."""
    terms: int
    is_in_heading: bool
    """Whether its heading has one of the shared words that is not a common one."""


def overlaps(
    index: Index, text: str, *, usual: Set[str] = frozenset(), also: Iterable[str] = ()
) -> dict[str, Overlap]:
    """For the notes that share most, and `also` those. The `usual` terms count as little as common words."""
    in_heading, in_opening, anywhere = index.table(_heading), index.table(_opening), index.table(_all)
    size = max(len(index.notes), _FEWEST_NOTES) + 1
    worth, total = {}, 0.0
    for term, weight in _weighted_terms(text).items():
        rarity = math.log(size / max(1, len(anywhere.get(term, ())))) / math.log(size)
        value = weight * (min(rarity, _COMMON_WORTH) if term in words.COMMON or term in usual else rarity)
        total += value
        if term in anywhere:
            worth[term] = value
    found, uncommon = {}, worth.keys() - words.COMMON
    for note in {*_shortlist(index, worth), *also}:
        in_body = _IN_BODY * min(1, math.sqrt(_USUAL_TERMS / (1 + index.profiles[note].body.count(" "))))
        parts = [
            value
            * (
                1
                if note in in_heading.get(term, ())
                else _IN_OPENING
                if note in in_opening.get(term, ())
                else in_body
            )
            for term, value in worth.items()
            if note in anywhere[term]
        ]
        is_in_heading = any(note in in_heading.get(term, ()) for term in uncommon)
        found[note] = Overlap(sum(parts), sum(parts) / math.sqrt(max(total, 1)), len(parts), is_in_heading)
    return found


def with_two_in_heading(index: Index, text: str) -> set[str]:
    """The notes whose heading has two or more of the text's words that are not common ones."""
    table = index.table(_heading)
    times = Counter(
        note for term in _weighted_terms(text).keys() - words.COMMON for note in table.get(term, ())
    )
    return {note for note, shared in times.items() if shared > 1}


def prepare(index: Index) -> None:
    for keys in (_heading, _opening, _all, leading_names):
        index.table(keys)


def leading_names(profile: Profile) -> list[str]:
    """The identifiers in its heading or opening."""
    return [name for name, (place, _) in profile.names.items() if place != BODY]


def _weighted_terms(text: str) -> dict[str, float]:
    """The parts of a path or an identifier come together, so each counts for less than a word of its own."""
    weights: dict[str, float] = {}
    for chunk in dict.fromkeys(_CHUNK.findall(text)):
        terms, weight = _terms_of(chunk)
        for term in terms:
            weights[term] = max(weight, weights.get(term, 0))
        if len(weights) >= _MOST_TERMS:
            break
    return weights


@lru_cache(maxsize=1 << 12)
def _terms_of(chunk: str) -> tuple[list[str], float]:
    terms = list(dict.fromkeys(words.terms(chunk)))
    return terms, min(1, math.sqrt(1.5 / min(len(terms) or 1, 6)))


def _shortlist(index: Index, worth: dict[str, float]) -> list[str]:
    """The notes that have most of the rarest terms. The work is bounded, however many notes there are."""
    in_heading, anywhere = index.table(_heading), index.table(_all)
    scores: dict[str, float] = {}
    postings = [
        (table[term], value)
        for term, value in worth.items()
        for table in (in_heading, anywhere)
        if term in table
    ]
    room = _MOST_POSTINGS
    for notes, value in sorted(postings, key=lambda each: len(each[0])):
        if (room := room - len(notes)) < 0:
            break
        for note in notes:
            scores[note] = scores.get(note, 0) + value
    return sorted(scores, key=lambda note: (-scores[note], note))[:_SHORTLIST]


def _heading(profile: Profile) -> list[str]:
    return profile.heading.split()


def _opening(profile: Profile) -> list[str]:
    return profile.opening.split()


def _all(profile: Profile) -> list[str]:
    return f"{profile.heading} {profile.body}".split()
