"""Scores notes by BM25F, as one flat OR of a query's terms.

The sums are taken here, from Whoosh's postings. Its own scorer counts deleted notes in its statistics,
so that a score would depend on the order of past edits, and it saturates each field on its own.
It is also slower: benchmarks/libraries.py compares the two.
"""

import itertools
import math
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from operator import attrgetter, neg

from carnet.search.words import tokens, typos
from carnet.search.words.segments import FIELDS, Entry, Part

# The textbook constants.
_K1 = 1.2
_B = 0.75
# A name and a description say what a note is about; a body mentions much else.
_FIELD_WEIGHTS = (3.0, 1.0)
# A word that was typed in full beats one that only starts that way.
_PREFIX_WEIGHT = 0.7
# A word that was guessed from a mistyped one counts for less, since it may have been typed as meant.
_CORRECTED_WEIGHT = 0.5
# The form that was typed beats another, since a note's language is a guess.
_FORM_WEIGHT = 0.7
# With more terms, a strong match by the others is enough, and saves looking for corrections.
_FEW_TERMS = 4
# The least strength of a strong match. It grows with the logarithm of the number of notes, as chance does.
_MIN_STRENGTH, _MIN_STRENGTH_GROWTH = 0.38, 0.03
# An identifier that more notes hold is the name of a topic, and does not single them out.
_RARE = 3

# For each term, its weighted count in each note that has it.
TermCounts = Mapping[str, Mapping[int, float]]


@dataclass(frozen=True)
class Matches:
    """The result of searching by words. Notes are given by id."""

    ranked: Sequence[str] = ()
    """Every note that shares a word with the query: best first, then by name and id."""
    scores: Sequence[float] = ()
    """The score of each of those."""
    max_score: float = 0
    """The upper limit of any note's score for this query."""
    named: Set[str] = frozenset()
    """The notes whose name is the query."""
    exact: Set[str] = frozenset()
    """The notes that contain the query's only word, or a rare identifier from it."""
    strong: Set[str] = frozenset()
    """The notes that share more with the query than a stray word or two."""
    unfinished: bool = False
    """Whether the query's last word is in no note, but is the start of a word that is."""


