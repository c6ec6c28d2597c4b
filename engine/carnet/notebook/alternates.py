"""Earlier revisions of a note that are still right in another checkout.

When an agent changes code on a branch and corrects a note about it, the old text stays true on the other
branches. So a write keeps, as the note's `alternates`, each revision whose code had changed where it was
replaced. A revision that was replaced while its code was unchanged was wrong, and is not kept.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from carnet.evidence.freshness import Verdict
from carnet.notebook.book import Book
from carnet.notes.model import CheckedNote, Evidence, Note
from carnet.notes.note_cache import NoteCache

_MOST, _MOST_OF_A_BRANCH = 12, 3


def of_live_notes(book: Book) -> list[Note]:
    """Every live note's alternates, each as a `Note` under the note's present name."""
    notes = [note for note in book.notes() if note.alternates]
    return [alternate for found in book.cache(_cache).over(notes) for alternate in found]


def later(book: Book, note: Note) -> Note | None:
    """The note at its latest revision, if this checkout is given an earlier one."""
    return book.ledger.notes.get(note.id) if note.latest else None


def choose(revisions: Sequence[tuple[CheckedNote, Verdict]]) -> CheckedNote:
    """The revision that a checkout is given. They come newest first, each with its verdict there."""

    def rank(revision: tuple[CheckedNote, Verdict]) -> tuple[bool, ...]:
        note, verdict = revision
        # A text without anchors holds everywhere, so one whose code is here wins. Else the branch tells.
        is_bare = not note.evidence.anchors
        return note.freshness == "stale", note.unmerged, is_bare, is_bare and verdict.is_from_other_branch

    return min(revisions, key=rank)[0]


def to_keep(
    book: Book, revisions: Sequence[CheckedNote], replaced: Note, body: str, new: Evidence
) -> tuple[int, ...]:
    """A note's alternates after a write. `revisions` are as checked where the new text was learned."""
    bodies = {each.revision: book.content(each).body for each in revisions}
    wrong = {
        bodies[e.revision] for e in revisions if e.revision == replaced.revision and e.freshness != "stale"
    }
    kept, by_branch = [], Counter[str]()
    for each in revisions:
        is_for_elsewhere = each.revision != replaced.revision and (each.unmerged or not each.evidence.anchors)
        has_same_code = each.evidence.anchors and each.evidence.anchors == new.anchors
        if has_same_code or not (each.freshness == "stale" or is_for_elsewhere):
            continue
        by_branch[each.evidence.branch] += 1
        if (
            bodies[each.revision] not in wrong - {body}
            and by_branch[each.evidence.branch] <= _MOST_OF_A_BRANCH
        ):
            kept.append(each.revision)
    return tuple(kept[:_MOST])


def _cache(book: Book) -> NoteCache[Note, list[Note]]:
    return NoteCache(lambda note: _read(book, note))


def _read(book: Book, note: Note) -> list[Note]:
    from carnet.notebook.derived import with_derived_fields

    return [
        replace(
            with_derived_fields(note, replace(each.content, name=note.name)),
            revision=each.number,
            author=each.author,
            session=each.session,
            updated=each.time,
            evidence=each.evidence,
            latest=note.revision,
            change_id=f"{note.change_id}@{each.number}",
        )
        for number in note.alternates
        if (each := book.ledger.notes.revision(note.id, number))
    ]
