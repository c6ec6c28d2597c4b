"""The notes that may bear on a prompt: by its words, and by its meaning if the model is ready."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Mapping

from carnet.cues import by_words, words
from carnet.cues.index import Index
from carnet.cues.model import Candidate
from carnet.notebook.book import Book
from carnet.search.meaning import switch

_NEAREST = 3
_LONGEST_EMBEDDED = 600

_LOADED: set[str | None] = set()
"""The fingerprint of the model that `prepare` has loaded. Like the model, it belongs to the process."""


def candidates(book: Book, index: Index, prompt: str) -> Iterator[Candidate]:
    by_id = _nearness(book, prompt) if _LOADED and switch.chosen(book.home) in _LOADED else {}
    cosines = {key: by_id[note.id] for key, note in index.notes.items() if note.id in by_id} if by_id else {}
    nearest = heapq.nlargest(_NEAREST, cosines, key=cosines.__getitem__)
    overlaps = by_words.overlaps(index, words.without_grammar(prompt), also=nearest)
    for note, (signs, has_two_words, _) in overlaps.items():
        if has_two_words and note in cosines:
            rival = max((cosines[other] for other in nearest if other != note), default=0)
            signs |= {"meaning": cosines[note], "meaning of the best rival": rival}
            why = "It is close to the prompt in words and meaning."
            yield Candidate(note, "prompt with meaning", signs, "", why, prompt)
        elif has_two_words:
            yield Candidate(note, "prompt", signs, "", "It shares the prompt's rarer words.", prompt)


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
