"""Sessions that run on another host with the same home, such as in a dev container."""

from __future__ import annotations

import os
from pathlib import Path

from carnet.notebook.book import Book
from carnet.store import projects
from carnet.store.model import Session
from carnet.store.repositories import repositories_in


def checkouts(book: Book) -> dict[Path, Path | None]:
    """Where those sessions run under a path that means something else here, or nothing.

    Each comes with this host's path for the same folder, or None if it cannot be seen from here.
    """
    return {each.checkout: book.project.paths_here.get(each.checkout) for each in _sessions(book)}


def out_of_sight(book: Book) -> set[str]:
    """The ids of those sessions whose code cannot be seen from here."""
    return {each.id for each in _sessions(book) if each.checkout not in book.project.paths_here}


def unseen_checkouts(book: Book) -> list[Path]:
    """The checkouts that may exist on another host alone, where a note may hold that is stale here."""
    found = [path for path, here in checkouts(book).items() if here is None]
    for folder in book.project.folders:
        # A path with no recorded host may only be where the folder was before a move.
        if sum(str(path) in book.project.hosts for path in book.project.paths_of(folder)) > 1:
            found += [
                path for each in repositories_in(folder) for path in each.worktrees() if not path.exists()
            ]
    return found


def _sessions(book: Book) -> list[Session]:
    running = book.ledger.sessions.live_elsewhere(os.uname().nodename)
    return [each for each in running if not _is_here(book, each.checkout)]


def _is_here(book: Book, checkout: Path) -> bool:
    place = projects.locate([book.project], checkout)
    return place is not None and place.checkout == checkout and checkout.is_dir()
