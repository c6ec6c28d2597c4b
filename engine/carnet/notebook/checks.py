"""Notes with their freshness in a checkout, and keeping stale ones from agents.

`evidence/freshness.py` decides whether a note is stale. This module asks it, and keeps the answers.
"""

from __future__ import annotations

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import Any
from zlib import crc32

from carnet.errors import Withheld
from carnet.evidence.freshness import FreshnessChecker, Verdict
from carnet.notebook import alternates, conflicts, gone_marks, other_hosts
from carnet.notebook.book import Book
from carnet.notes.model import CheckedNote, Evidence, Note
from carnet.notes.note_cache import NoteCache
from carnet.store import disk
from carnet.store.repositories import repositories_in, repository_at

_LOOK_LASTS = 0.1
"""For how many seconds the steps of a request may share one look at the code."""
_SHOWN = attrgetter("freshness", "reason", "places", "aging_until", "unmerged")
"""The parts of a verdict that a `CheckedNote` is made from."""


@dataclass(frozen=True)
class CheckedNotes:
    notes: list[CheckedNote]
    """The live notes, newest first, each at the revision that this checkout is given."""
    revisions: Mapping[str, list[CheckedNote]] = field(default_factory=dict)
    """By id, for the notes that have alternates: the latest revision, and then those."""
    verdicts: Mapping[Evidence, Verdict] = field(default_factory=dict)

    @cached_property
    def by_id(self) -> dict[str, CheckedNote]:
        return {note.id: note for note in self.notes}

    @cached_property
    def token(self) -> int:
        """Changes when a change to the code or the branches alters what is said of any note."""
        found = [
            f"{n.id} {n.revision} {n.reason} {n.files} {n.unmerged} {n.gone} {n.renamed} {n.disputed_by}"
            for n in self.notes
            if n.reason or n.is_moved or n.unmerged or n.gone or n.latest or n.disputed_by
        ]
        return crc32(ascii(found).encode())


class _Shared:
    """What was last worked out for any checkout. Checkouts that judge every note alike share one result."""

    def __init__(self, _: Book) -> None:
        self.basis: tuple[object, ...] = ()
        self.checked = CheckedNotes([])
        self._notes: list[Note] = []
        self._each: dict[tuple[object, ...], CheckedNote] = {}
        self._to_check: tuple[list[Note], list[Evidence]] = ([], [])

    def to_check(self, book: Book, notes: list[Note]) -> tuple[list[Note], list[Evidence]]:
        """The alternates of the live notes, and every different evidence of both."""
        if notes != self._notes:
            others = alternates.of_live_notes(book)
            evidences = list(dict.fromkeys(note.evidence for note in (*notes, *others)))
            self._notes, self._to_check, self._each = notes, (others, evidences), {}
        return self._to_check

    def with_verdict(self, note: Note, verdict: Verdict) -> CheckedNote:
        key = (note.change_id, note.revision, *_SHOWN(verdict))
        return self._each.get(key) or self._each.setdefault(key, _with_verdict(note, verdict))


