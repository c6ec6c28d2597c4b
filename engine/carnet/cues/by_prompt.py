"""The notes that clearly bear on a prompt: by its words, and by its meaning if the model is ready."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from carnet.cues import by_words
from carnet.cues.index import Index
from carnet.cues.model import Hit
from carnet.notebook.book import Book
from carnet.search.meaning import switch

_ENOUGH = 0.7
_NEAR_THE_BEST = 0.85
_FEWEST_TERMS = 2
_WORTH_EMBEDDING = 0.4
# A note gains for being nearer to the prompt than this cosine, and loses for being further.
_USUAL_COSINE, _MEANING_WEIGHT = 0.38, 2.0
_LONGEST_EMBEDDED = 600

_LOADED: set[str | None] = set()
"""The fingerprint of the model that `prepare` has loaded. Like the model, it belongs to the process."""


def hits(book: Book, index: Index, prompt: str) -> Iterator[Hit]:
    scores = {
        note: each.score
        for note, each in by_words.overlaps(index, prompt).items()
        if each.terms >= _FEWEST_TERMS and each.score >= _WORTH_EMBEDDING
    }
    if scores and _LOADED and switch.chosen(book.home) in _LOADED:
        nearness = _nearness(book, prompt)
        for note in scores:
            scores[note] += _MEANING_WEIGHT * (
                nearness.get(index.notes[note].id, _USUAL_COSINE) - _USUAL_COSINE
            )
    for note, score in scores.items():
        if score >= max(_ENOUGH, _NEAR_THE_BEST * max(scores.values())):
            yield Hit(note, score, "", "It shares the prompt's rarer words.", prompt)


def prepare(book: Book) -> None:
    """Load the model and the vectors, if meaning is on. Until then, words decide alone."""
    from carnet.notebook import vectors

    if vectors.chosen_model(book):
        _nearness(book, "any words")
        _LOADED.clear()
        _LOADED.add(switch.chosen(book.home))


def _nearness(book: Book, prompt: str) -> Mapping[str, float]:
    from carnet.notebook import vectors
    from carnet.search import blend
    from carnet.search.words.bm25 import Matches

    meant = blend.to_embed(prompt[:_LONGEST_EMBEDDED], Matches())
    return vectors.nearness(book, meant, catch_up=False) if meant else {}
