"""How near the subjects of two notes are, by the rare words, paths and identifiers that they share."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from heapq import nlargest
from typing import NamedTuple

from carnet.notes import mentions
from carnet.notes.model import Content
from carnet.similarity.claims import sentences
from carnet.similarity.overlap import terms

_READ_CHARS = 4_000
_HEADING_WEIGHT = 2
_KEYWORDS = 40
# Counted as terms of every sentence, so that one of a word or two is not the best.
_PADDING = 10

Weights = dict[str, float]


class Rarity(NamedTuple):
    notes: int
    holders: Mapping[str, int]
    """How many of the notes have each term. Those that only one has are left out."""

    @classmethod
    def among(cls, notes: list[Weights]) -> Rarity:
        holders = Counter(term for each in notes for term in each)
        return cls(len(notes), {term: count for term, count in holders.items() if count > 1})

    def weighted(self, counts: Weights) -> Weights:
        """TF-IDF, as a vector of length 1."""
        holders, notes = self.holders, self.notes + 1
        weights = {term: count * math.log(notes / holders.get(term, 1)) for term, count in counts.items()}
        length = math.hypot(*weights.values()) or 1
        return {term: weight / length for term, weight in weights.items()}

    def keywords(self, weights: Weights) -> list[str]:
        """The terms to find a note by: the heaviest, and first those that another note is known to have."""
        return nlargest(_KEYWORDS, weights, key=lambda term: (term in self.holders, weights[term]))


def counts(content: Content) -> Weights:
    """How much a note dwells on each term. An anchor counts as a path that its heading names."""
    opening = replace(content, body=content.body[:_READ_CHARS])
    named = mentions.find(opening)
    found = Counter(terms(opening.body))
    found.update([*(f"/{path.text}" for path in named.paths), *(f"`{each}" for each in named.identifiers)])
    weights = {term: 1 + math.log(count) for term, count in found.items()}
    anchors = (f"/{spec.partition(':')[0]}" for spec in content.files)
    for term in dict.fromkeys([*terms(f"{content.name} {content.description}"), *anchors]):
        weights[term] = weights.get(term, 0) + _HEADING_WEIGHT
    return weights


def shared(one: Weights, other: Weights) -> Weights:
    """What each term adds to the cosine of the two."""
    return {term: one[term] * other[term] for term in one.keys() & other.keys()}


def passages(body: str) -> dict[str, frozenset[str]]:
    """The sentences that a note is judged by, each with its terms."""
    return {sentence: frozenset(terms(sentence)) for sentence in sentences(body[:_READ_CHARS])}


def best_passage(among: Mapping[str, Collection[str]], weights: Weights) -> str:
    """The sentence with the most weight for its length."""

    def worth(sentence: str) -> float:
        its_terms = among[sentence]
        return math.fsum(weights.get(term, 0) for term in its_terms) / math.sqrt(len(its_terms) + _PADDING)

    return max(among, key=worth, default="")
