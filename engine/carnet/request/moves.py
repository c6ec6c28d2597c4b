"""Following an agent into another checkout of its project."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from carnet.errors import Busy, DiskError
from carnet.notebook import sessions
from carnet.notebook.book import Book
from carnet.request.steps import Tell, request, safe_errors, sync_now
from carnet.store import projects
from carnet.store.disk import SHORT_LOCK_TIMEOUT

_INBOX_WAIT = 2.0
"""How many seconds a move waits for an inbox file that is still being written."""


def work_in(book: Book, cwd: Path) -> None:
    """Have the book judge and anchor in the checkout around `cwd`. Outside the project, nothing changes."""
    with safe_errors(book.home):
        folder, checkout = _locate(book, cwd)
    if checkout and checkout != book.actor.checkout:
        book.actor = replace(book.actor, checkout=checkout, folder=folder)


def move_session(book: Book, cwd: Path, on_problem: Tell) -> None:
    """Record that the book's session now works in the checkout around `cwd`, and give it that view.

    If it is there already, or `cwd` is outside the project, this takes no lock and writes nothing.
    After a stuck lock or a full disk the session stays where it was, so that the next call tries again.
    """
    with safe_errors(book.home):
        session = book.ledger.sessions.get(book.actor.session)
        folder, checkout = _locate(book, cwd)
    if session is None or checkout is None or checkout == session.checkout:
        return
    # Files that wait in the inbox are anchored to the session's checkout, so they go in before it changes.
    if sync_now(book, wait=_INBOX_WAIT).busy:
        return
    with (
        suppress(Busy, DiskError),
        book.lock_timeout(SHORT_LOCK_TIMEOUT),
        request(book, on_problem, writes=True, sync=False),
    ):
        sessions.move(book, session.id, checkout, folder)


def follow_server(book: Book, cwd: Path) -> None:
    """Move the session to where its agent has started the MCP server, which needs no hook.

    The folder where the agent itself was started says nothing: a server may be started there at any time.
    """
    run = book.ledger.chats.run(book.actor.session)
    if run and run.folder != cwd:
        move_session(book, cwd, lambda _: None)


def _locate(book: Book, cwd: Path) -> tuple[Path, Path | None]:
    """The folder's real path, and the checkout of the book's project that it lies in, if any."""
    folder = Path(os.path.realpath(cwd))
    # A deleted worktree that lay inside the main folder would pass for that folder.
    place = projects.locate(projects.every(book.home), folder) if folder.is_dir() else None
    return folder, place.checkout if place and place.project.id == book.project.id else None
