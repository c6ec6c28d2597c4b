"""Scores notes by BM25F, as one flat OR of a query's terms.

The sums are taken here, from Whoosh's postings. Its own scorer counts deleted notes in its statistics,
so that a score would depend on the order of past edits, and it saturates each field on its own.
"""

import math
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass

from carnet.search.words import tokens
from carnet.search.words.segments import FIELDS, Entry, Part

# The textbook constants.
_K1 = 1.2
_B = 0.75
# A name and a description say what a note is about; a body mentions much else.
_FIELD_WEIGHTS = (3.0, 1.0)
# A word that was typed in full beats one that only starts that way.
_UNFINISHED = 0.7
# A question of so many terms is about something else if no note reaches this share of its ceiling. Among many
# notes, chance goes further. A pasted page is asked for no more than a question of the usual length.
_FEWEST_TO_DOUBT = 3
_STRAY, _STRAY_GROWTH = 0.04, 0.025
_USUAL_TERMS = 8
# An identifier that more notes hold is the name of a topic, and does not single them out.
_RARE = 3

Holders = Mapping[str, Mapping[int, float]]


@dataclass(frozen=True)
class Matches:
    """What the words of a query found. Notes go by id."""

    ranked: Sequence[tuple[str, float]] = ()
    """Every note that shares a word with it, and its score: best first, then by name and id."""
    ceiling: float = 0
    """The score that a note full of all its words would approach."""
    named: Set[str] = frozenset()
    """The notes whose name it is."""
    exact: Set[str] = frozenset()
    """The notes that hold its only word, or a rare identifier of it."""
    held: Set[str] = frozenset()
    """Its terms that some note holds."""
    certain: bool = False
    """Whether the matches stand whatever it means: a note has it in full, or it has only been begun."""
    on_topic: bool = False
    """Whether words alone should answer: it is short or a list, or a note shares more than a stray word."""
    unfinished: bool = False
    """Whether its last word is in no note, but begins a word that is."""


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

    def match(self, text: str, prefix: bool) -> Matches:
        if not self._entries:
            return Matches()
        query = tokens.parse(text, prefix)
        scores: dict[int, float] = {}
        holders = {term: self._having(term) for term in query.terms}
        ceilings = {term: self._add(scores, holders[term], weight) for term, weight in query.terms.items()}
        for word, weight in query.literals.items():
            self._add(scores, self._containing(f" {word} "), weight)
        begun = {word: self._containing(f" {word}") for word in query.prefixes}
        for word, weight in query.prefixes.items():
            self._add(scores, begun[word], weight * _UNFINISHED)
        last = {tokens.term(word) or "" for word in begun}
        unfinished = any(begun.values()) and not any(map(holders.get, last))
        asked = {term: weight for term, weight in query.terms.items() if not (unfinished and term in last)}
        entries = self._entries
        best, ceiling = max(scores.values(), default=0.0), sum(map(ceilings.__getitem__, asked))
        named = self._named.get(tokens.name_key(text), []) if text.strip() else []
        for place in named:
            scores[place] = best + (2 if entries[place].name == text.strip() else 1)
        order = sorted([(-score, entries[place].name, entries[place].id) for place, score in scores.items()])
        exact = _exact(text, holders)
        size = sum(asked.values())
        short = size < _FEWEST_TO_DOUBT
        certain = (short and unfinished) or bool(named or exact or _holding_all(asked, holders))
        stray = (_STRAY + _STRAY_GROWTH * math.log(len(entries))) * _USUAL_TERMS / max(size, _USUAL_TERMS)
        return Matches(
            ranked=[(note, -score) for score, _, note in order],
            ceiling=ceiling,
            named={entries[place].id for place in named},
            exact={entries[place].id for place in exact},
            held={term for term in asked if holders[term]},
            certain=certain,
            on_topic=certain or short or best >= stray * ceiling or not tokens.is_sentence(text),
            unfinished=unfinished,
        )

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

    def _add(self, scores: dict[int, float], counts: dict[int, float], weight: float) -> float:
        """Returns the most that the term could add to a score."""
        rarity = math.log(1 + (len(self._entries) - len(counts) + 0.5) / (len(counts) + 0.5))
        ceiling = weight * rarity * (_K1 + 1)
        for place, count in counts.items():
            scores[place] = scores.get(place, 0.0) + ceiling * count / (_K1 + count)
        return ceiling


def _exact(text: str, holders: Holders) -> set[int]:
    chunks = text[: tokens.MAX_QUERY_CHARS].split()
    if len(chunks) == 1:
        return _holding_all(holders, holders)
    identifiers = dict.fromkeys(filter(tokens.is_identifier, chunks))
    each = (_holding_all(tokens.parse(chunk).terms, holders) for chunk in identifiers)
    return {place for places in each if len(places) <= _RARE for place in places}


def _holding_all(terms: Iterable[str], holders: Holders) -> set[int]:
    rarest, *others = sorted((holders.get(term, {}) for term in terms), key=len) or [{}]
    return {place for place in rarest if all(place in other for other in others)}
