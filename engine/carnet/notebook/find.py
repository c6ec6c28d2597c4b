"""Searching an open notebook."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from weakref import WeakKeyDictionary, proxy

from carnet.notebook.book import Book, Progress
from carnet.notebook.reading import Filter
from carnet.notes.model import Note
from carnet.search.index import Document, Index

_OPEN: WeakKeyDictionary[Book, Index] = WeakKeyDictionary()


def search(
    book: Book, query: str, *, limit: int | None = None, wanted: Filter | None = None, prefix: bool = False
) -> list[Note]:
    """Best first. With `prefix`, the last word may be unfinished."""
    ranked = _index(book).search(query, prefix=prefix)
    notes = {note.id: note for note in book.notes()}
    found = (notes[note_id] for note_id, _ in ranked if note_id in notes)
    return list(islice((note for note in found if wanted is None or wanted.admits(note)), limit))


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
        return self._book.ledger.generation()

    def versions(self) -> Mapping[str, str]:
        return {note.id: f"{note.revision}:{note.updated}" for note in self._book.notes()}

    def documents(self, ids: Sequence[str]) -> Iterator[Document]:
        notes = {note.id: note for note in self._book.notes()}
        for note in filter(None, map(notes.get, ids)):
            if revision := self._book.ledger.notes.revision(note.id, note.revision):
                yield Document(note.id, note.name, note.description, revision.content.body, note.files)
