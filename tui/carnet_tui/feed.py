"""The activity feed of one project or of all, for the monitor and for plain output alike. No Textual."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from carnet.errors import CarnetError
from carnet.notebook.book import Book, Clock
from carnet.notes.model import Note
from carnet.sources.outcome import Outcome
from carnet.store import projects
from carnet.store.faults import translated_errors
from carnet.store.home import Home
from carnet.store.model import Event
from carnet.store.projects import Place, Project
from carnet.watch import Watcher
from carnet_tui import formats

_STOPPERS = 64


@dataclass(frozen=True)
class Happening:
    """An event of the ledger, or a note seen to go stale or fresh. The ledger cannot know of those."""

    project: str
    time: float
    kind: str
    note: str
    event: Event | None = None
    name: str = ""
    reason: str = ""

    @property
    def key(self) -> tuple[object, ...]:
        return self.project, self.time, self.kind, self.event.id if self.event else self.note

    @property
    def said(self) -> tuple[str, str, str]:
        """A sign, a headline and a line of detail."""
        if self.event:
            return formats.happening(self.event)
        return ("o", self.name, self.reason) if self.kind == "stale" else ("*", self.name, "fresh again")


def of_events(project: Project, events: Sequence[Event]) -> list[Happening]:
    return [Happening(project.id, each.time, each.kind, each.note, each, each.name) for each in events]


def turns(project: Project, before: Sequence[Note], after: Sequence[Note], now: float) -> list[Happening]:
    """The notes that went stale between two readings, and those that ceased to be."""
    was_stale = {note.id: note.freshness == "stale" for note in before}
    found = []
    for note in after:
        stale = note.freshness == "stale"
        if was_stale.get(note.id, stale) != stale:
            kind, reason = ("stale", note.reason or "") if stale else ("fresh", "")
            found.append(Happening(project.id, now, kind, note.id, None, note.name, reason))
    return found


def book_of(home: Home, project: Project, clock: Clock) -> Book:
    return Book.at(home, Place(project, project.folders[0]), clock)


class Neighbours:
    """Keeps the other projects in sync. `on_pass` is called in their threads. Use it from one thread."""

    def __init__(self, on_pass: Callable[[Book, Outcome], None]) -> None:
        self._on_pass = on_pass
        self._watchers: dict[str, Watcher] = {}
        self._told: set[str] = set()

    def gather(self, home: Home, own: str, clock: Clock) -> tuple[set[str], list[str]]:
        """Follow every project but `own`. It returns their ids, and the problems that are new."""
        every, damaged = projects.survey(home)
        wanted = {each.id: each for each in every if each.id != own}
        self._stop(set(self._watchers) - set(wanted))
        problems = set(map(str, damaged))
        for project in (each for each in wanted.values() if each.id not in self._watchers):
            try:
                with translated_errors(), book_of(home, project, clock) as book:
                    self._watchers[project.id] = Watcher(book, self._on_pass).__enter__()
            except CarnetError as error:
                problems.add(f"{project.name}: {error}")
        new, self._told = problems - self._told, problems
        return set(self._watchers), sorted(new)

    def close(self) -> None:
        self._stop(set(self._watchers))

    def _stop(self, ids: Collection[str]) -> None:
        """Side by side, since each may take half a second to notice."""
        with ThreadPoolExecutor(_STOPPERS) as pool:
            list(pool.map(Watcher.__exit__, [self._watchers.pop(each) for each in ids]))
