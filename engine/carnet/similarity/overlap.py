"""How alike two notes are, by the words that they share in any order."""

from __future__ import annotations

import math
import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from heapq import nlargest
from itertools import chain, compress, pairwise, repeat
from operator import contains, itemgetter

from carnet.notes.model import Content
from carnet.similarity.stems import UNSPACED, root, stem, word_set

# A long note is judged by its beginning, so that its length costs nothing.
COMPARED_CHARS = 1200
# The share of terms that two texts have in common: duplicates need the first; the second is enough alone.
_MIN_OVERLAP = 0.5
_CERTAIN_OVERLAP = 0.75
_FEWEST_SHARED = 3
_HEAD_CHARS = 200
_WORD_PROBES = 8
_NUMBER_PROBES = 2
# A note that holds less than this share of the probes is not worth loading.
_MIN_PROBE_SHARE = 0.2

# Negations are among them, so that a fact and its denial come out alike.
_STOP_WORDS = word_set(
    "a about after all also always an and any are aren as at be because been before being but by can cannot "
    "could did didn do does doesn don each else every first for from had has have here how if in inside "
    "instead into is isn it its just ll longer may more most must need needed needs never no not of on once "
    "only or other otherwise our out over own per please rather re require required requires s same should "
    "since so some such sure t than that the their them then there these they this those through to too "
    "under until up use used uses using ve very via was we were what when whenever where which while who "
    "why will with within without won would you your"
)
# Chinese particles, and the hiragana in which Japanese writes its own.
_PARTICLES = "的了是在和与都也就要会请不没未把被必须需\u3041-\u3096"
_SPACES = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256))


@dataclass(frozen=True)
class Terms:
    """The terms of one text, and the pairs of them that stand side by side."""

    terms: frozenset[str]
    neighbours: frozenset[tuple[str, str]]


Profile = tuple[Terms, ...]
"""The terms of a note's body and, if it has one, of its description: a short fact may repeat either."""


def head(description: str, body: str) -> str:
    """The start of a note's body and of its description, in the form that `shortlist` searches."""
    return _fold(f" {body[:_HEAD_CHARS]} {description[:_HEAD_CHARS]} ")


def shortlist(wanted: str, heads: Sequence[str], limit: int) -> list[int]:
    """The positions of the heads most worth comparing with the wanted one.

    It looks for a few substrings, because cutting a thousand heads into terms takes longer than a write.
    """
    probes = _probes(wanted)
    weights, hits = [0.0] * len(heads), [0] * len(heads)
    for probe in probes:
        holders = list(compress(range(len(heads)), map(contains, heads, repeat(probe))))
        rarity = math.log(1 + len(heads) / (1 + len(holders)))
        for at in holders:
            weights[at] += rarity
            hits[at] += 1
    enough = max(1, _MIN_PROBE_SHARE * len(probes))
    found = [at for at, count in enumerate(hits) if count >= enough]
    return nlargest(limit, found, key=lambda at: (weights[at], -abs(len(heads[at]) - len(wanted))))


def profile(content: Content) -> Profile:
    texts = (terms(text[:COMPARED_CHARS]) for text in (content.body, content.description))
    return tuple(Terms(frozenset(found), frozenset(pairwise(found))) for found in texts if found)


def similarity(one: Profile, other: Profile) -> float:
    """From 0.5 to 1 if the two notes are duplicates, and 0 if they are not."""
    return max((_score(a, b) for a in one for b in other), default=0)


def duplicate_pairs(profiles: Sequence[Profile]) -> dict[tuple[int, int], float]:
    """The similarity of every pair of duplicates, by their positions in `profiles`."""
    found: dict[tuple[int, int], float] = {}
    for first, second, score in _scores(profiles):
        if score > found.get((first, second), 0):
            found[first, second] = score
    return found


def _scores(profiles: Sequence[Profile]) -> Iterator[tuple[int, int, float]]:
    # With a bit for each term that recurs, a million pairs are sifted in a fraction of a second.
    counts = Counter(term for texts in profiles for text in texts for term in text.terms)
    bits = {term: bit for bit, (term, count) in enumerate(counts.most_common()) if count > 1}
    rows = [
        (len(text.terms), sum(1 << bits[term] for term in text.terms if term in bits), at, text)
        for at, texts in enumerate(profiles)
        for text in texts
    ]
    rows.sort(key=itemgetter(0))
    for row, (size, mask, at, text) in enumerate(rows):
        # A much smaller text cannot share enough.
        first = bisect_left(rows, size * _MIN_OVERLAP / (2 - _MIN_OVERLAP), key=itemgetter(0))
        for other_size, other_mask, other_at, other in rows[first:row]:
            if 2 * (mask & other_mask).bit_count() >= _MIN_OVERLAP * (size + other_size) and at != other_at:
                yield min(at, other_at), max(at, other_at), _score(text, other)


def _score(a: Terms, b: Terms) -> float:
    shared = len(a.terms & b.terms)
    score = 2 * shared / (len(a.terms) + len(b.terms))
    if score >= _CERTAIN_OVERLAP and shared > 1:
        return score
    if score < _MIN_OVERLAP or shared < _FEWEST_SHARED:
        return 0
    # One phrase in common and the rest their own: the same subject, but not the same thing said of it.
    diverge = min(len(a.terms), len(b.terms)) - shared > 1
    return 0 if diverge and len(a.neighbours & b.neighbours) >= shared - 1 else score


def _fold(text: str) -> str:
    plain = text if text.isascii() else unicodedata.normalize("NFKC", text)
    return plain.casefold().encode(errors="replace").translate(_SPACES).decode()


def terms(text: str) -> list[str]:
    """The words that carry meaning, in order."""
    return list(chain.from_iterable(map(_terms_in, _fold(text).split())))


@lru_cache(maxsize=1 << 15)
def _terms_in(chunk: str) -> tuple[str, ...]:
    return tuple(map(root, _words_in(chunk)))


def _words_in(chunk: str) -> Iterator[str]:
    """The words that are not stop words. A script without spaces gives each character and each pair."""
    for unspaced, word in [("", chunk)] if chunk.isascii() else _scanner().findall(chunk):
        if word and word not in _STOP_WORDS:
            yield word
        for at, character in enumerate(unspaced):
            yield character
            if at + 1 < len(unspaced):
                yield unspaced[at : at + 2]


def _probes(wanted: str) -> list[str]:
    """Substrings to search for: the longest words, which tend to be rare, and the first numbers."""
    words = dict.fromkeys(word for chunk in wanted.split() for word in _words_in(chunk))
    numbers = [f" {word} " for word in words if not word.isalpha()]
    longest = sorted(filter(str.isalpha, words), key=len, reverse=True)[:_WORD_PROBES]
    # The stem of `retries` is `retry`, which it does not start with.
    starts = [f" {stem(word).removesuffix('y')[:6]}" if word.isascii() else word for word in longest]
    return list(dict.fromkeys(starts + numbers[:_NUMBER_PROBES]))


@cache
def _scanner() -> re.Pattern[str]:
    return re.compile(rf"((?:(?![{_PARTICLES}])[{UNSPACED}])+)|([^\W{UNSPACED}]+)")