class _Checkout:
    """The cache of one checkout's checked notes."""

    def __init__(self, book: Book, checkout: Path, _folders: tuple[Path, ...]) -> None:
        self._checker = FreshnessChecker(book.tree(checkout), book.layout.check(checkout))
        self.gone_marks = gone_marks.GoneMarks(book, checkout)
        self._marks: gone_marks.Marks = {}
        self._notes: list[Note] = []
        self._with_alternates: list[Note] = []
        self._alternates: list[Note] = []
        self._evidences: list[Evidence] = []
        self._verdicts: list[Verdict] = []
        self._by_evidence: dict[Evidence, Verdict] = {}
        self._each = NoteCache(self._with_its_verdict)
        self._shared = book.cache(_Shared)
        self._disputes: dict[str, list[Note]] = {}
        self._checked = CheckedNotes([])

    def check(self, book: Book, since: float | None) -> CheckedNotes:
        snapshot = book.snapshot()
        notes = snapshot.visible
        if is_new := notes != self._notes:
            self._alternates, self._evidences = self._shared.to_check(book, notes)
            self._with_alternates = [*notes, *self._alternates]
        verdicts = self._checker.verdicts(self._evidences, book.project.settings.aging_commits, since)
        marks = self.gone_marks.marks(book, self._with_alternates, snapshot.generation, since)
        if has_new_marks := marks is not self._marks and marks != self._marks:
            self._each = NoteCache(self._with_its_verdict)
        self._marks = marks
        disputes = conflicts.disputes(book)
        if is_new or has_new_marks or verdicts != self._verdicts or disputes != self._disputes:
            now = dict(zip(self._evidences, verdicts, strict=True))
            if self._by_evidence | now != now | self._by_evidence:  # They disagree, so a verdict has changed.
                self._each = NoteCache(self._with_its_verdict)
            self._notes, self._verdicts, self._by_evidence = notes, verdicts, now
            self._disputes = disputes
            shared, basis = self._shared, (notes, self._alternates, verdicts, marks, disputes)
            if shared.basis != basis:
                checked = _with_disputes(self._with_chosen_revisions(self._each.over(notes)), disputes)
                shared.basis, shared.checked = basis, checked
            self._checked = shared.checked
        return self._checked

    def _with_chosen_revisions(self, latest: list[CheckedNote]) -> CheckedNotes:
        verdicts = self._by_evidence
        if not self._alternates:
            return CheckedNotes(latest, {}, verdicts)
        revisions = {note.id: [note] for note in latest if note.alternates}
        for alternate in self._alternates:
            revisions.get(alternate.id, []).append(self._with_its_verdict(alternate))
        chosen = {
            note_id: alternates.choose([(each, verdicts[each.evidence]) for each in found])
            for note_id, found in revisions.items()
        }
        notes = sorted((chosen.get(note.id, note) for note in latest), key=lambda note: -note.updated)
        return CheckedNotes(notes, revisions, verdicts)

    def _with_its_verdict(self, note: Note) -> CheckedNote:
        checked = self._shared.with_verdict(note, self._by_evidence[note.evidence])
        if gone := self._marks and self._marks.get(gone_marks.key_of(note)):
            return replace(checked, gone=tuple(gone), renamed=tuple(each for each in gone.items() if each[1]))
        return checked


def _with_disputes(checked: CheckedNotes, disputes: Mapping[str, list[Note]]) -> CheckedNotes:
    """A conflict counts only where both of its texts are served, so not if one is stale."""
    if not disputes:
        return checked
    served = {n.id for n in checked.notes if n.id in disputes and n.freshness != "stale" and not n.latest}
    names = {key: tuple(other.name for other in disputes[key] if other.id in served) for key in served}
    notes = [replace(n, disputed_by=names[n.id]) if n.id in served else n for n in checked.notes]
    return replace(checked, notes=notes)


@contextmanager
def one_look(book: Book) -> Iterator[None]:
    """Within the block, the code is looked at once and not at each step, unless a step takes long."""
    book.asked_at = time.monotonic()
    try:
        yield
    finally:
        book.asked_at = None


def checked_notes(book: Book, checkout: Path | None = None) -> CheckedNotes:
    """The live notes as the code stands now in that checkout, by default the actor's."""
    since = None if book.asked_at is None else max(book.asked_at, time.monotonic() - _LOOK_LASTS)
    cache = book.cache(_Checkout, checkout or book.actor.checkout, book.project.folders)
    return cache.check(book, since)


def has_uncommitted_deletions(book: Book) -> bool:
    """Whether a file that some note names is deleted in the actor's checkout, but still in its HEAD."""
    cache = book.cache(_Checkout, book.actor.checkout, book.project.folders)
    return cache.gone_marks.has_uncommitted_deletions


def revision_here(book: Book, note: Note, checkout: Path | None = None) -> Note:
    """A live note as it is stored, or the alternate that the checkout is given in its place."""
    chosen = checked_notes(book, checkout).by_id.get(note.id) if note.alternates else None
    return chosen if chosen and chosen.latest else note


