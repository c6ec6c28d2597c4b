"""Finding duplicate notes: the one that a new fact replaces, and those that are only pointed out.

`similarity/` says how alike two texts are.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest

from carnet.notebook.book import Book
from carnet.notes.model import Content, Note
from carnet.notes.note_cache import NoteCache
from carnet.similarity import overlap
from carnet.similarity.restatement import restates

MOST_POINTED_OUT = 3

# How many notes have their text loaded and compared.
_CANDIDATES = 8


@dataclass
class _Known:
    """What has been worked out about one revision of a note."""

    note: Note
    head: str
    profile: overlap.Profile | None = None


def _cache(_: Book) -> NoteCache[Note, _Known]:
    return NoteCache(_known)


def superseded(book: Book, content: Content) -> Note | None:
    """The live note that an unnamed fact says again, losing nothing of it. In doubt, none."""
    head = overlap.head(content.description, content.body)
    restated = [
        (old.body == content.body, len(old.body), known.note)
        for known in _closest(head, _live(book))
        if (old := _content(book, known.note))
        and _same_files(content, old)
        and restates(content.body, old.body)
    ]
    return max(restated, key=lambda each: each[:2])[2] if restated else None


def duplicates_of(book: Book, note: Note) -> list[Note]:
    """The near-duplicates of a note, best first."""
    mine = _known(note)
    others = [known for known in _live(book) if known.note.id != note.id]
    scored = [
        (overlap.similarity(_profile(book, mine), _profile(book, known)), known.note)
        for known in _closest(mine.head, others)
    ]
    return [other for score, other in nlargest(MOST_POINTED_OUT, scored, key=lambda each: each[0]) if score]


def pairs(book: Book) -> list[tuple[Note, Note]]:
    """Every two near-duplicates, most alike first, and the newer of each two first."""
    live = _live(book)
    scores = overlap.duplicate_pairs([_profile(book, known) for known in live])
    return [(live[a].note, live[b].note) for a, b in sorted(scores, key=scores.__getitem__, reverse=True)]


def _live(book: Book) -> list[_Known]:
    return book.cache(_cache).over(book.notes())


def _known(note: Note) -> _Known:
    return _Known(note, overlap.head(note.description, note.excerpt))


def _closest(head: str, among: Sequence[_Known]) -> list[_Known]:
    return [among[at] for at in overlap.shortlist(head, [known.head for known in among], _CANDIDATES)]


def _content(book: Book, note: Note) -> Content | None:
    """None if another process has just erased the note."""
    revision = book.ledger.notes.revision(note.id, note.revision)
    return revision.content if revision else None


def _profile(book: Book, known: _Known) -> overlap.Profile:
    if known.profile is None:
        content = _content(book, known.note)
        known.profile = overlap.profile(content) if content else ()
    return known.profile


def _same_files(new: Content, old: Content) -> bool:
    """The same words about other files are another fact."""
    ours, theirs = ({spec.partition(":")[0] for spec in each.files} for each in (new, old))
    return not ours or theirs <= ours
