"""One ranking from words and meaning. docs/search.md says on which data the constants were chosen."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping

from carnet.search.words import tokens
from carnet.search.words.bm25 import Matches

# A cosine and a share of the highest possible word score both run up to 1, whatever the other notes score.
_MEANING_WEIGHT = 2 / 3
# The lowest scores that count: for the best note, or else the query is off topic, and for any other note.
# Both grow with the logarithm of the number of notes, since chance gives higher scores among more notes.
_MIN_BEST, _MIN_BEST_GROWTH = 0.14, 0.026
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


def is_jargon(text: str, matches: Matches, knows: Callable[[str], bool]) -> bool:
    """Whether half the query's words are unknown to the model, such as names of tools, and a note has one.

    A low cosine then does not show that the query is off topic.
    """
    words = {word for word in tokens.words(text) if tokens.term(word)}
    unknown = [word for word in words if not knows(word)]
    return 2 * len(unknown) >= len(words) and any(
        tokens.term(word) in matches.known_terms for word in unknown
    )


def rank(matches: Matches, nearness: Mapping[str, float], *, jargon: bool = False) -> list[str]:
    """The ids of the notes to show, best first. A note without vectors is judged by its words alone."""
    word_scores = dict(matches.ranked)
    if not nearness:
        return list(word_scores) if matches.on_topic else []
    log_notes = math.log(len(nearness))
    floor = _MIN_OTHER + _MIN_OTHER_GROWTH * log_notes
    scores = {}
    for note, score in word_scores.items():
        share = min(1, score / matches.max_score) if matches.max_score else 0
        scores[note] = _MEANING_WEIGHT * nearness.get(note, share) + (1 - _MEANING_WEIGHT) * share
    for note, cosine in nearness.items():
        if _MEANING_WEIGHT * cosine >= floor and note not in scores:
            scores[note] = _MEANING_WEIGHT * cosine
    convincing = {note for note, score in scores.items() if score >= floor and note in nearness}
    if all(scores[note] < _MIN_BEST + _MIN_BEST_GROWTH * log_notes for note in convincing):
        convincing = set()
    if matches.certain or (matches.on_topic and (convincing or jargon)):
        shown = list(scores)
    else:
        shown = [note for note in scores if note in convincing or (matches.on_topic and note not in nearness)]
    shown.sort(key=lambda note: (note not in matches.exact, -scores[note]))
    named = [note for note in word_scores if note in matches.named] if matches.named else []
    return [*named, *(note for note in shown if note not in matches.named)]
