"""The activity feed: the ledger's events, pushes, and notes that were seen to go stale or fresh."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from carnet.notebook.book import Book
from carnet.notebook.pushes import Pushed
from carnet.notebook.review import PendingWrite
from carnet.notes.model import CheckedNote, Note
from carnet.store.model import Event, Session
from carnet.store.projects import Project


@dataclass(frozen=True)
class FeedItem:
    project: str
    time: float
    kind: str
    """The event's kind, or else "pushed", "stale" or "fresh"."""
    note: str
    event: Event | None = None
    """None for a push or a change of freshness, which the ledger does not record."""
    name: str = ""
    reason: str = ""
    is_unchecked: bool = False
    """Whether a note that ceased to be stale did so by losing its anchors."""
    pushed: Pushed | None = None

    @property
    def branch(self) -> str:
        return self.event.branch if self.event else ""

    @property
    def key(self) -> tuple[object, ...]:
        if self.pushed:
            return self.project, self.pushed.key
        return self.project, self.time, self.kind, self.event.id if self.event else self.note


def latest_events(book: Book, limit: int) -> list[Event]:
    """Oldest first."""
    return book.ledger.events.latest(limit)


def events_after(book: Book, last_id: int) -> tuple[list[Event], int]:
    """The events that are newer than that one, oldest first, and the id to give next time."""
    last_id = min(last_id, book.ledger.events.last_id())  # A restored ledger counts from further back.
    events = book.ledger.events.latest(after=last_id)
    return events, events[-1].id if events else last_id


def running(book: Book) -> list[Session]:
    """The sessions that have not ended, oldest first."""
    return sorted(book.ledger.sessions.live(), key=lambda session: session.started)


def times_read(book: Book, note: Note) -> int:
    """How often agents have been given its whole text."""
    return book.usage.reads(note.id)


def pending_names(book: Book) -> dict[tuple[float, str], str]:
    """The name of each note that waits in Pending, by the time and the session of its event.

    The event does not hold the name, which would then outlast a text that is dropped.
    """
    return {
        (item.time, item.session): PendingWrite.read(item.held).name if item.held else item.file
        for item in book.ledger.trays.every()
        if item.tray == "pending"
    }


def of_events(
    project: Project, events: Sequence[Event], pending: Mapping[tuple[float, str], str] | None = None
) -> list[FeedItem]:
    """`pending` is what `pending_names` gave."""

    def name(event: Event) -> str:
        if pending and event.kind == "pending":
            return pending.get((event.time, event.session), "")
        return event.name

    return [FeedItem(project.id, each.time, each.kind, each.note, each, name(each)) for each in events]


def of_pushes(project: Project, pushes: Sequence[Pushed]) -> list[FeedItem]:
    """Oldest first, from pushes that come latest first. Those of notes no longer live are left out."""
    return [
        FeedItem(project.id, each.push.time, "pushed", each.push.note, name=each.name, pushed=each)
        for each in reversed(pushes)
        if each.name
    ]


def freshness_changes(
    project: Project, before: Sequence[CheckedNote], after: Sequence[CheckedNote], now: float
) -> list[FeedItem]:
    """The notes that went stale between two readings, and those that ceased to be."""
    was_stale = {note.id: note.freshness == "stale" for note in before}
    found = []
    for note in after:
        stale = note.freshness == "stale"
        if was_stale.get(note.id, stale) != stale:
            kind, reason = ("stale", note.reason or "") if stale else ("fresh", "")
            is_unchecked = not (stale or note.evidence.anchors)
            found.append(FeedItem(project.id, now, kind, note.id, None, note.name, reason, is_unchecked))
    return found