class Ranker:
    def __init__(self, parts: Sequence[Part]) -> None:
        self._entries: list[Entry] = []
        # For each segment, the place in `_entries` of each of its live notes.
        self._places = []
        for part in parts:
            live = part.live()
            self._places.append((part.segment, dict(zip(live, itertools.count(len(self._entries))))))
            self._entries += live.values()
        # For each field and note, what one occurrence is worth.
        self._weights: list[list[float]] = []
        for field, weight in enumerate(_FIELD_WEIGHTS):
            lengths = [entry.lengths[field] for entry in self._entries]
            mean = sum(lengths) / len(lengths) if any(lengths) else 1
            by_length = {length: weight / (1 - _B + _B * length / mean) for length in set(lengths)}
            self._weights.append(list(map(by_length.__getitem__, lengths)))
        self._ids = [entry.id for entry in self._entries]
        self._tie_breaks = [f"{entry.name}\0{entry.id}" for entry in self._entries]
        self._name_keys = [entry.name_key for entry in self._entries]
        self._words_by_language: dict[str, list[str]] = {}
        for entry in filter(attrgetter("languages"), self._entries):
            for code in entry.languages:
                self._words_by_language.setdefault(code, []).extend(entry.words)

    def match(self, text: str, prefix: bool, forgive: bool = False) -> Matches:
        if not self._entries:
            return Matches()
        query = tokens.parse(text, prefix)
        scores: dict[int, float] = {}
        forms = tokens.query_forms(text, self._words_by_language)
        counts = {term: self._count_with_forms(term, forms.get(term, ())) for term in query.terms}
        max_scores = {term: self._add(scores, counts[term], weight) for term, weight in query.terms.items()}
        for word, weight in query.literals.items():
            self._add(scores, self._count_substring(f" {word} "), weight)
        begun = {word: self._count_substring(f" {word}") for word in query.prefixes}
        for word, weight in query.prefixes.items():
            self._add(scores, begun[word], weight * _PREFIX_WEIGHT)
        last = {tokens.term(word) or "" for word in begun}
        unfinished = any(begun.values()) and not any(map(counts.get, last))
        asked = {term: weight for term, weight in query.terms.items() if not (unfinished and term in last)}
        unknown = {term for term in asked if not counts[term]}
        least = self._least_strong_score(asked, counts)
        if forgive and unknown and (len(asked) <= _FEW_TERMS or max(scores.values(), default=0) < least):
            for term, guessed in self._count_corrections(text, unknown).items():
                self._add(scores, guessed, asked[term] * _CORRECTED_WEIGHT)
        entries = self._entries
        best, max_score = max(scores.values(), default=0.0), sum(map(max_scores.__getitem__, asked))
        named = self._named(tokens.name_key(text)) if text.strip() else []
        for place in named:
            scores[place] = best + (2 if entries[place].name == text.strip() else 1)
        order = sorted(sorted(scores, key=self._tie_breaks.__getitem__), key=scores.__getitem__, reverse=True)
        ranked, in_order = list(map(self._ids.__getitem__, order)), list(map(scores.__getitem__, order))
        exact = _exact(text, counts)
        certain = (*named, *exact, *_with_all_terms(asked, counts))
        return Matches(
            ranked=ranked,
            scores=in_order,
            max_score=max_score,
            named={entries[place].id for place in named},
            exact={entries[place].id for place in exact},
            strong={entries[place].id for place in certain}
            | set(ranked[: bisect_right(in_order, -least, key=neg)]),
            unfinished=unfinished,
        )

    def _named(self, key: str) -> list[int]:
        if key not in self._name_keys:
            return []
        return [place for place, each in enumerate(self._name_keys) if each == key]

    def _least_strong_score(self, asked: Mapping[str, float], counts: TermCounts) -> float:
        """A note's strength is its share of the highest score, times the root of the number of terms.

        The root is there because a longer query has more words that the right note lacks. A term that no
        note has counts like one that a single note has, or in a small notebook it would outweigh the rest.
        """
        most = sum(weight * self._rarity(len(counts[term]) or 1) for term, weight in asked.items()) * (
            _K1 + 1
        )
        strength = _MIN_STRENGTH + _MIN_STRENGTH_GROWTH * math.log(len(self._entries))
        return strength * most / math.sqrt(max(1, sum(asked.values())))

    def _count_corrections(self, text: str, unknown: Set[str]) -> dict[str, dict[int, float]]:
        """For each unknown term, the counts of the commonest word that is one typing error from it.

        Identifiers are meant to the letter.
        """
        chunks = text[: tokens.MAX_QUERY_CHARS].split()
        words = tokens.words(" ".join(chunk for chunk in chunks if not tokens.is_identifier(chunk)))
        found = {}
        for term, word in {tokens.term(word) or "": word for word in words}.items():
            if term in unknown and (spellings := typos.corrections(word)):
                known = {each for segment, _ in self._places for each in segment.vocabulary & spellings}
                terms = sorted({tokens.term(each) or "" for each in known})
                # A mistyped stop word is no more worth finding than the word itself.
                if terms and "" not in terms:
                    found[term] = max(map(self._count_term, terms), key=len)
        return found

    def _count_with_forms(self, term: str, forms: Iterable[str]) -> dict[int, float]:
        counts = self._count_term(term)
        for form in forms:
            for place, count in self._count_term(form).items():
                counts[place] = max(counts.get(place, 0.0), count * _FORM_WEIGHT)
        return counts

    def _count_term(self, term: str) -> dict[int, float]:
        counts: dict[int, float] = {}
        for field, weights in zip(FIELDS, self._weights, strict=True):
            for segment, places in self._places:
                for number, count in segment.postings(field, term):
                    place = places.get(number)
                    if place is not None:
                        counts[place] = counts.get(place, 0.0) + count * weights[place]
        return counts

    def _count_substring(self, needle: str) -> dict[int, float]:
        counts: dict[int, float] = {}
        for field, weights in enumerate(self._weights):
            for place, entry in enumerate(self._entries):
                if needle in entry.words[field]:
                    counts[place] = counts.get(place, 0.0) + weights[place]
        return counts

    def _add(self, scores: dict[int, float], counts: dict[int, float], weight: float) -> float:
        """Adds one term's part to `scores`. Returns the most that the term could add to a score."""
        max_score = weight * self._rarity(len(counts)) * (_K1 + 1)
        for place, count in counts.items():
            scores[place] = scores.get(place, 0.0) + max_score * count / (_K1 + count)
        return max_score

    def _rarity(self, holders: int) -> float:
        return math.log(1 + (len(self._entries) - holders + 0.5) / (holders + 0.5))


def _exact(text: str, counts: TermCounts) -> set[int]:
    chunks = text[: tokens.MAX_QUERY_CHARS].split()
    if len(chunks) == 1:
        return _with_all_terms(counts, counts)
    identifiers = dict.fromkeys(filter(tokens.is_identifier, chunks))
    each = (_with_all_terms(tokens.parse(chunk).terms, counts) for chunk in identifiers)
    return {place for places in each if len(places) <= _RARE for place in places}


def _with_all_terms(terms: Iterable[str], counts: TermCounts) -> set[int]:
    rarest, *others = sorted((counts.get(term, {}) for term in terms), key=len) or [{}]
    return {place for place in rarest if all(place in other for other in others)}
