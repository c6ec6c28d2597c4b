"""A snapshot of the notebook that all views share. It is replaced whole when something changes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from carnet.notebook import activity, lookup, pushes
from carnet.notebook.book import Book
from carnet.notebook.pushes import Pushed
from carnet.notes.model import CheckedNote
from carnet.store.model import Event, Session
from carnet.store.projects import Project
from carnet.upkeep.status import Status, status

_RECENT, _RECENT_PUSHES = 200, 100


@dataclass(frozen=True)
class State:
    project: Project
    status: Status
    notes: tuple[CheckedNote, ...]
    """Pinned ones first, then the newest."""
    events: tuple[Event, ...]
    """The latest of the activity feed, oldest first."""
    pushes: tuple[Pushed, ...]
    """The latest first."""
    running: tuple[Session, ...]
    pending_names: Mapping[tuple[float, str], str]

    def events_since(self, before: State | None) -> list[Event]:
        """The events that `before` did not have. Empty if there is no earlier state."""
        known = set((before or self).events)
        return [event for event in self.events if event not in known]

    def pushes_since(self, before: State | None) -> list[Pushed]:
        """The pushes that `before` did not have. Empty if there is no earlier state."""
        known = {each.key for each in (before or self).pushes}
        return [each for each in self.pushes if each.key not in known]


def read_state(book: Book) -> State:
    book.reload()
    notes = tuple(lookup.notes(book))
    events, pushed = activity.latest_events(book, _RECENT), pushes.latest(book, _RECENT_PUSHES)
    running, pending = activity.running(book), activity.pending_names(book)
    return State(book.project, status(book), notes, tuple(events), tuple(pushed), tuple(running), pending)
