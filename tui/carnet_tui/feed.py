"""Watching every project at once, for the monitor and for `carnet watch --plain`. No Textual here."""

from __future__ import annotations

from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor

from carnet.errors import CarnetError
from carnet.notebook.book import Book, Clock
from carnet.request.steps import safe_errors
from carnet.sources.outcome import Outcome
from carnet.store import projects
from carnet.store.home import Home
from carnet.store.projects import Place, Project
from carnet.watch import Watcher

_MOST_THREADS = 64


def book_of(home: Home, project: Project, clock: Clock) -> Book:
    return Book.at(home, Place(project, project.folders[0]), clock)


class OtherProjects:
    """Keeps the other projects in sync. `on_pass` is called in their threads. Use it from one thread."""

    def __init__(self, on_pass: Callable[[Book, Outcome], None]) -> None:
        self._on_pass = on_pass
        self._watchers: dict[str, Watcher] = {}
        self._told: set[str] = set()

    def gather(self, home: Home, own: str, clock: Clock) -> tuple[set[str], list[str]]:
        """Watch every project but `own`. Returns their ids, and the problems not reported before."""
        every, damaged = projects.survey(home)
        wanted = {each.id: each for each in every if each.id != own}
        self._stop(set(self._watchers) - set(wanted))
        problems = set(map(str, damaged))
        for project in (each for each in wanted.values() if each.id not in self._watchers):
            try:
                with safe_errors(home), book_of(home, project, clock) as book:
                    self._watchers[project.id] = Watcher(book, self._on_pass).__enter__()
            except CarnetError as error:
                problems.add(f"{project.name}: {error}")
        new, self._told = problems - self._told, problems
        return set(self._watchers), sorted(new)

    def close(self) -> None:
        self._stop(set(self._watchers))

    def _stop(self, ids: Collection[str]) -> None:
        """In parallel, since each watcher may take half a second to stop."""
        with ThreadPoolExecutor(_MOST_THREADS) as pool:
            list(pool.map(Watcher.__exit__, [self._watchers.pop(each) for each in ids]))
