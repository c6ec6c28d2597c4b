"""One ranking from words and meaning. docs/search.md says on which data the constants were chosen."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping

from carnet.search.words import tokens
from carnet.search.words.bm25 import Matches

# A cosine and a share of the words' ceiling both run up to 1, whatever the other notes score.
_MEANING = 2 / 3
# The least blend that is no accident, and its growth: the nearest of many unrelated notes is nearer than that
# of few. The best note must reach the first, or the query is about something else; the others, the second.
_ANSWER, _ANSWER_GROWTH = 0.14, 0.026
_FLOOR, _FLOOR_GROWTH = 0.17, 0.012
_FEWEST_LETTERS = 3
_LAST_LATIN = "\u024f"


def to_embed(query: str, matches: Matches) -> str:
    """What of a query has a meaning that the model can read. Often nothing."""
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
    """Whether the notes speak a language that the model does not, such as the names of tools.

    Meaning then cannot say that the query is about something else.
    """
    words = {word for word in tokens.words(text) if tokens.term(word)}
    strange = [word for word in words if not knows(word)]
    return 2 * len(strange) >= len(words) and any(tokens.term(word) in matches.held for word in strange)


def rank(matches: Matches, nearness: Mapping[str, float], *, jargon: bool = False) -> list[str]:
    """The ids of the notes to show, best first. A note without vectors is judged by its words alone."""
    worded = dict(matches.ranked)
    if not nearness:
        return list(worded) if matches.on_topic else []
    crowd = math.log(len(nearness))
    floor = _FLOOR + _FLOOR_GROWTH * crowd
    scores = {}
    for note, score in worded.items():
        share = min(1, score / matches.ceiling) if matches.ceiling else 0
        scores[note] = _MEANING * nearness.get(note, share) + (1 - _MEANING) * share
    for note, cosine in nearness.items():
        if _MEANING * cosine >= floor and note not in scores:
            scores[note] = _MEANING * cosine
    convincing = {note for note, score in scores.items() if score >= floor and note in nearness}
    if all(scores[note] < _ANSWER + _ANSWER_GROWTH * crowd for note in convincing):
        convincing = set()
    if matches.certain or (matches.on_topic and (convincing or jargon)):
        shown = list(scores)
    else:
        shown = [note for note in scores if note in convincing or (matches.on_topic and note not in nearness)]
    shown.sort(key=lambda note: (note not in matches.exact, -scores[note]))
    named = [note for note in worded if note in matches.named] if matches.named else []
    return [*named, *(note for note in shown if note not in matches.named)]
