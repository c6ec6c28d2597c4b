"""The notes that clearly bear on a prompt: by its words, and by its meaning if the model is ready."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from carnet.cues import by_words, words
from carnet.cues.index import Index
from carnet.cues.model import Hit
from carnet.notebook.book import Book
from carnet.search.meaning import switch

_ENOUGH = 0.7
_NEAR_THE_BEST = 0.85
_FEWEST_TERMS = 2
_FEW_NOTES = 3
_AT_LEAST = 0.4
"""A note that shares less of the wording is not chosen, whatever else speaks for it."""
_BY_CHANCE = 0.3
"""What some note usually scores on any prompt. A small notebook may have no runner-up to show it."""
# A note gains for being nearer to the prompt than this cosine, and loses for being further.
_USUAL_COSINE, _MEANING_WEIGHT = 0.38, 2.0
_LONGEST_EMBEDDED = 600

_LOADED: set[str | None] = set()
"""The fingerprint of the model that `prepare` has loaded. Like the model, it belongs to the process."""


def hits(book: Book, index: Index, prompt: str) -> Iterator[Hit]:
    overlaps = by_words.overlaps(index, prompt)
    scores = {note: each.score for note, each in overlaps.items()}
    likely = [
        note for note, each in overlaps.items() if each.terms >= _FEWEST_TERMS and each.score >= _AT_LEAST
    ]
    if not likely:
        return
    if _LOADED and switch.chosen(book.home) in _LOADED:
        nearness = _nearness(book, prompt)
        for note in scores:
            scores[note] += _MEANING_WEIGHT * (
                nearness.get(index.notes[note].id, _USUAL_COSINE) - _USUAL_COSINE
            )
    yield from _by_identifier(index, prompt, {note: scores[note] for note in likely})
    on_topic = [note for note in likely if overlaps[note].is_in_heading]
    best = max((scores[note] for note in on_topic), default=0)
    for note in on_topic:
        lead = _lead(note, scores) if overlaps[note].terms > _FEWEST_TERMS else 0
        if scores[note] + lead >= _ENOUGH and scores[note] >= _NEAR_THE_BEST * best:
            yield Hit(note, scores[note], "", "It shares the prompt's rarer words.", prompt)


def prepare(book: Book) -> None:
    """Load the model and the vectors, if meaning is on. Until then, words decide alone."""
    from carnet.notebook import vectors

    if vectors.chosen_model(book):
        _nearness(book, "any words")
        _LOADED.clear()
        _LOADED.add(switch.chosen(book.home))


def _lead(note: str, scores: Mapping[str, float]) -> float:
    """How far the note is ahead of every other, which counts as evidence for it."""
    return max(0, scores[note] - max([_BY_CHANCE, *(scores[other] for other in scores if other != note)]))


def _by_identifier(index: Index, prompt: str, scores: Mapping[str, float]) -> Iterator[Hit]:
    """The notes whose heading or opening has an identifier from the prompt, if few do."""
    table = index.table(by_words.leading_names)
    for name in table.keys() & words.fixed_words(prompt):
        # A word such as `TypeScript` is as likely to be a product as a class.
        may_be_product = name.isalpha() and name[0].isupper() and not name.isupper()
        if len(table[name]) <= _FEW_NOTES and not may_be_product:
            for note in scores.keys() & table[name]:
                yield Hit(note, scores[note], "", f"It is about `{name}`.", name)


def _nearness(book: Book, prompt: str) -> Mapping[str, float]:
    from carnet.notebook import vectors
    from carnet.search import blend
    from carnet.search.words.bm25 import Matches

    meant = blend.to_embed(prompt[:_LONGEST_EMBEDDED], Matches())
    return vectors.nearness(book, meant, catch_up=False) if meant else {}
