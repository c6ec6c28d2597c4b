"""The signs that a note shares a text's wording. Rare words and a note's heading count most."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from functools import lru_cache
from typing import NamedTuple

from carnet.cues import fitted, words
from carnet.cues.index import Index
from carnet.cues.model import Signs
from carnet.cues.profile import Profile
from carnet.similarity.stems import root

_MOST_TERMS = 100
_CHUNK = re.compile(r"[^\s,;:()\[\]{}\"'`]{1,200}")
_USUAL_WORTH, _COMMON_WORTH = 0.4, 0.2
_FEWEST_NOTES = 60
"""A smaller notebook counts as this large, or a word in two notes of three would be worth nothing."""
_MOST_NOTES = 400
"""The weights were fitted on no larger notebook, so a larger one's size counts as this."""
_IN_NAME, _IN_DESCRIPTION, _IN_OPENING = 3, 2, 1
"""As how many sentences of the body a word counts there."""
_HALF_WORTH = 2.5
"""A word in so many sentences counts half of its worth. Each further one adds less."""
_USUAL_SENTENCES = 20
"""A body with more sentences than this has more words by chance, so each counts for less."""
_SHORTLIST = 8
_MOST_POSTINGS = 1_500


class Overlap(NamedTuple):
    signs: Signs
    has_two_words: bool
    """One shared word is chance, however rare it is. The commonest words, such as "fix", do not count."""
    is_in_heading: bool
    """Whether its name or description has a shared word that counts."""


def overlaps(
    index: Index, text: str, *, usual: Set[str] = frozenset(), also: Iterable[str] = ()
) -> dict[str, Overlap]:
    """For the notes that share most, and `also` those. The `usual` terms count for less."""
    worth, anywhere = _worth(index, text, usual), index.table(terms_of)
    known = {term: value for term, value in worth.items() if term in anywhere}
    total = max(1, sum(worth.values()))
    in_no_note = (sum(worth.values()) - sum(known.values())) / total
    found = {note: _overlap(index, note, known, total) for note in {*_shortlist(index, known), *also}}
    for note, each in found.items():
        rivals = (found[other].signs["shared"] for other in found if other != note)
        each.signs["best rival"] = max(rivals, default=0)
        each.signs["share in no note"] = in_no_note
        each.signs["number of notes"] = math.log(min(len(index.notes), _MOST_NOTES))
    return found


def of_notes(index: Index, text: str, notes: Iterable[str]) -> dict[str, Overlap]:
    """Only for those notes, and without the signs that compare a note with the rest of the notebook."""
    worth = _worth(index, text, frozenset())
    total = max(1, sum(worth.values()))
    return {note: _overlap(index, note, worth, total) for note in notes}


def prepare(index: Index) -> None:
    index.table(_heading)
    index.table(terms_of)


def _overlap(index: Index, note: str, worth: Mapping[str, float], total: float) -> Overlap:
    """`total` is what the whole text is worth. A long one shares more by chance."""
    profile, anywhere = index.profiles[note], index.table(terms_of)
    shared = {term: value for term, value in worth.items() if note in anywhere.get(term, ())}
    name, description, opening = (
        [term for term in shared if f" {term} " in text]
        for text in (profile.name, profile.description, profile.opening)
    )
    sentences = profile.body.count("\n")
    dilution = 0.4 + 0.6 * sentences / _USUAL_SENTENCES
    parts, by_sentence = [], defaultdict[int, float](float)
    for term, value in shared.items():
        found = _sentences_with(term, profile.body)
        for each in found:
            by_sentence[each] += value
        times = len(found) / dilution + _IN_NAME * (term in name) + _IN_DESCRIPTION * (term in description)
        times += _IN_OPENING * (term in opening)
        parts.append(value * times / (times + _HALF_WORTH))
    together = [*by_sentence.values(), *(sum(map(shared.__getitem__, each)) for each in (name, description))]
    signs = {
        "shared": math.sqrt(sum(parts) / math.sqrt(total)),
        "share of the cue": sum(parts) / total,
        "best word": max(parts, default=0),
        "in one sentence": max(together) / math.sqrt(total),
        "share of the name": len(name) / max(2, len(profile.name.split())),
        "length of the note": math.log1p(sentences),
    }
    telling = {term for term, value in shared.items() if min(value, fitted.rarity(term)) > _COMMON_WORTH}
    return Overlap(signs, len(telling) > 1, not telling.isdisjoint(name + description))


def _sentences_with(term: str, body: str) -> list[int]:
    """Where each of them ends."""
    ends, at = [], 0
    while (at := body.find(f" {term} ", at)) >= 0:
        ends.append(at := body.index("\n", at))
    return ends


def _worth(index: Index, text: str, usual: Set[str]) -> dict[str, float]:
    """A term is worth up to 1, which is for one that is rare both in this notebook and in others."""
    anywhere, size = index.table(terms_of), max(len(index.notes), _FEWEST_NOTES) + 1
    worth = {}
    for term, weight in _weighted_terms(text).items():
        here = math.log(size / max(1, len(anywhere.get(term, ())))) / math.log(size)
        worth[term] = weight * math.sqrt(here * fitted.rarity(term)) * (_USUAL_WORTH if term in usual else 1)
    return worth


def _weighted_terms(text: str) -> dict[str, float]:
    """The parts of a path or an identifier come together, so each counts for less than a word of its own."""
    weights: dict[str, float] = {}
    for chunk in dict.fromkeys(_CHUNK.findall(text)):
        terms, weight = _chunk_terms(chunk)
        for term in terms:
            weights[term] = max(weight, weights.get(term, 0))
        if len(weights) >= _MOST_TERMS:
            break
    return weights


@lru_cache(maxsize=1 << 12)
def _chunk_terms(chunk: str) -> tuple[list[str], float]:
    terms = list(dict.fromkeys(words.terms(chunk)))
    if fitted.rarity(whole := root(chunk.lower().rstrip(".?!"))) < 1 and whole in terms:
        terms = [whole]  # A well-known name such as `TypeScript` is one word.
    return terms, min(1, math.sqrt(1.5 / min(len(terms) or 1, 6)))


def _shortlist(index: Index, worth: dict[str, float]) -> list[str]:
    """The notes that have most of the rarest terms. The work is bounded, however many notes there are."""
    in_heading, anywhere = index.table(_heading), index.table(terms_of)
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
    return index.highest(scores, _SHORTLIST)


def _heading(profile: Profile) -> list[str]:
    return f"{profile.name} {profile.description}".split()


def terms_of(profile: Profile) -> set[str]:
    return set(f"{profile.name} {profile.description} {profile.body}".split())
