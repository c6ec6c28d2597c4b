"""Finding duplicate notes: the one that a new fact replaces, and those that are only pointed out.

`similarity/` says how alike two texts are.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from typing import NamedTuple

from carnet.notebook.book import Book
from carnet.notes.model import Content, Note
from carnet.notes.note_cache import NoteCache
from carnet.notes.text import one_line, printable
from carnet.similarity import overlap
from carnet.similarity.neighbours import TermIndex
from carnet.similarity.restatement import restates

MOST_POINTED_OUT = 3

# How many notes have their text loaded and compared.
_CANDIDATES = 8
# For more notes than this, making an index is quicker than searching all the heads for each.
_MOST_WITHOUT_INDEX = 20
# How much of their openings two notes share, to be searched for a conflict, and to be shown to an author.
_MIN_SHARE, _CLOSE_SHARE = 0.25, 0.4
# An opening with fewer terms may share only one with its opposite: "The port is 5432".
_FEW_TERMS = 6
_LONGEST_LINE = 160


class Close(NamedTuple):
    note: Note
    is_duplicate: bool


@dataclass
class _Known:
    """What has been worked out about one revision of a note."""

    note: Note
    head: str
    profile: overlap.Profile | None = None
    near: list[str] | None = None
    """The ids of its candidates when it was written. A later note finds it from its own side."""

    @cached_property
    def terms(self) -> dict[str, None]:
        """Those of the head, in order."""
        return dict.fromkeys(overlap.terms(self.head))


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
    return [each.note for each in closest_to(book, note) if each.is_duplicate]


def closest_to(book: Book, note: Note) -> list[Close]:
    """The near-duplicates of a note, best first, and then other notes that open with many of its words."""
    live = _live(book)
    others = [known for known in live if known.note.id != note.id]
    mine = next((each for each in live if each.note.id == note.id and each.note == note), None) or _known(
        note
    )
    candidates = _closest(mine.head, others)
    mine.near = [known.note.id for known in candidates]
    scored = [
        (overlap.similarity(_profile(book, mine), _profile(book, known)), _share(mine, known), known.note)
        for known in candidates
    ]
    best = nlargest(MOST_POINTED_OUT, scored, key=lambda each: each[:2])
    return [Close(other, bool(score)) for score, share, other in best if score or share >= _CLOSE_SHARE]


def closest_line(book: Book, note: Note, other: Note) -> str:
    """The sentence of the other note that has most of this one's words, on one line."""
    from carnet.similarity import topics

    content = _content(book, other)
    passage = topics.best_passage(
        topics.passages(content.body if content else ""), dict.fromkeys(_known(note).terms, 1)
    )
    line = one_line(printable(passage or other.summary))
    return line if len(line) <= _LONGEST_LINE else f"{line[: _LONGEST_LINE - 1]}…"


def candidate_pairs(book: Book, notes: Sequence[Note], limit: int) -> list[tuple[Note, Note]]:
    """Each of these live notes with up to `limit` others that open much like it, the older of two first."""
    if not notes:
        return []
    live = {known.note.id: known for known in _live(book)}
    notes = [note for note in notes if note.id in live]  # Another process may have trashed one.
    if len(notes) <= _MOST_WITHOUT_INDEX:
        near = [_near(live[note.id], live) for note in notes]
    else:
        index = TermIndex({key: known.terms for key, known in live.items()})
        near = [index.nearest(note.id, live[note.id].terms, _CANDIDATES) for note in notes]
    found = {}
    for note, keys in zip(notes, near, strict=True):
        shares = {key: _share(live[note.id], live[key]) for key in keys if key != note.id}
        for key in nlargest(limit, shares, key=shares.__getitem__):
            if shares[key] >= _MIN_SHARE or min(len(live[key].terms), len(live[note.id].terms)) < _FEW_TERMS:
                older, newer = sorted((note, live[key].note), key=age_order)
                found[older.id, newer.id] = (older, newer)
    return list(found.values())


def _near(known: _Known, live: dict[str, _Known]) -> list[str]:
    if known.near is None:
        return [each.note.id for each in _closest(known.head, list(live.values()))]
    return [key for key in known.near if key in live]


def age_order(note: Note) -> tuple[float, str]:
    """Sorts the oldest first."""
    return note.updated, note.name


def _share(one: _Known, other: _Known) -> float:
    """How much of the shorter opening is in the other. A single word counts for nothing."""
    shared = len(one.terms.keys() & other.terms)
    return shared / min(len(one.terms), len(other.terms)) if shared > 1 else 0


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