def revisions_here(book: Book, note: Note, checkout: Path) -> list[CheckedNote]:
    """A live note's latest revision and its alternates, checked in that checkout."""
    checked = checked_notes(book, checkout)
    return checked.revisions.get(note.id) or [checked.by_id[note.id]]


def check_note(book: Book, note: Note) -> CheckedNote:
    """Any note, live or not, checked in the actor's checkout."""
    found = checked_notes(book).by_id.get(note.id)
    if found and found.revision == note.revision:
        return found
    return _with_verdict(note, verdict_on(book, note.evidence))


def trashed_notes(book: Book) -> list[CheckedNote]:
    """The notes in the trash, the latest first, checked in the actor's checkout."""
    book.require_person("read the trash")
    notes = book.ledger.notes.trash()
    verdicts = _verdicts(book, [note.evidence for note in notes])
    return list(map(_with_verdict, notes, verdicts))


def verdict_on(book: Book, evidence: Evidence) -> Verdict:
    return _verdicts(book, [evidence])[0]


def is_stale(book: Book, evidence: Evidence) -> bool:
    """Quicker than `verdict_on`, since it does not ask git how old the evidence is."""
    if not evidence.anchors:
        return False
    return FreshnessChecker(book.tree(), None).verdicts([evidence], 0)[0].freshness == "stale"


def servable(book: Book, note: Note) -> CheckedNote:
    """The note, checked. Raises `Withheld` if it is stale and the reader is an agent not under review."""
    checked = check_note(book, note)
    if book.actor.is_agent and not book.actor.is_reviewed and checked.freshness == "stale":
        raise Withheld(checked.name, checked.reason or "")
    return checked


def name_only(note: CheckedNote) -> CheckedNote:
    """All that an agent may know of a stale note."""
    return replace(note, description="", excerpt="", links=(), gone=(), renamed=())


def checkouts(book: Book) -> list[Path]:
    """Every place where the project is checked out now."""
    folders = book.project.folders
    found = [*folders, *book.project.worktrees, *(each.checkout for each in book.ledger.sessions.live())]
    for folder in folders:
        found += [path for each in repositories_in(folder) for path in each.worktrees()]
    return [path for path in dict.fromkeys(found) if _is_checkout(path, folders)]


def forget_vanished(book: Book) -> None:
    """Remove the cache files of checkouts that are gone, and not merely on another host."""
    if present := {Path(entry.path) for entry in disk.entries(book.layout.checks)}:
        places = (*book.project.folders, *book.project.worktrees, book.actor.checkout)
        kept = [*filter(Path.is_dir, places), *book.project.paths_here, *other_hosts.checkouts(book)]
        for path in present - set(map(book.layout.check, kept)):
            if path.suffix == ".json":
                path.unlink(missing_ok=True)
        gone_marks.forget_vanished(book, kept)


def _is_checkout(path: Path, folders: tuple[Path, ...]) -> bool:
    if repository_at(path):
        return True
    is_bare = (path / "HEAD").is_file() and (path / "objects").is_dir()
    return path in folders and path.is_dir() and not is_bare


def _verdicts(book: Book, evidences: list[Evidence]) -> list[Verdict]:
    return FreshnessChecker(book.tree(), None).verdicts(evidences, book.project.settings.aging_commits)


def _with_verdict(note: Note, verdict: Verdict) -> CheckedNote:
    places = zip(note.evidence.anchors, verdict.places, strict=True)
    moved = {anchor.spec: place for anchor, place in places if place and place != anchor.spec}
    files = tuple(moved.get(spec, spec) for spec in note.files) if moved else note.files
    found: dict[str, Any] = {
        "freshness": verdict.freshness,
        "reason": verdict.reason,
        "files": files,
        "is_moved": bool(moved),
        "unmerged": verdict.unmerged,
    }
    if note.arrived >= verdict.aging_until and verdict.freshness == "aging":
        found |= {"freshness": "fresh", "reason": None}
    return CheckedNote(**vars(note) | found)
