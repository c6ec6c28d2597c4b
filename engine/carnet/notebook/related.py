"""Which notes conflict, are duplicates or form a series, as the groups that a person is offered."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Literal

from carnet.notebook import conflicts, likeness
from carnet.notebook.book import Book
from carnet.notebook.duplicates import age_order
from carnet.notebook.likeness import Likeness
from carnet.notes.model import Note
from carnet.notes.note_cache import NoteCache
from carnet.similarity.series import series_of

# Notes that only share a subject are offered while there is less than one group for so many notes.
_NOTES_FOR_A_GROUP = 5
_MIN_SCORE = 0.26
_LARGEST_GROUP = 5
# Notes this alike are one group, however many they are.
_SAME_TEXT = 0.75
_SERIES = "parts of one series"


@dataclass(frozen=True)
class Group:
    kind: Literal["conflict", "duplicate"]
    notes: tuple[Note, ...]
    """Oldest first. A conflict has two."""
    reason: str
    passages: tuple[str, ...]
    """For each note, the sentence or line of its body that is the evidence, or an empty text."""


@dataclass(eq=False)
class _Cluster:
    passages: dict[str, str]
    """By the `change_id` of each of its notes."""
    reason: str


def groups(book: Book) -> list[Group]:
    """The most confident first, whether or not a person has dismissed them."""
    found = [Group("conflict", each.notes, each.reason, each.passages) for each in conflicts.conflicts(book)]
    live = {note.change_id: note for note in book.notes()}
    # Another process may change a note at any moment.
    alike = [each for each in likeness.alike(book) if each.older in live and each.newer in live]
    disputed = {frozenset(note.change_id for note in group.notes) for group in found}
    series = _series(book, list(live.values()), disputed)
    room = max(1, len(live) // _NOTES_FOR_A_GROUP) - len(found)
    for cluster in _clusters(alike, series, disputed, room):
        notes = tuple(sorted((live[key] for key in cluster.passages), key=age_order))
        passages = tuple(cluster.passages[note.change_id] for note in notes)
        found.append(Group("duplicate", notes, cluster.reason, passages))
    return found


def _cache(_: Book) -> NoteCache[Note, tuple[str]]:
    return NoteCache(lambda note: (series_of(note.name),))


def _series(book: Book, notes: Sequence[Note], disputed: Collection[frozenset[str]]) -> list[_Cluster]:
    members: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for note, (name,) in zip(notes, book.cache(_cache).over(notes), strict=True):
        if name:
            members[name][note.change_id] = ""
    several = (each for each in members.values() if len(each) > 1 and frozenset(each) not in disputed)
    return [_Cluster(each, _SERIES) for each in several]


def _clusters(
    alike: Sequence[Likeness], series: list[_Cluster], disputed: Collection[frozenset[str]], room: int
) -> list[_Cluster]:
    """Each pair in turn joins a cluster that has one of its notes, or starts one while there is room."""
    known = {frozenset((each.older, each.newer)) for each in alike}
    clusters = dict.fromkeys(series)
    holders: defaultdict[str, list[_Cluster]] = defaultdict(list)
    for cluster in series:
        for key in cluster.passages:
            holders[key].append(cluster)

    def can_join(ours: Collection[str], theirs: Collection[str], pair: Likeness) -> bool:
        added = [key for key in theirs if key not in ours]
        if pair.score < _SAME_TEXT and len(ours) + len(added) > _LARGEST_GROUP:
            return False
        across = list(map(frozenset, product(ours, added)))
        if any(each in disputed for each in across):
            return False
        return pair.score >= _SAME_TEXT or 2 * sum(each in known for each in across) > len(across)

    for pair in sorted(alike, key=lambda each: not each.is_sure):
        keys = (pair.older, pair.newer)
        if pair.score < _MIN_SCORE or frozenset(keys) in disputed:
            continue
        if any(pair.newer in each.passages for each in holders[pair.older]):
            continue
        joined = _Cluster(dict(zip(keys, pair.passages, strict=True)), pair.reason)
        is_new = True
        for other in (*holders[pair.older], *holders[pair.newer]):
            if other.reason == _SERIES or not can_join(other.passages, joined.passages, pair):
                continue
            for key, passage in joined.passages.items():
                other.passages.setdefault(key, passage)
                holders[key] = [*(each for each in holders[key] if each not in (joined, other)), other]
            if other.reason != joined.reason:
                other.reason = likeness.SAME_SUBJECT
            clusters.pop(joined, None)
            joined, is_new = other, False
        if is_new and (pair.is_sure or len(clusters) < room):
            clusters[joined] = None
            for key in keys:
                holders[key].append(joined)
    return list(clusters)
