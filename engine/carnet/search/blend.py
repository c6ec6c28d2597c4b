"""One ranking from words and meaning. docs/search.md explains the constants."""

from __future__ import annotations

import math
from collections.abc import Mapping, Set

from carnet.search.words import tokens
from carnet.search.words.bm25 import Matches

# A cosine and a share of the highest possible word score both run up to 1, whatever the other notes score.
_MEANING_WEIGHT = 2 / 3
# The lowest score of a strong match, and of a note that shares no word with the query.
# Both grow with the logarithm of the number of notes, since chance gives higher scores among more notes.
_MIN_STRONG, _MIN_STRONG_GROWTH = 0.14, 0.026
_MIN_OTHER, _MIN_OTHER_GROWTH = 0.17, 0.012
_FEWEST_LETTERS = 3
_LAST_LATIN = "\u024f"


def to_embed(query: str, matches: Matches) -> str:
    """The part of the query to give to the model; "" if the model would make no sense of it."""
    chunks = query[: tokens.MAX_QUERY_CHARS].split()
    if matches.unfinished:
        chunks = chunks[:-1]
    text = " ".join(chunks)
    letters = [character for character in text if character.isalpha()]
    # To an English model, any two texts in another script are much alike.
    latin = sum(letter <= _LAST_LATIN for letter in letters)
    if latin < max(_FEWEST_LETTERS, len(letters) / 2) or not tokens.parse(text).terms:
        return ""
    return "" if len(chunks) == 1 and tokens.is_identifier(text) else text


def scores(matches: Matches, nearness: Mapping[str, float]) -> dict[str, float]:
    """The score of each note that shares a word with the query or is near to it. Empty without meaning.

    A note without vectors is judged by its words alone.
    """
    if not nearness:
        return {}
    found = {}
    for note, score in zip(matches.ranked, matches.scores, strict=True):
        share = min(1, score / matches.max_score) if matches.max_score else 0
        found[note] = _MEANING_WEIGHT * nearness.get(note, share) + (1 - _MEANING_WEIGHT) * share
    floor = _MIN_OTHER + _MIN_OTHER_GROWTH * math.log(len(nearness))
    for note, cosine in nearness.items():
        if _MEANING_WEIGHT * cosine >= floor and note not in found:
            found[note] = _MEANING_WEIGHT * cosine
    return found


def rank(matches: Matches, scored: Mapping[str, float]) -> list[str]:
    """The ids of the notes to show, best first: by their `scores` if there are any, and else by words."""
    if not scored:
        return list(matches.ranked)
    named = [note for note in matches.ranked if note in matches.named] if matches.named else []
    others = [note for note in scored if note not in matches.named]
    return [*named, *sorted(others, key=lambda note: (note not in matches.exact, -scored[note]))]


def strong(matches: Matches, scored: Mapping[str, float], nearness: Mapping[str, float]) -> Set[str]:
    """The notes that match better than they would by chance, by their words or by their meaning."""
    if not scored:
        return matches.strong
    floor = _MIN_STRONG + _MIN_STRONG_GROWTH * math.log(len(nearness))
    return matches.strong | {note for note, score in scored.items() if score >= floor and note in nearness}
