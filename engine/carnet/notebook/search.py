"""Searching an open notebook."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import islice

from carnet.errors import Invalid
from carnet.notebook import alternates, checks, vectors
from carnet.notebook.book import Book, Progress
from carnet.notebook.lookup import Filter
from carnet.notes.model import CheckedNote, Content, Note
from carnet.search import blend
from carnet.search.meaning import switch
from carnet.search.words.bm25 import Matches
from carnet.search.words.index import Document, Index

_LONGEST_QUERY = 32_768


@dataclass(frozen=True)
class Found:
    notes: list[CheckedNote]
    withheld: list[CheckedNote]
    """The stale notes that would have been among them, by name and reason only."""
    strong: Set[str]
    """The ids of the notes that match better than they would by chance."""

    @property
    def weak(self) -> bool:
        """Whether none of the notes matches well, or there are none."""
        return not any(note.id in self.strong for note in self.notes)


@dataclass(frozen=True)
class Typed:
    ids: Sequence[str]
    provisional: bool
    """Notes that still wait for their vectors may change it."""


def search(
    book: Book, query: str, *, limit: int | None = None, wanted: Filter | None = None
) -> list[CheckedNote]:
    """Best first, stale notes included: for a person."""
    return with_stale(book, query, limit, wanted).notes


def with_stale(book: Book, query: str, limit: int | None, wanted: Filter | None) -> Found:
    """Like `search`, and says whether the matches are weak."""
    book.require_person("read stale notes")
    matches, strong = _matches(book, query, wanted)
    return Found(_merged_first(islice(matches, limit)), [], strong)


def as_typed(book: Book, query: str) -> Typed:
    """The same search at a keystroke: the last word may be unfinished."""
    book.require_person("read stale notes")
    matches = book.cache(_index).match(query, prefix=True, forgive=True)
    meant = _meant(book, query, matches)
    provisional = bool(meant) and vectors.is_behind(book)  # Asked first: vectors may come meanwhile.
    # Someone who types has a loop running, and a keystroke must not wait for what the loop will do.
    return Typed(_ranked(book, matches, meant, catch_up=False)[0], provisional)


def servable(book: Book, query: str, limit: int, wanted: Filter | None = None) -> Found:
    """The best notes that still hold."""
    matches, strong = _matches(book, query, wanted)
    found = Found([], [], strong)
    for note in matches:
        if len(found.notes) >= limit:
            break
        if note.freshness != "stale":
            found.notes.append(note)
        elif len(found.withheld) < limit:
            found.withheld.append(checks.name_only(note))
    return Found(_merged_first(found.notes), found.withheld, strong)


def _merged_first(notes: Iterable[CheckedNote]) -> list[CheckedNote]:
    return sorted(notes, key=lambda note: note.unmerged)


def _matches(book: Book, query: str, wanted: Filter | None) -> tuple[Iterator[CheckedNote], Set[str]]:
    """The notes, best first, and the ids of the strong matches."""
    if len(query) > _LONGEST_QUERY:
        raise Invalid(
            f"The query has {len(query):,} characters, and the limit is {_LONGEST_QUERY:,}. "
            "Search for its key words."
        )
    matches = book.cache(_index).match(query, forgive=True)
    ranked, strong = _ranked(book, matches, _meant(book, query, matches), catch_up=True)
    checked = checks.checked_notes(book)
    notes = {note.id: note for note in wanted.select(book, checked.notes)} if wanted else checked.by_id
    return (notes[note_id] for note_id in ranked if note_id in notes), strong


def _meant(book: Book, query: str, matches: Matches) -> str:
    return blend.to_embed(query, matches) if switch.chosen(book.home) else ""


def _ranked(book: Book, matches: Matches, meant: str, *, catch_up: bool) -> tuple[list[str], Set[str]]:
    """The ids of the matches, best first, and those of the strong ones."""
    nearness = vectors.nearness(book, meant, catch_up=catch_up) if meant else {}
    checked = checks.checked_notes(book)
    # An alternate is indexed beside its note, and has no vectors of its own.
    given = {_document_id(checked.by_id[each]): each for each in checked.revisions}
    nearness |= {key: nearness[each] for key, each in given.items() if each in nearness}
    scores = blend.scores(matches, nearness)
    ranked, strong = blend.rank(matches, scores), blend.strong(matches, scores, nearness)
    if not given:
        return ranked, strong
    ids = {
        key: given.get(key, key)
        for key in ranked
        if key in given or key.partition("@")[0] not in checked.revisions
    }
    return list(ids.values()), {ids[key] for key in strong if key in ids}


def _document_id(note: Note) -> str:
    return f"{note.id}@{note.revision}" if note.latest else note.id


def _document(note: Note, content: Content) -> Document:
    from carnet.notes import properties  # A search of an index that is up to date does not need it.

    found = properties.of(content)
    labels = tuple(each.value for each in found if each.is_label)
    body = "\n".join([content.body, *(str(each) for each in found if not each.is_label)])
    return Document(_document_id(note), note.name, note.description, body, note.files, labels)


def prepare(book: Book, progress: Progress | None = None) -> None:
    """Index now, so that the next search need not."""
    book.cache(_index).refresh(progress)


def _index(book: Book) -> Index:
    return Index(book.layout.index, _Corpus(book))


class _Corpus:
    def __init__(self, book: Book) -> None:
        self._book = book

    def generation(self) -> str:
        return self._book.generation()

    def versions(self) -> Mapping[str, str]:
        earlier = {_document_id(note): note.change_id for note in alternates.of_live_notes(self._book)}
        return {note.id: note.change_id for note in self._book.visible()} | earlier

    def documents(self, ids: Sequence[str]) -> Iterator[Document]:
        notes = self._notes()
        for note in filter(None, map(notes.get, ids)):
            if revision := self._book.owner_of(note).ledger.notes.revision(note.id, note.revision):
                yield _document(note, revision.content)

    def _notes(self) -> dict[str, Note]:
        earlier = {_document_id(note): note for note in alternates.of_live_notes(self._book)}
        return {note.id: note for note in self._book.visible()} | earlier
