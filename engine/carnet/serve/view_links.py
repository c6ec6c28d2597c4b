"""Each session's symbolic link to the view of the checkout where it works now.

`$CARNET_MEMORY` cannot change once an agent has started, so it names this link.
"""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from carnet.notebook import sessions
from carnet.notebook.book import Book
from carnet.store import disk


def restore(book: Book) -> None:
    """Give each running session that has lost its link a new one. It needs no lock."""
    present = {entry.name for entry in disk.entries(book.layout.links)}
    for session in book.ledger.sessions.live():
        if session.has_inbox and session.id not in present:
            sessions.link_view(book, session)


def outdated(book: Book, since: float) -> dict[Path, Path | None]:
    """The links to change, each with the checkout whose view it should lead to, or None if it should go.

    A link goes once its session ended before `since`.
    """
    wanted = book.ledger.sessions.readers(since)
    found: dict[Path, Path | None] = {}
    for link in disk.paths(book.layout.links):
        if (checkout := wanted.get(link.name)) is None:
            # A restored ledger may have forgotten a session that still reads through its link.
            if not link.exists() or book.ledger.sessions.get(link.name):
                found[link] = None
        elif _target(link) != book.layout.link_target(checkout):
            found[link] = checkout
    return found


def switch(book: Book, since: float) -> None:
    """Change the outdated links, each in one step. It needs the lock, and the new views in place."""
    for link, checkout in outdated(book, since).items():
        if checkout is None:
            disk.remove(link)
            continue
        staged = link.with_name(f"{disk.TEMPORARY}{disk.token()}")
        staged.symlink_to(book.layout.link_target(checkout))
        if _target(link) is None:
            disk.remove(link)
        staged.replace(link)


def _target(link: Path) -> str | None:
    with suppress(OSError):
        return os.readlink(link)  # noqa: PTH115 (a string compares faster)
    return None
