"""The loop around a sync pass: on file events, when anchored code changes, and every 30 seconds."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Self

from carnet.errors import CarnetError
from carnet.notebook import checks, search, vectors
from carnet.notebook.book import Book
from carnet.sources import followed
from carnet.sources.outcome import Outcome
from carnet.sources.team import team_intake
from carnet.store.disk import SHORT_LOCK_TIMEOUT
from carnet.store.faults import translated_errors
from carnet.store.model import TRAYS
from carnet.store.projects import RECORD
from carnet.sync import sync
from carnet.upkeep import retention

INTERVAL = 30.0
_POLL = 0.5
"""How often to look while file events cannot be had."""
_CODE_POLL = 0.5
"""How often the anchored files are looked at. Watching whole checkouts would use up the system's watches."""
_SLOWEST_CODE_POLL, _REST_FACTOR = 2.0, 300
"""The wait is this many times what the last look cost, so that an idle loop stays under 1% of a core."""
_STORE_POLL = 0.25
"""How often a followed store is looked at."""
_POSTPONE = 0.1
_HOURLY = 3_600


class Watcher:
    """Syncs in threads of its own while it is entered. `on_pass` is called in one of them, with its book."""

    def __init__(self, book: Book, on_pass: Callable[[Book, Outcome], None] | None = None) -> None:
        self._book = book.reopen()
        self._book.timeout = min(book.timeout, SHORT_LOCK_TIMEOUT)  # Stopping waits for the pass.
        self._on_pass = on_pass
        self._wake = threading.Event()
        self._stop = threading.Event()
        self._passing = threading.Lock()
        jobs = (self._listen, self._loop, lambda: vectors.keep_up(self._book, self._stop))
        self._postponed_until = 0.0
        self._threads = [threading.Thread(target=job, daemon=True) for job in jobs]

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._wake.set()
        for thread in self._threads:
            thread.join()
        self._book.close()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """No pass runs meanwhile, so the process can be suspended without the project's lock."""
        with self._passing:
            yield

    def postpone(self) -> None:
        """Put off the next pass for a moment, because the owner is about to make one itself."""
        self._postponed_until = time.monotonic() + _POSTPONE

    def _loop(self) -> None:
        with self._passing, suppress(CarnetError), translated_errors():  # The first pass reports any fault.
            retention.run(self._book)
        while not self._stop.is_set():
            while (left := self._postponed_until - time.monotonic()) > 0 and not self._stop.wait(left):
                pass
            self._wake.clear()
            if self._stop.is_set():  # Its wake-up may be the one that was just cleared.
                return
            with self._passing:
                outside, stores, outcome = self._outside(), self._stores(), self._pass()
            self._wait(min(INTERVAL, outcome.retry_in or INTERVAL), outside, stores)

    def _wait(self, seconds: float, outside: list[object], stores: str | None) -> None:
        """Wait that long at most, until the loop is woken or either of those has changed."""
        due, code_due = time.monotonic() + seconds, time.monotonic() + _CODE_POLL
        while (now := time.monotonic()) < due:
            pause = min(due, code_due) - now
            if self._wake.wait(pause if stores is None else min(pause, _STORE_POLL)):
                return
            if self._stores() != stores:
                return
            if time.monotonic() >= code_due:
                spent = time.thread_time()
                if self._outside() != outside:
                    return
                rest = min(max(_CODE_POLL, _REST_FACTOR * (time.thread_time() - spent)), _SLOWEST_CODE_POLL)
                code_due = time.monotonic() + rest

    def _stores(self) -> str | None:
        with suppress(CarnetError), translated_errors():
            return followed.state(self._book)
        return None

    def _outside(self) -> list[object]:
        """Changes with what lies outside the project's folder: code, global notes and the team folder."""
        book = self._book
        with suppress(CarnetError), translated_errors():
            checkouts = dict.fromkeys([book.actor.checkout, *book.ledger.sessions.checkouts(book.clock())])
            verdicts = [checks.checked_notes(book, checkout).token for checkout in checkouts]
            return [*verdicts, book.globals and book.globals.generation(), team_intake.state(book)]
        return []

    def _pass(self) -> Outcome:
        outcome = Outcome()
        try:
            outcome = sync(self._book, wait=0, backup_every=_HOURLY)
        except CarnetError as error:
            outcome.problem(error)
        if outcome.busy:
            outcome.wait(SHORT_LOCK_TIMEOUT)
        if self._on_pass:
            self._on_pass(self._book, outcome)
        if not (outcome.problems or self._stop.is_set()):
            with (
                suppress(CarnetError),
                translated_errors(),
            ):  # What the next write or search needs, it finds ready.
                self._book.screen.ready()
                search.prepare(self._book)
        return outcome

    def _listen(self) -> None:
        import watchfiles

        layout = self._book.layout
        # The library follows links, and may report a view's file under the name of a link to it.
        folders = (layout.inboxes, layout.notes, layout.views, layout.links, *map(layout.tray, TRAYS))
        wanted = tuple(map(str, (*folders, layout.ledger, layout.root / RECORD)))
        while not self._stop.is_set():
            # Events are only a hint to look. The library raises on a name that is not UTF-8, on a missing
            # root and when inotify runs out; each time, look anyway and start again.
            with suppress(Exception):
                events = watchfiles.watch(
                    layout.root,
                    watch_filter=lambda _, path: path.startswith(wanted),
                    debounce=200,
                    step=40,
                    stop_event=self._stop,
                    rust_timeout=int(_POLL * 1000),
                    yield_on_timeout=True,
                    raise_interrupt=False,
                )
                root = layout.root.stat().st_ino
                for number, changes in enumerate(events):
                    # The first look covers what arrived before the watch was in place.
                    if changes or number == 0:
                        self._wake.set()
                    if layout.root.stat().st_ino != root:
                        break
            self._wake.set()
            self._stop.wait(_POLL)
