"""Watching one project or all of them, for the TUI and for `carnet watch --plain`. No Textual here."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from typing import Self

from carnet.errors import CarnetError
from carnet.notebook.book import Book, Clock
from carnet.notebook.pushes import PushDetector
from carnet.request.steps import safe_errors
from carnet.sources.outcome import Outcome
from carnet.store import projects
from carnet.store.home import Home
from carnet.store.projects import Place, Project
from carnet.watch import Watcher

RINGING = ("quarantine", "overwritten")
"""The kinds of event that ring the terminal's bell."""
_MOST_THREADS = 64
_PUSH_POLL = 1.0
"""How often, in seconds, to look for a push. It wakes no sync pass."""


def book_of(home: Home, project: Project, clock: Clock) -> Book:
    return Book.at(home, Place(project, project.folders[0]), clock)


class FeedWatcher:
    """Syncs a project while it is entered. `on_pass` is called after each pass, and again after a push.

    The calls come from two threads, one at a time, each with a book of its own.
    """

    def __init__(self, book: Book, on_pass: Callable[[Book, Outcome], None]) -> None:
        self._original, self._on_pass = book, on_pass
        self._detector = PushDetector(book)
        self._watcher = Watcher(book, self._after_pass)
        self._outcome = Outcome()
        self._calling, self._stop = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._look_for_pushes, name="pushes", daemon=True)

    def __enter__(self) -> Self:
        self._watcher.__enter__()
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._watcher.__exit__()
        self._thread.join()

    def _after_pass(self, book: Book, outcome: Outcome) -> None:
        with self._calling:
            self._outcome = outcome
            self._on_pass(book, outcome)

    def _look_for_pushes(self) -> None:
        book = None
        with ExitStack() as opened:
            while not self._stop.wait(_PUSH_POLL):
                if self._detector.has_new():
                    # The next pass meets the same fault, and reports it.
                    with suppress(CarnetError), safe_errors(self._original.home), self._calling:
                        book = book or opened.enter_context(self._original.reopen())
                        with book.without_looking_for_gone():
                            self._on_pass(book, self._outcome)


class OtherProjects:
    """Keeps the other projects in sync. `on_pass` is called in their threads. Use it from one thread."""

    def __init__(self, on_pass: Callable[[Book, Outcome], None]) -> None:
        self._on_pass = on_pass
        self._watchers: dict[str, FeedWatcher] = {}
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
                    self._watchers[project.id] = FeedWatcher(book, self._on_pass).__enter__()
            except CarnetError as error:
                problems.add(f"{project.name}: {error}")
        new, self._told = problems - self._told, problems
        return set(self._watchers), sorted(new)

    def close(self) -> None:
        self._stop(set(self._watchers))

    def _stop(self, ids: Collection[str]) -> None:
        """In parallel, since each watcher may take half a second to stop."""
        with ThreadPoolExecutor(_MOST_THREADS) as pool:
            list(pool.map(FeedWatcher.__exit__, [self._watchers.pop(each) for each in ids]))
