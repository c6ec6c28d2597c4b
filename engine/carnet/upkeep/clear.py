"""Emptying a notebook, deleting a project, and deleting the whole home."""

from __future__ import annotations

import errno
from collections.abc import Callable
from dataclasses import dataclass

from carnet.errors import Invalid
from carnet.notebook import erase, receipts, sessions
from carnet.notebook.book import Book
from carnet.notes.model import Actor
from carnet.serve import views
from carnet.sources import inbox
from carnet.store import disk, folder_walk, projects
from carnet.store.home import Home
from carnet.store.model import TRAYS
from carnet.store.projects import Place, Project

_MARKER = "clearing"


@dataclass(frozen=True)
class Holdings:
    """How much a notebook holds, which a person is shown before it is erased."""

    notes: int
    trashed: int
    revisions: int
    rows: int
    tray_items: int
    chats: int = 0

    def __str__(self) -> str:
        return (
            f"notes: {self.notes:,}, in the trash: {self.trashed:,}, revisions: {self.revisions:,}, "
            f"rows: {self.rows:,}, chats: {self.chats:,}, "
            f"files in inboxes and trays: {self.tray_items:,}"
        )


Confirm = Callable[[list[tuple[Project, Holdings]]], object]
"""Is given what would be deleted, and raises to stop that."""


def holdings(book: Book) -> Holdings:
    book.require_person("clear a notebook")
    ledger = book.ledger
    items = len(ledger.trays.every()) + len(inbox.pending(book))
    return Holdings(
        ledger.notes.count(),
        len(ledger.notes.trash()),
        ledger.notes.count_revisions(),
        ledger.rows.count(),
        items,
        ledger.chats.count(),
    )


def clear(book: Book, typed_name: str) -> None:
    """Erase all that the project remembers. It keeps its folders, settings and running sessions."""
    book.require_person("clear a notebook")
    if typed_name.strip() != book.project.name:
        raise Invalid(f"Nothing was cleared: the project's name is {book.project.name!r}.")
    with book.locked():
        disk.write_durably(book.layout.root / _MARKER, b"")
        finish(book)


def delete_project(home: Home, by: Actor, project: Project, confirm: Confirm) -> None:
    by.require_person("delete a project")
    confirm(_holdings_of(home, [project]))
    projects.delete(home, project.id)


def reset(home: Home, by: Actor, confirm: Confirm) -> list[Project] | None:
    """Delete all of Carnet's state, and its links in agents' skill folders.

    Returns the projects that were deleted, or None if there was no home.
    """
    from carnet.skills import links, store

    by.require_person("reset Carnet")
    if not home.exists:
        return None
    every = projects.every(home)
    confirm(_holdings_of(home, every))
    links.withdraw_all(store.SkillStore(home))
    home.erase()
    return every


def _holdings_of(home: Home, chosen: list[Project]) -> list[tuple[Project, Holdings]]:
    found = []
    for project in chosen:
        with Book.at(home, Place(project, project.folders[0])) as book:
            found.append((project, holdings(book)))
    return found


def finish(book: Book) -> None:
    """Carry out a clear that has begun, so that a kill never leaves half a notebook."""
    layout, marker = book.layout, book.layout.root / _MARKER
    if not marker.exists():
        return
    with book.locked():
        if not marker.exists():
            return
        _empty_inboxes(book, marker.stat().st_ctime_ns)
        book.usage.erase_texts(lambda _: True)  # Another process may hold the file open once it is deleted.
        kept = (
            layout.notes,
            layout.claimed,
            layout.backups,
            layout.scratch,
            layout.usage,
            *map(layout.tray, TRAYS),
        )
        for path in kept:
            disk.remove(path)
        with erase.with_copies(book, lambda _: True):
            with book.ledger.transaction():
                book.ledger.empty()
                book.record("cleared", book.actor)
            book.ledger.compact()
        sessions.tidy(book)
        views.refresh(book)
        marker.unlink()
        disk.sync_folder(layout.root)  # Or a power cut could bring the marker back, over new notes.


def _empty_inboxes(book: Book, begun: int) -> None:
    """Delete the inboxes' files, except those that arrived after the clear was `begun` (in nanoseconds)."""
    live = {session.id for session in book.ledger.sessions.live()}
    for entry in folder_walk.bottom_up(book.layout.inboxes, make_writable=True):
        if not entry.is_folder:
            if entry.name == receipts.FILE or entry.status.st_ctime_ns <= begun:
                entry.remove()
        elif entry.depth > 1 or entry.name not in live:  # A running agent may be working in its inbox.
            try:
                entry.remove()
            except OSError as error:
                if error.errno != errno.ENOTEMPTY:
                    raise
