"""The request of a command that gives out no note, such as `carnet sync` or `carnet status`."""

from __future__ import annotations

from carnet.gate.secrets.masks import masked
from carnet.notebook.book import Book
from carnet.request.steps import safe_errors
from carnet.sources.outcome import Outcome
from carnet.store.disk import SHORT_LOCK_TIMEOUT
from carnet.sync import sync


def sync_now(book: Book, *, wait: float | None = None) -> Outcome:
    """Make one pass, with any secret in its problems masked. An agent may ask while the project is off.

    With `wait`, it waits that many seconds for a file that has just been written, and the usual time for
    the lock. Without, it soon gives up on a stuck lock, as a read does.
    """
    with safe_errors(book.home), book.lock_timeout(SHORT_LOCK_TIMEOUT if wait is None else book.timeout):
        outcome = sync(book) if wait is None else sync(book, wait=wait)
    outcome.problems[:] = [masked(book.home, problem) for problem in outcome.problems]
    return outcome
