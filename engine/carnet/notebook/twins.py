"""Notes that say the same thing: which one a new fact replaces, and which are only pointed out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest
from weakref import WeakKeyDictionary

from carnet.notebook.book import Book
from carnet.notes.model import Content, Note
from carnet.search import likeness
from carnet.search.restating import restates

MOST_POINTED_OUT = 3

# How many notes have their text loaded and compared.
_CANDIDATES = 8


@dataclass
class _Known:
    """What has been worked out about one revision of a note."""

    note: Note
    head: str
    profile: likeness.Profile | None = None


_KNOWN: WeakKeyDictionary[Book, tuple[str | None, dict[str, _Known]]] = WeakKeyDictionary()


def superseded(book: Book, content: Content) -> Note | None:
    """The live note that an unnamed fact says again, losing nothing of it. In doubt, none."""
    head = likeness.head(content.description, content.body)
    restated = [
        (old.body == content.body, len(old.body), known.note)
        for known in _closest(head, list(_live(book).values()))
        if (old := _content(book, known.note))
        and _same_files(content, old)
        and restates(content.body, old.body)
    ]
    return max(restated, key=lambda each: each[:2])[2] if restated else None


def of(book: Book, note: Note) -> list[Note]:
    """The near-duplicates of a note, best first."""
    mine = _Known(note, likeness.head(note.description, note.excerpt))
    others = [known for known in _live(book).values() if known.note.id != note.id]
    scored = [
        (likeness.likeness(_profile(book, mine), _profile(book, known)), known.note)
        for known in _closest(mine.head, others)
    ]
    return [twin for score, twin in nlargest(MOST_POINTED_OUT, scored, key=lambda each: each[0]) if score]


def pairs(book: Book) -> list[tuple[Note, Note]]:
    """Every two near-duplicates, most alike first, and the newer of each two first."""
    live = list(_live(book).values())
    scores = likeness.alike([_profile(book, known) for known in live])
    return [(live[a].note, live[b].note) for a, b in sorted(scores, key=scores.__getitem__, reverse=True)]


def _live(book: Book) -> dict[str, _Known]:
    # The generation moves on only when a write commits: until then, its intents show that notes changed.
    uncommitted = book.ledger.in_transaction and book.ledger.notes.intents()
    generation = None if uncommitted else book.ledger.generation()
    known_at, earlier = _KNOWN.get(book, (None, {}))
    if generation is not None and generation == known_at:
        return earlier
    live = {}
    for note in book.notes():
        known = earlier.get(note.id)
        if known and (known.note is note or _same_revision(known.note, note)):
            known.note = note
        else:
            known = _Known(note, likeness.head(note.description, note.excerpt))
        live[note.id] = known
    _KNOWN[book] = (generation, live)
    return live


def _same_revision(a: Note, b: Note) -> bool:
    """A number alone can come twice, after a failed write or a restored backup."""
    return a.revision == b.revision and a.updated == b.updated and a.excerpt == b.excerpt


def _closest(head: str, among: Sequence[_Known]) -> list[_Known]:
    return [among[at] for at in likeness.shortlist(head, [known.head for known in among], _CANDIDATES)]


def _content(book: Book, note: Note) -> Content | None:
    """None if another process has just erased the note."""
    revision = book.ledger.notes.revision(note.id, note.revision)
    return revision.content if revision else None


def _profile(book: Book, known: _Known) -> likeness.Profile:
    if known.profile is None:
        content = _content(book, known.note)
        known.profile = likeness.profile(content) if content else ()
    return known.profile


def _same_files(new: Content, old: Content) -> bool:
    """The same words about other files are another fact."""
    ours, theirs = ({spec.partition(":")[0] for spec in each.files} for each in (new, old))
    return not ours or theirs <= ours
