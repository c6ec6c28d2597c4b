"""Scores notes by BM25F, as one flat OR of a query's terms.

The sums are taken here, from Whoosh's postings. Its own scorer counts deleted notes in its statistics,
so that a score would depend on the order of past edits, and it saturates each field on its own.
"""

import math
from collections.abc import Sequence

from carnet.search import tokens
from carnet.search.segments import FIELDS, Entry, Part

# The textbook constants.
_K1 = 1.2
_B = 0.75
# A name and a description say what a note is about; a body mentions much else.
_FIELD_WEIGHTS = (3.0, 1.0)
# A word that was typed in full beats one that only starts that way.
_UNFINISHED = 0.7


class Ranker:
    def __init__(self, parts: Sequence[Part]) -> None:
        self._entries: list[Entry] = []
        # For each segment, the place in `_entries` of each of its live notes.
        self._places = []
        for part in parts:
            live = part.live()
            places = {number: place for place, (number, _) in enumerate(live, len(self._entries))}
            self._places.append((part.segment, places))
            self._entries += [entry for _, entry in live]
        # For each field and note, what one occurrence is worth.
        self._worth: list[list[float]] = []
        for field, weight in enumerate(_FIELD_WEIGHTS):
            lengths = [entry.lengths[field] for entry in self._entries]
            mean = sum(lengths) / len(lengths) if any(lengths) else 1
            self._worth.append([weight / (1 - _B + _B * length / mean) for length in lengths])
        self._named: dict[str, list[int]] = {}
        for place, entry in enumerate(self._entries):
            self._named.setdefault(entry.name_key, []).append(place)

    def rank(self, text: str, prefix: bool) -> list[tuple[str, float]]:
        """Every note that matches, best first, then by name and id."""
        if not self._entries:
            return []
        query = tokens.parse(text, prefix)
        scores: dict[int, float] = {}
        for term, weight in query.terms.items():
            self._add(scores, self._having(term), weight)
        for word, weight in query.literals.items():
            self._add(scores, self._containing(f" {word} "), weight)
        for word, weight in query.prefixes.items():
            self._add(scores, self._containing(f" {word}"), weight * _UNFINISHED)
        entries = self._entries
        best = max(scores.values(), default=0.0)
        if text.strip():
            for place in self._named.get(tokens.name_key(text), ()):
                scores[place] = best + (2 if entries[place].name == text.strip() else 1)
        order = sorted([(-score, entries[place].name, entries[place].id) for place, score in scores.items()])
        return [(note, -score) for score, _, note in order]

    def _having(self, term: str) -> dict[int, float]:
        counts: dict[int, float] = {}
        for field, worth in zip(FIELDS, self._worth, strict=True):
            for segment, places in self._places:
                for number, count in segment.postings(field, term):
                    place = places.get(number)
                    if place is not None:
                        counts[place] = counts.get(place, 0.0) + count * worth[place]
        return counts

    def _containing(self, needle: str) -> dict[int, float]:
        counts: dict[int, float] = {}
        for field, worth in enumerate(self._worth):
            for place, entry in enumerate(self._entries):
                if needle in entry.words[field]:
                    counts[place] = counts.get(place, 0.0) + worth[place]
        return counts

    def _add(self, scores: dict[int, float], counts: dict[int, float], weight: float) -> None:
        rarity = math.log(1 + (len(self._entries) - len(counts) + 0.5) / (len(counts) + 0.5))
        ceiling = weight * rarity * (_K1 + 1)
        for place, count in counts.items():
            scores[place] = scores.get(place, 0.0) + ceiling * count / (_K1 + count)
