"""The queue: every suggestion that waits for a person, the most harmful first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from carnet.errors import NotFound
from carnet.notebook import checks, dismissals, related, secret_findings
from carnet.notebook.book import Book
from carnet.notes.model import CheckedNote, Note
from carnet.tidy import broken_links, overwritten, secrets, stale
from carnet.tidy.model import KINDS, Answer, Suggestion, suggest

UNUSED_DAYS = 30
UNUSED_SESSIONS = 20
"""A note is unused once it is that old, and that many later sessions were served other notes but not it."""

_DAY = 86_400
_SCREENED_AT_ONCE = 40
"""A first look screens no more notes than this."""
_QUICK_FINDERS = (overwritten.suggestions, stale.stale, stale.gone, broken_links.suggestions)


def suggestions(book: Book, about: Sequence[Note] | None = None) -> list[Suggestion]:
    """Those that are not dismissed. With `about`, only those that concern one of these notes.

    A note with a possible secret has no other suggestion until that is settled, as one could quote the value.
    """
    dismissed, ids = book.ledger.dismissals.every(), {note.id for note in about or ()}
    found = [each for each in _every(book) if each.id not in dismissed]
    held = {each.note.id for each in found if each.kind == "secret"}
    found = [each for each in found if each.kind == "secret" or held.isdisjoint(n.id for n in each.notes)]
    return found if about is None else [each for each in found if any(n.id in ids for n in each.notes)]


def first_look(book: Book) -> tuple[list[Suggestion], bool]:
    """What can be offered at once, and whether that is the whole queue.

    After an import, screening and comparing every note takes seconds. Until then these are the first few
    suggestions that need no comparing, and whose own notes pass the screen.
    """
    with book.without_looking_for_gone():
        if secret_findings.unscreened(book) <= _SCREENED_AT_ONCE:
            return suggestions(book), True
        notes, dismissed = _own_notes(book), book.ledger.dismissals.every()
        found = [
            each for finder in _QUICK_FINDERS for each in finder(book, notes) if each.id not in dismissed
        ]
    room, offered = _SCREENED_AT_ONCE, []
    for each in sorted(found, key=lambda each: KINDS.index(each.kind)):
        if len(each.notes) <= room:
            room -= len(each.notes)
            if secrets.are_clean(book, each.notes):
                offered.append(each)
    return offered, False


def find(book: Book, ids: Sequence[str]) -> list[Suggestion]:
    """The suggestions with these ids, dismissed or not."""
    by_id = {each.id: each for each in _every(book)}
    if unknown := [each for each in ids if each not in by_id]:
        raise NotFound("suggestion", unknown[0], "`carnet tidy` lists them with their ids.")
    return [by_id[each] for each in dict.fromkeys(ids)]


def dismiss(book: Book, ids: Sequence[str], *, undo: bool = False) -> list[Suggestion]:
    """Take these suggestions off the list or, with `undo`, put them on it again."""
    found = find(book, ids)
    with book.writing():
        for each in found:
            if undo:
                dismissals.take_back(book, each.id)
            else:
                dismissals.dismiss(book, each.id, each.notes)
    return found


def record(suggestion: Suggestion) -> dict[str, object]:
    """What programs are told of it."""
    names = [note.name for note in suggestion.notes]
    return {"id": suggestion.id, "kind": suggestion.kind, "notes": names, "reason": suggestion.reason}


def _own_notes(book: Book) -> list[CheckedNote]:
    return [note for note in checks.checked_notes(book).notes if book.owner_of(note) is book]


def _every(book: Book) -> list[Suggestion]:
    notes, finders = _own_notes(book), (secrets.suggestions, _related, *_QUICK_FINDERS, _unused)
    found = [each for finder in finders for each in finder(book, notes)]
    return sorted(found, key=lambda each: KINDS.index(each.kind))


def _related(book: Book, notes: Sequence[CheckedNote]) -> Iterator[Suggestion]:
    checked = {note.id: note for note in notes}
    for group in related.groups(book):
        members = [checked[note.id] for note in group.notes if note.id in checked]
        if len(members) == len(group.notes):
            answers: list[Answer] = (
                ["keep", "merge", "edit"] if group.kind == "conflict" else ["merge", "keep"]
            )
            yield replace(
                suggest(group.kind, members, group.reason, *answers, "dismiss"), passages=group.passages
            )


def _unused(book: Book, notes: Sequence[CheckedNote]) -> Iterator[Suggestion]:
    reads = sorted(time for time, _ in book.usage.sessions().values() if time)
    if len(reads) < UNUSED_SESSIONS:
        return
    now, served = book.clock(), book.usage.by_note()
    edge = min(now - UNUSED_DAYS * _DAY, reads[-UNUSED_SESSIONS])
    for note in sorted(notes, key=lambda each: each.arrived):
        if note.arrived < edge and note.id not in served and not (note.pinned or note.freshness == "stale"):
            sessions = sum(time > note.arrived for time in reads)
            reason = f"never served, in {int((now - note.arrived) / _DAY):,} days and {sessions:,} sessions"
            yield suggest("unused", [note], reason, "dismiss", "trash")
