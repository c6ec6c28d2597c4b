"""The UI's only way to the engine: jobs go to one thread that owns a notebook, and results come back."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from textual.events import Callback
from textual.message_pump import MessagePump

from carnet.errors import CarnetError
from carnet.notebook.book import Book
from carnet.request.steps import request, safe_errors
from carnet_tui.background_reader import BackgroundReader
from carnet_tui.base_app import BaseApp
from carnet_tui.job_queue import JobQueue
from carnet_tui.state import State, read_state

if TYPE_CHECKING:
    from carnet.sources.outcome import Outcome

T = TypeVar("T")
Failed = Callable[[CarnetError], object]
_QUICK = 0.2


class NotebookWorker:
    """One open notebook, kept in sync. `on_state` and `on_problem` are called on the UI thread."""

    def __init__(
        self, app: BaseApp, book: Book, on_state: Callable[[State], None], on_problem: Callable[[str], None]
    ) -> None:
        self.clock = book.clock
        self.actor = book.actor
        self.layout = book.layout
        self.passes = 0
        """How many sync passes have ended. A push counts as one."""
        self.has_synced = False
        self._app = app
        self._original = book
        self._book: Book | None = None
        self._on_state = on_state
        self._on_problem = on_problem
        self._problems: set[str] = set()
        self._muted = False
        self._opened = ExitStack()
        self._queue = JobQueue("worker")
        self.suggestion_reader = BackgroundReader("suggestions", book, looks_for_gone=True)
        self.evidence_reader = BackgroundReader("evidence", book, looks_for_gone=False)
        self._readers = (self.suggestion_reader, self.evidence_reader)

    async def open(self) -> State | None:
        """The first reading, if it is quick: that spares painting an empty screen. `on_state` gets it too.

        Syncing starts once it is on the screen.
        """
        first: Future[State] = Future()
        first.set_running_or_notify_cancel()  # So that giving up on it does not cancel it.

        def read(book: Book) -> State:
            first.set_result(state := read_state(book))
            return state

        self._queue.start()
        for reader in self._readers:
            reader.queue.start()
        self.ask(self._app, read, self._pass_on, failed=self._cannot_read)
        self._queue.submit(self._app, lambda: None, lambda _: self._app.call_after_refresh(self._watch))
        with suppress(TimeoutError):
            return await asyncio.wait_for(asyncio.wrap_future(first), _QUICK)
        return None

    def _watch(self) -> None:
        def start(book: Book) -> None:
            from carnet_tui.feed import FeedWatcher

            self._opened.enter_context(FeedWatcher(book, self._after_pass))

        if not self._muted:
            self.ask(self._app, start)

    def mute(self) -> None:
        """Stop passing on states and problems, because the app has left this notebook."""
        self._muted = True
        for reader in self._readers:
            reader.muted = True

    def close(self) -> None:
        self._queue.submit(self._app, self._opened.close, _ignore)
        self._queue.close()
        for reader in self._readers:
            reader.close(self._app)

    @property
    def idle(self) -> bool:
        return self._queue.idle and all(reader.queue.idle for reader in self._readers)

    def ask(
        self,
        owner: MessagePump,
        job: Callable[[Book], T],
        done: Callable[[T], object] | None = None,
        *,
        key: str = "",
        failed: Failed | None = None,
        writes: bool = False,
    ) -> None:
        """Run `job` with the notebook, then `done` with its result on the UI thread.

        A newer job with the same owner and `key` replaces this one. An engine error goes to `failed`, or
        else becomes a message on screen. `writes` is the request's; views call `change` instead.
        """

        def attempt() -> Callable[[], object]:
            try:
                with request(self._open_book(), self._warn, writes=writes, sync=False) as begun:
                    return partial(done or _ignore, job(begun.book))
            except CarnetError as error:
                return partial(failed, error) if failed else partial(self._on_problem, str(error))

        self._queue.submit(owner, attempt, lambda finish: finish(), key=key)

    def change(
        self,
        owner: MessagePump,
        job: Callable[[Book], T],
        done: Callable[[T], object] | None = None,
        *,
        failed: Failed | None = None,
    ) -> None:
        """Like `ask`, for a job that writes: the agents' views and the screen then follow it."""
        self.ask(owner, job, done, failed=failed)
        self.refresh()
        # A request of its own, so that the screen does not wait for it and a run of changes shares one.
        self.ask(self._app, _ignore, key="views", writes=True)

    def refresh(self) -> None:
        self.ask(self._app, read_state, self._pass_on, key="state", failed=self._cannot_read)

    def _open_book(self) -> Book:
        if self._book is None:
            with safe_errors(self._original.home):
                self._book = self._opened.enter_context(self._original.reopen())
            self._book.looks_for_gone = False  # The watcher's thread looks, so that no key waits.
        return self._book

    def _warn(self, problem: str) -> None:
        """Something went wrong without failing the request. Called in the worker's thread."""

        def show() -> None:
            self._problems.add(problem)  # The next sync pass meets it too.
            self._app.say(problem, severity="warning")

        self._app.post_message(Callback(show))

    def _pass_on(self, state: State) -> None:
        if not self._muted:
            self._on_state(state)

    def _cannot_read(self, error: CarnetError) -> None:
        self._report_once([str(error)])

    def _after_pass(self, _: Book, outcome: Outcome) -> None:
        self._app.post_message(Callback(partial(self._report_once, outcome.problems)))
        self.has_synced = True
        self.refresh()
        self.passes += 1

    def _report_once(self, problems: list[str]) -> None:
        """Report each problem once, although every sync pass meets it again while it lasts."""
        for problem in problems:
            if problem not in self._problems and not self._muted:
                self._on_problem(problem)
        self._problems = self._problems.union(problems) if problems else set()


def _ignore(_: object) -> None:
    return None
