"""One pass: finish what was cut short, take in what has arrived, and refresh the views."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager

from carnet.errors import Busy, CarnetError, DiskError
from carnet.notebook import checks, sessions, trays
from carnet.notebook.book import Book
from carnet.serve import views
from carnet.sources import followed, hand_edits, inbox, leftovers
from carnet.sources.outcome import Outcome
from carnet.sources.team import team_intake
from carnet.store import backups, projects
from carnet.store.faults import is_damage, is_held, translated_errors
from carnet.store.open_files import QUIET
from carnet.store.repositories import repository_at
from carnet.upkeep import clear, secret_sweep

DAILY = 86_400


def sync(book: Book, *, wait: float = 2 * QUIET, backup_every: float = DAILY) -> Outcome:
    """Make one pass. With nothing to do, it takes no lock and writes nothing.

    It waits up to `wait` seconds for a file that has only just been written, so that a command sees
    the file that the command before it left. What a stuck lock or a full disk prevents is among the problems.
    For a book that `is_watched`, a pass that finds nothing new refreshes only the actor's own views.
    """
    outcome = Outcome()
    _settle_skills(book, outcome)
    deadline = time.monotonic() + wait
    while True:
        outcome.retry_in = None
        with translated_errors():
            if book.globals:
                _pass_or_recover(book.globals, outcome, backup_every)
            _pass_or_recover(book, outcome, backup_every)
        if outcome.retry_in is None or time.monotonic() + outcome.retry_in > deadline:
            return outcome
        time.sleep(outcome.retry_in)


def _settle_skills(book: Book, outcome: Outcome) -> None:
    if not book.home.skills.is_dir():
        return
    from carnet.skills import sweep

    try:
        sweep.settle(book.home, timeout=0)
    except Busy:
        return  # Whoever holds the lock settles them, and no note should wait for that.
    except CarnetError as error:
        outcome.problem(error)


def _pass_or_recover(book: Book, outcome: Outcome, backup_every: float) -> None:
    try:
        _pass(book, outcome, backup_every)
    except (sqlite3.DatabaseError, DiskError) as error:
        if not is_damage(error.__cause__ or error):
            raise
        book.recover()
        _pass(book, outcome, backup_every)


def _pass(book: Book, outcome: Outcome, backup_every: float) -> None:
    """A clear or a sweep that cannot be finished ends the pass: what it is to erase must not be served."""
    book.reload()
    clear.finish(book)
    with _reporting(book, outcome):
        if book.ledger.notes.intents():
            hand_edits.finish_writes(book)
        trays.reconcile(book)
        hand_edits.take(book, outcome)
        leftovers.take(book, outcome)
    secret_sweep.sweep_if_due(book, outcome)
    for source in (inbox, team_intake, followed):
        with _reporting(book, outcome):
            source.take(book, outcome)
    if outcome.written or not book.is_watched:
        _upkeep(book, outcome, backup_every)
    elif not book.is_global:
        with _reporting(book, outcome):
            views.refresh_own(book)  # An agent that is told a note is stale must not find it in its view.


def _upkeep(book: Book, outcome: Outcome, backup_every: float) -> None:
    """The steps that change no note."""
    with _reporting(book, outcome):
        sessions.tidy(book)
    with _reporting(book, outcome):
        views.refresh(book, outcome)
    with _reporting(book, outcome):
        if not book.is_global:
            _remember_worktrees(book)
        checks.forget_vanished(book)
        if backups.due(book.layout, book.ledger, book.clock(), backup_every):
            with book.locked():
                # The process that this one waited for may have made it.
                if backups.due(book.layout, book.ledger, book.clock(), backup_every):
                    backups.make(book.layout, book.ledger, book.clock())


@contextmanager
def _reporting(book: Book, outcome: Outcome) -> Iterator[None]:
    """A stuck lock or a disk that cannot be written stops one step, and the notes can still be read."""
    try:
        with translated_errors(), book.lock_timeout(0 if outcome.busy else book.timeout):
            yield
    except Busy as error:
        outcome.busy = outcome.busy or error
        outcome.problem(outcome.busy)
    except DiskError as error:
        cause = error.__cause__ or error
        if is_damage(cause) or is_held(cause):  # Each later step would meet the same.
            raise
        outcome.problem(error)


def _remember_worktrees(book: Book) -> None:
    repositories = filter(None, map(repository_at, book.project.folders))
    found = [
        book.actor.checkout,
        *book.ledger.sessions.checkouts(book.clock()),
        *(path for each in repositories for path in each.worktrees()),
    ]
    book.project = projects.remember_worktrees(book.home, book.project, found)
