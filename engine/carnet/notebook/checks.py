"""Judging notes in a checkout, and keeping the stale ones from agents."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from weakref import WeakKeyDictionary
from zlib import crc32

from carnet.errors import Withheld
from carnet.evidence.freshness import FreshnessChecker, Verdict
from carnet.notebook.book import Book
from carnet.notes.model import Evidence, Note
from carnet.store import disk
from carnet.store.repositories import repositories_in, repository_at


@dataclass(frozen=True)
class CheckedNotes:
    notes: list[Note]
    """The live notes, newest first, with their freshness and with `files` where the code is now."""
    altered: tuple[Note, ...] = ()
    """Those of which the code has something to say: a reason, or a new place."""

    @cached_property
    def by_id(self) -> dict[str, Note]:
        return {note.id: note for note in self.notes}

    @cached_property
    def token(self) -> int:
        """Changes when the code changes what is said of any note."""
        return crc32(repr([(n.id, n.reason, n.files) for n in self.altered]).encode())


@dataclass
class _CheckoutCache:
    judge: FreshnessChecker
    notes: list[Note] = field(default_factory=list)
    evidences: dict[int, Evidence] = field(default_factory=dict)
    """By identity, which notes with equal evidence share."""
    verdicts: list[Verdict] | None = None
    on: dict[int, Verdict] = field(default_factory=dict)
    """The verdict on each of `evidences`."""
    by_note: dict[int, Note] = field(default_factory=dict)
    """Each of `notes` as judged, by its identity."""
    judged: CheckedNotes = field(default_factory=lambda: CheckedNotes([]))


_BENCHES: WeakKeyDictionary[Book, dict[tuple[Path, ...], _CheckoutCache]] = WeakKeyDictionary()
_BRIEF = 0.1


@contextmanager
def one_look(book: Book) -> Iterator[None]:
    """Its steps share one look at the code, made after it began, unless it has had to wait since."""
    book.asked_at = time.monotonic()
    try:
        yield
    finally:
        book.asked_at = None


def checked_notes(book: Book, checkout: Path | None = None) -> CheckedNotes:
    """As the code stands this instant in that checkout, by default the reader's own."""
    bench, notes = _bench(book, checkout or book.actor.checkout), book.visible()
    if notes is not bench.notes:
        evidences = {id(note.evidence): note.evidence for note in notes}
        if evidences.keys() != bench.evidences.keys():
            bench.evidences = evidences
    since = None if book.asked_at is None else max(book.asked_at, time.monotonic() - _BRIEF)
    verdicts = bench.judge.verdicts(
        list(bench.evidences.values()), book.project.settings.aging_commits, since
    )
    if notes is not bench.notes or verdicts is not bench.verdicts:
        on = dict(zip(bench.evidences, verdicts, strict=True))
        stand = all(bench.on.get(key, verdict) is verdict for key, verdict in on.items())
        known, bench.on = bench.by_note if stand else {}, on
        bench.by_note = {id(n): known.get(id(n)) or _with_verdict(n, on[id(n.evidence)]) for n in notes}
        altered = tuple(note for stored, note in bench.by_note.items() if id(note) != stored)
        bench.notes, bench.verdicts = notes, verdicts
        bench.judged = CheckedNotes(list(bench.by_note.values()), altered)
    return bench.judged


def check_note(book: Book, note: Note) -> Note:
    """Any note, live or not, judged in the reader's checkout."""
    found = checked_notes(book).by_id.get(note.id)
    if found and found.revision == note.revision:
        return found
    return _with_verdict(note, verdict_on(book, note.evidence))


def verdict_on(book: Book, evidence: Evidence) -> Verdict:
    judge = FreshnessChecker(book.tree(), None)
    return judge.verdicts([evidence], book.project.settings.aging_commits)[0]


def servable(book: Book, note: Note) -> Note:
    """The note, judged. Raises `Withheld` if it is stale and the reader is an agent."""
    note = check_note(book, note)
    if book.actor.is_agent and note.freshness == "stale":
        raise Withheld(note.name, note.reason or "")
    return note


def name_only(note: Note) -> Note:
    """All that an agent may know of a stale note."""
    return replace(note, description="", excerpt="", links=())


def checkouts(book: Book) -> list[Path]:
    """Every place where the project is checked out now."""
    folders = book.project.folders
    found = [*folders, *book.project.worktrees, *(each.checkout for each in book.ledger.sessions.live())]
    for folder in folders:
        found += [path for each in repositories_in(folder) for path in each.worktrees()]
    return [path for path in dict.fromkeys(found) if _is_checkout(path, folders)]


def forget_vanished(book: Book) -> None:
    """Remove what was remembered of checkouts that are gone."""
    if present := {Path(entry.path) for entry in disk.entries(book.layout.checks)}:
        places = (*book.project.folders, *book.project.worktrees, book.actor.checkout)
        for path in present - {book.layout.check(place) for place in places if place.is_dir()}:
            if path.suffix == ".json":
                path.unlink(missing_ok=True)


def _is_checkout(path: Path, folders: tuple[Path, ...]) -> bool:
    if repository_at(path):
        return True
    is_bare = (path / "HEAD").is_file() and (path / "objects").is_dir()
    return path in folders and path.is_dir() and not is_bare


def _bench(book: Book, checkout: Path) -> _CheckoutCache:
    benches, key = _BENCHES.setdefault(book, {}), (checkout, *book.project.folders)
    if key not in benches:
        benches[key] = _CheckoutCache(FreshnessChecker(book.tree(checkout), book.layout.check(checkout)))
    return benches[key]


def _with_verdict(note: Note, verdict: Verdict) -> Note:
    anchors = note.evidence.anchors
    if not anchors and verdict.freshness == "fresh":
        return note
    moved = {
        a.spec: place for a, place in zip(anchors, verdict.places, strict=True) if place not in (None, a.spec)
    }
    if verdict.freshness == "fresh" and not moved:
        return note
    files = tuple(moved.get(spec) or spec for spec in note.files)
    return replace(note, freshness=verdict.freshness, reason=verdict.reason, files=files)
