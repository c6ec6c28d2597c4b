"""Which live notes are alike, and how much.

Each note is compared once, with the few nearest to it. The results are kept under `checks/`.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from carnet.errors import NotFound
from carnet.notebook import vectors
from carnet.notebook.book import Book
from carnet.notebook.duplicates import age_order
from carnet.notebook.mention_cache import CacheFile
from carnet.notes.graph import Graph
from carnet.notes.links import link_targets
from carnet.notes.model import Content, Note
from carnet.search.meaning import switch
from carnet.search.meaning.embeddings import NoteVectors
from carnet.similarity import overlap, topics
from carnet.similarity.neighbours import TermIndex

SAME_SUBJECT = "they are about the same subject"

_RULES = 1
"""Raise it when the rules change, so that the notes are compared again."""
_MOST_UNSAVED = 8
# When the notebook has grown or shrunk by this factor, what is rare in it is counted again.
_RECOUNT = 1.5
_BY_WORDS, _BY_MEANING = 10, 4

_MIN_SCORE = 0.2
# Two short notes reach a high cosine with a word or two.
_FEWEST_SHARED = 8
_FOR_A_LINK, _FOR_REPLACING = 0.05, 0.2
# Meaning adds this share of its cosine's distance from the usual one of notes that share many words.
_MEANING_SHARE, _USUAL_COSINE = 0.2, 0.6
# Two different facts about one thing can come close to this.
_SAME_MEANING, _SAME_MEANING_SCORE = 0.85, 0.4
_REPLACES = re.compile(r"\b(?:supersed|replac|obsolet|outdated|contradict|corrects|overrid|no longer)", re.I)


class Likeness(NamedTuple):
    older: str
    """A note's `change_id`."""
    newer: str
    score: float
    """About 0.3 for one subject, and about 1 for one text."""
    is_sure: bool
    """Whether they say nearly the same, and do not only share a subject."""
    reason: str
    passages: tuple[str, str]


def alike(book: Book) -> list[Likeness]:
    """The most alike first."""
    return book.cache(_Likenesses, switch.chosen(book.home)).current(book)


class _Text:
    """What is worked out from one note's text, for as long as notes are being compared."""

    def __init__(self, book: Book, note: Note) -> None:
        self.note, self.content = note, Content(note.name, "")
        with suppress(NotFound):
            self.content = book.content(note)
        self.weights = topics.counts(self.content)

    @cached_property
    def profile(self) -> overlap.Profile:
        return overlap.profile(self.content)

    @cached_property
    def passages(self) -> dict[str, frozenset[str]]:
        return topics.passages(self.content.body)


