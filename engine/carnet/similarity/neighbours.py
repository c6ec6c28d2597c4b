"""Finding the texts that share the most rare terms with one, without comparing it with all."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from heapq import nlargest
from operator import itemgetter

_PROBES = 16
# Of the texts that hold a term, only so many are looked at, which bounds the work for each text.
_MOST_HOLDERS = 60


class TermIndex:
    """Texts by key, each given as its terms."""

    def __init__(self, texts: Mapping[str, Iterable[str]]) -> None:
        self._holders: defaultdict[str, list[str]] = defaultdict(list)
        self._size = len(texts)
        for key, terms in texts.items():
            for term in terms:
                self._holders[term].append(key)

    def nearest(self, key: str, terms: Iterable[str], limit: int) -> list[str]:
        """The keys of the texts nearest to one of them, the nearest first."""
        shared = [holders for term in terms if len(holders := self._holders[term]) > 1]
        weights: defaultdict[str, float] = defaultdict(float)
        for holders in sorted(shared, key=len)[:_PROBES]:
            rarity = math.log(1 + self._size / len(holders))
            for other in holders[:_MOST_HOLDERS]:
                weights[other] += rarity
        weights.pop(key, None)
        return [other for other, _ in nlargest(limit, weights.items(), key=itemgetter(1))]
