"""The state of a notebook in a few numbers. It only counts: a tmux status line asks every few seconds."""

from __future__ import annotations

from dataclasses import dataclass

from carnet.notebook import trays
from carnet.notebook.book import Book
from carnet.sources import inbox
from carnet.store.faults import translated_errors


@dataclass(frozen=True)
class Status:
    project: str
    on: bool
    notes: int
    pending: int
    refused: int
    quarantine: int
    sessions: int


@translated_errors()
def status(book: Book) -> Status:
    counts = trays.counts([*trays.kept(book), *book.ledger.team.faults()])
    return Status(
        book.project.name,
        book.project.on,
        book.ledger.notes.count(),
        counts["pending"] + len(inbox.pending(book)),
        counts["refused"],
        counts["quarantine"],
        len(book.ledger.sessions.live()),
    )