class _Likenesses:
    def __init__(self, book: Book, fingerprint: str | None) -> None:
        self._file = CacheFile(book, "likeness", (_RULES, fingerprint))
        self._uses_meaning = fingerprint is not None
        self._start_from(self._file.load())

    def _start_from(self, stored: dict[str, Any]) -> None:
        self._stored = stored
        self._rarity = topics.Rarity(*stored.get("rarity", (0, {})))
        self._keywords: dict[str, list[str]] = stored.get("keywords", {})
        self._embedded = set(stored.get("embedded", ()))
        self._found = {(each[0], each[1]): Likeness(*each) for each in stored.get("found", ())}
        self._unsaved = _MOST_UNSAVED  # A command may look only once, so the first result is saved.

    def current(self, book: Book) -> list[Likeness]:
        snapshot = book.snapshot()
        live = {note.change_id: note for note in snapshot.own}
        # Erasing removes the file, and what is held here may have the words of the erased note.
        stored = self._file.load()
        if stored is not self._stored:
            self._start_from(stored)
        elif self._keywords.keys() - live.keys() and not self._file.path.exists():
            self._rarity = topics.Rarity(0, {})
        if recount := not len(live) / _RECOUNT <= self._rarity.notes <= len(live) * _RECOUNT:
            self._keywords, self._embedded, self._found = {}, set(), {}
            self._rarity = topics.Rarity(0, {})
        self._keywords = {key: each for key, each in self._keywords.items() if key in live}
        self._found = {pair: each for pair, each in self._found.items() if all(map(live.get, pair))}
        waits_for_meaning = self._uses_meaning and not self._embedded >= live.keys()
        meanings = vectors.note_vectors(book) if waits_for_meaning else None
        embedded = {key for key, note in live.items() if meanings and note.id in meanings}
        newly_embedded = embedded - self._embedded
        if new := [note for key, note in live.items() if key not in self._keywords or key in newly_embedded]:
            self._compare(book, live, new, meanings, recount=recount)
            self._embedded = (self._embedded | embedded) & live.keys()
            self._unsaved += len(new)
            if self._unsaved > _MOST_UNSAVED:
                self._save(book, snapshot.generation)
        return sorted(
            self._found.values(), key=lambda each: (-each.score, live[each.older].name, live[each.newer].name)
        )

    def _compare(
        self,
        book: Book,
        live: dict[str, Note],
        new: Sequence[Note],
        meanings: NoteVectors | None,
        *,
        recount: bool,
    ) -> None:
        texts = {note.change_id: _Text(book, note) for note in new}
        if recount:
            self._rarity = topics.Rarity.among([text.weights for text in texts.values()])
        for key, text in texts.items():
            text.weights = self._rarity.weighted(text.weights)
            self._keywords[key] = self._rarity.keywords(text.weights)
        graph = book.graph()
        for pair in dict.fromkeys(self._candidates(graph, live, new, meanings)):
            for key in pair:
                if key not in texts:
                    texts[key] = _Text(book, live[key])
                    texts[key].weights = self._rarity.weighted(texts[key].weights)
            older, newer = (texts[key] for key in pair)
            cosine = meanings.cosine(older.note.id, newer.note.id) if meanings else None
            self._found.pop(pair, None)
            if likeness := _likeness(graph, older, newer, cosine):
                self._found[pair] = likeness

    def _candidates(
        self, graph: Graph, live: dict[str, Note], new: Sequence[Note], meanings: NoteVectors | None
    ) -> Iterator[tuple[str, str]]:
        index, by_id = TermIndex(self._keywords), {note.id: note for note in live.values()}
        for note in new:
            near = index.nearest(note.change_id, self._keywords[note.change_id], _BY_WORDS)
            ids = [*(live[key].id for key in near), *_linked(graph, note, note.links)]
            if meanings:
                ids += meanings.nearest(note.id, _BY_MEANING)
            for other in (by_id[each] for each in ids if each in by_id and each != note.id):
                older, newer = sorted((note, other), key=age_order)
                yield older.change_id, newer.change_id

    def _save(self, book: Book, generation: str) -> None:
        self._unsaved = 0
        data = {
            "rarity": self._rarity,
            "keywords": self._keywords,
            "embedded": list(self._embedded),
            "found": list(self._found.values()),
        }
        self._file.save(book, data, generation)
        self._stored = data


def _likeness(graph: Graph, older: _Text, newer: _Text, cosine: float | None) -> Likeness | None:
    shared = topics.shared(older.weights, newer.weights)
    score = math.fsum(shared.values()) if len(shared) >= _FEWEST_SHARED else 0
    reason, is_sure = SAME_SUBJECT, False
    if score and cosine is not None:
        score += _MEANING_SHARE * (cosine - _USUAL_COSINE)
    for one, other in ((newer, older), (older, newer)):
        if other.note.id in _linked(graph, one.note, one.note.links):
            lines = (line for line in one.content.body.splitlines() if _REPLACES.search(line))
            targets = [target for line in lines for target in link_targets(line)]
            if other.note.id in _linked(graph, one.note, targets):
                score, reason = score + _FOR_REPLACING, "one may replace the other"
            else:
                score += _FOR_A_LINK
            break
    if same_words := overlap.similarity(older.profile, newer.profile):
        score, is_sure, reason = max(score, same_words), True, "they say nearly the same"
    elif cosine is not None and cosine >= _SAME_MEANING and score < _SAME_MEANING_SCORE:
        score, reason = _SAME_MEANING_SCORE, "they mean nearly the same"
    if score < _MIN_SCORE:
        return None
    passages = (topics.best_passage(older.passages, shared), topics.best_passage(newer.passages, shared))
    return Likeness(older.note.change_id, newer.note.change_id, round(score, 3), is_sure, reason, passages)


def _linked(graph: Graph, source: Note, targets: Sequence[str]) -> list[str]:
    """The ids of the notes that the links lead to."""
    return [note.id for target in targets if (note := graph.resolve(target, source))]
