"""Searching an open notebook."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from weakref import WeakKeyDictionary, proxy

from carnet.errors import Invalid
from carnet.notebook import embedding, judging
from carnet.notebook.book import Book, Progress
from carnet.notebook.reading import Filter
from carnet.notes.model import Note
from carnet.search import blending, switch
from carnet.search.index import Document, Index

_LONGEST_QUERY = 32_768

_OPEN: WeakKeyDictionary[Book, Index] = WeakKeyDictionary()


@dataclass(frozen=True)
class Found:
    notes: list[Note]
    withheld: list[Note]
    """The stale notes that would have been among them, by name and reason only."""


def search(
    book: Book, query: str, *, limit: int | None = None, wanted: Filter | None = None, prefix: bool = False
) -> list[Note]:
    """Best first, stale notes included: for a person. With `prefix`, the last word may be unfinished."""
    book.require_person("read stale notes")
    return list(islice(_matches(book, query, wanted, prefix), limit))


def servable(book: Book, query: str, limit: int, wanted: Filter | None = None) -> Found:
    """The best notes that still hold."""
    found = Found([], [])
    for note in _matches(book, query, wanted, False):
        if len(found.notes) >= limit:
            break
        if note.freshness != "stale":
            found.notes.append(note)
        elif len(found.withheld) < limit:
            found.withheld.append(judging.nameplate(note))
    return found


def _matches(book: Book, query: str, wanted: Filter | None, prefix: bool) -> Iterator[Note]:
    if len(query) > _LONGEST_QUERY and not prefix:
        raise Invalid(
            f"The query has {len(query):,} characters, and the limit is {_LONGEST_QUERY:,}. "
            "Search for its key words."
        )
    ranked = _ranked(book, query, prefix)
    notes = judging.judged(book).by_id
    found = (notes[note_id] for note_id in ranked if note_id in notes)
    return (note for note in found if wanted is None or wanted.admits(note))


def _ranked(book: Book, query: str, prefix: bool) -> list[str]:
    matches = _index(book).match(query, prefix=prefix)
    meant = blending.to_embed(query, matches) if switch.chosen(book.home) else ""
    # Someone who types has a loop running, and a keystroke must not wait for what the loop will do.
    nearness = embedding.nearness(book, meant, catch_up=not prefix) if meant else {}
    model = embedding.chosen_model(book) if nearness else None
    jargon = model is not None and blending.is_jargon(meant, matches, model.knows)
    return blending.rank(matches, nearness, jargon=jargon)


def prepare(book: Book, progress: Progress | None = None) -> None:
    """Index now, so that the next search need not."""
    _index(book).refresh(progress)


def _index(book: Book) -> Index:
    if book not in _OPEN:
        _OPEN[book] = Index(book.layout.index, _Corpus(proxy(book)))
    return _OPEN[book]


class _Corpus:
    def __init__(self, book: Book) -> None:
        self._book = book

    def generation(self) -> str:
        return self._book.generation()

    def versions(self) -> Mapping[str, str]:
        return {note.id: f"{note.revision}:{note.updated}" for note in self._book.visible()}

    def documents(self, ids: Sequence[str]) -> Iterator[Document]:
        notes = {note.id: note for note in self._book.visible()}
        for note in filter(None, map(notes.get, ids)):
            if revision := self._book.keeper(note).ledger.notes.revision(note.id, note.revision):
                yield Document(note.id, note.name, note.description, revision.content.body, note.files)
