"""Emptying a notebook."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from carnet.errors import Invalid
from carnet.notebook import sessions
from carnet.notebook.book import Book
from carnet.search import index
from carnet.serve import views
from carnet.sources import inbox
from carnet.store import disk
from carnet.store.intake_tables import TRAYS

_MARKER = "clearing"


@dataclass(frozen=True)
class Holdings:
    """What would go."""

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


def holdings(book: Book) -> Holdings:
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


def finish(book: Book) -> None:
    """Carry out a clear that has begun, so that a kill never leaves half a notebook."""
    layout, marker = book.layout, book.layout.root / _MARKER
    if not marker.exists():
        return
    with book.locked():
        if not marker.exists():
            return
        # Inboxes are emptied, not removed: a running agent may have one as its working folder.
        inboxes = [box.path for box in disk.entries(layout.inboxes) if box.is_dir(follow_symlinks=False)]
        waiting = [Path(each.path) for box in inboxes for each in disk.entries(box)]
        kept = (
            layout.notes,
            layout.claimed,
            layout.backups,
            layout.scratch,
            layout.checks,
            layout.usage,
            *map(layout.tray, TRAYS),
        )
        for path in (*waiting, *kept):
            disk.remove(path)
        with book.ledger.transaction():
            book.ledger.empty()
            book.record("cleared", book.actor)
        book.ledger.compact()
        index.erase(layout.index)
        live = {session.id for session in book.ledger.sessions.live()}
        for entry in disk.entries(layout.inboxes):
            if entry.name not in live:
                disk.remove(Path(entry.path))
        sessions.tidy(book)
        views.refresh(book)
        marker.unlink()
