"""Reading the notebook in a thread of its own, so that it neither waits for the worker nor holds it up."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from textual.message_pump import MessagePump

from carnet.errors import CarnetError
from carnet.notebook.book import Book
from carnet.request.steps import request, safe_errors
from carnet_tui.job_queue import JobQueue

T = TypeVar("T")
_LAST_READING = 0.5
"""How many seconds closing waits for a job, which changes nothing."""


class BackgroundReader:
    def __init__(self, name: str, book: Book, *, looks_for_gone: bool) -> None:
        self.muted = False
        """Once it is set, no job is run and no result is passed on."""
        self.queue = JobQueue(name)
        self._original, self._looks_for_gone = book, looks_for_gone
        self._book: Book | None = None

    def ask(
        self,
        owner: MessagePump,
        job: Callable[[Book], T],
        done: Callable[[T], object],
        failed: Callable[[CarnetError], object],
    ) -> None:
        """Like `NotebookWorker.ask`. The job replaces the owner's earlier one."""

        def attempt() -> Callable[[], object]:
            if self.muted:
                return lambda: None
            try:
                with safe_errors(self._original.home):
                    self._book = book = self._book or self._original.reopen()
                    book.looks_for_gone = self._looks_for_gone
                    book.reload()
                with request(book, lambda _: None, sync=False):
                    return partial(done, job(book))
            except CarnetError as error:
                return partial(failed, error)

        self.queue.submit(owner, attempt, lambda finish: self.muted or finish(), key="read")

    def close(self, owner: MessagePump) -> None:
        def close_book() -> None:
            if self._book:
                self._book.close()

        self.queue.submit(owner, close_book, lambda _: None)
        self.queue.close(_LAST_READING)
