"""The loop around a sync pass: on file events, when anchored code changes, and every 30 seconds.

One loop on each host watches a project for all of its agents, and the others stand by.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from carnet.errors import CarnetError
from carnet.notebook import checks, search, vectors
from carnet.notebook.book import Book
from carnet.sources import followed, reserved_inboxes
from carnet.sources.outcome import Outcome
from carnet.sources.team import team_intake
from carnet.store.disk import SHORT_LOCK_TIMEOUT
from carnet.store.faults import translated_errors
from carnet.store.lease import Lease
from carnet.store.model import TRAYS
from carnet.store.projects import RECORD
from carnet.sync import sync
from carnet.upkeep import retention

INTERVAL = 30.0
_POLL = 0.5
"""How often to renew or try for the lease, and to look while file events cannot be had."""
_CODE_POLL = 0.5
"""How often the anchored files are looked at. Watching whole checkouts would use up the system's watches."""
_SLOWEST_CODE_POLL, _REST_FACTOR = 2.0, 300
"""The wait is this many times what the last look cost, so that an idle loop stays under 1% of a core."""
_STORE_POLL = 0.25
"""How often a followed store is looked at."""
_LEASE = 1.5
"""After so many seconds without a sign of the loop that watches, another takes over."""
_POSTPONE, _LONGEST_POSTPONE = 0.1, 0.5
_HOURLY = 3_600


class Watcher:
    """Syncs in threads of its own while it is entered. `on_pass` is called in one of them, with its book.

    One that `stands_by` leaves the watching to another process while that is at it. It then makes a pass only
    every 30 seconds, and for a file in an inbox that this process has reserved.
    """

    def __init__(
        self, book: Book, on_pass: Callable[[Book, Outcome], None] | None = None, *, stands_by: bool = False
    ) -> None:
        self._book = book.reopen()
        self._book.timeout = min(book.timeout, SHORT_LOCK_TIMEOUT)  # Stopping waits for the pass.
        self._on_pass = on_pass
        self._stands_by, self._watches_all = stands_by, not stands_by
        self._lease = Lease(book.layout.watch_lease, _LEASE)
        self._has_problems = self._has_passed = False
        self._listen_anew = threading.Event()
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
        self._listen_anew.set()
        for thread in self._threads:
            thread.join()
        self._lease.release()
        self._book.close()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """No pass runs meanwhile, so the process can be suspended without the project's lock."""
        with self._passing:
            yield

    @property
    def is_reliable(self) -> bool:
        """Whether the loop is running, and its last pass met no problem."""
        return self._has_passed and not self._has_problems and all(t.is_alive() for t in self._threads[:2])

    def postpone(self) -> None:
        """Put off the next pass for a moment, so that it does not slow the owner's request."""
        self._postponed_until = time.monotonic() + _POSTPONE

    def _loop(self) -> None:
        with self._passing, suppress(CarnetError), translated_errors():  # The first pass reports any fault.
            retention.run(self._book)
        while not self._stop.is_set():
            latest = time.monotonic() + _LONGEST_POSTPONE
            while (left := min(self._postponed_until, latest) - time.monotonic()) > 0:
                if self._stop.wait(left):
                    return
            self._wake.clear()
            if self._stop.is_set():  # Its wake-up may be the one that was just cleared.
                return
            self._take_turn()
            with self._passing:
                outside, stores = (self._outside(), self._stores()) if self._watches_all else ([], None)
                outcome = self._pass()
            self._has_problems, self._has_passed = bool(outcome.problems), True
            self._wait(min(INTERVAL, outcome.retry_in or INTERVAL), outside, stores)

    def _take_turn(self) -> bool:
        """Decide whether this loop watches or stands by. Returns whether it has only now begun to watch."""
        if self._has_problems:  # They may be this process's alone, so no other may rely on it.
            self._lease.release()
        watches_all = self._has_problems or self._lease.renew() or not self._stands_by
        watched, self._watches_all = self._watches_all, watches_all
        self._book.checks_every_view = watches_all
        if watches_all != watched:
            self._listen_anew.set()
        return watches_all and not watched

    def _wait(self, seconds: float, outside: list[object], stores: str | None) -> None:
        """Wait that long at most, until the loop is woken or either of those has changed."""
        due, code_due = time.monotonic() + seconds, time.monotonic() + _CODE_POLL
        while (now := time.monotonic()) < due:
            pause = min(due, code_due) - now if self._watches_all else due - now
            if self._wake.wait(min(pause, _POLL if stores is None else _STORE_POLL)) or self._take_turn():
                return
            if not self._watches_all:
                continue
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
        layout = self._book.layout
        while True:
            self._listen_anew.clear()
            if self._stop.is_set():
                return
            reserved = [layout.inbox(session) for session in reserved_inboxes.own()]
            if not (roots := [layout.root] if self._watches_all else reserved):
                self._listen_anew.wait()
                continue
            # Events are only a hint to look. The library raises on a name that is not UTF-8, on a missing
            # root and when inotify runs out; each time, look anyway and start again.
            with suppress(Exception):
                self._wake_on_events(roots)
            self._wake.set()
            self._listen_anew.wait(_POLL)

    def _wake_on_events(self, roots: list[Path]) -> None:
        """Returns when a root has been replaced, or it is time to listen anew."""
        import watchfiles

        layout = self._book.layout
        # The library follows links, and may report a view's file under the name of a link to it.
        folders = (layout.inboxes, layout.notes, layout.views, layout.links, *map(layout.tray, TRAYS))
        wanted = tuple(map(str, (*folders, layout.ledger, layout.root / RECORD)))
        events = watchfiles.watch(
            *roots,
            watch_filter=lambda _, path: path.startswith(wanted),
            debounce=200,
            step=40,
            stop_event=self._listen_anew,
            rust_timeout=int(_POLL * 1000),
            yield_on_timeout=True,
            raise_interrupt=False,
        )
        inodes = [root.stat().st_ino for root in roots]
        for number, changes in enumerate(events):
            # The first look covers what arrived before the watch was in place.
            if changes or number == 0:
                self._wake.set()
            if [root.stat().st_ino for root in roots] != inodes:
                return
