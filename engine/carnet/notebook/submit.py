"""A direct write, from the CLI, the API or MCP: the write path, and what follows it for the author."""

from __future__ import annotations

from dataclasses import replace

from carnet.errors import NeedsReview
from carnet.gate.drafts import Draft
from carnet.notebook import duplicates, trays
from carnet.notebook.book import Book
from carnet.notebook.write import Written, write
from carnet.notes.names import file_name
from carnet.notes.render import render
from carnet.store import disk


def submit(book: Book, draft: Draft) -> Written:
    """Raises `NeedsReview` once the text is safe in Pending."""
    book.screen.ready()
    with book.locked():
        try:
            written = write(book, draft)
        except NeedsReview as waiting:
            path = disk.stage(disk.make_folder(book.layout.scratch), render(draft.content).encode())
            name = file_name(draft.content.name)
            trays.put(book, path, name, draft.author, "pending", waiting.reason, waiting.held)
            raise
    return with_twins(book, written)


def with_twins(book: Book, written: Written) -> Written:
    if written.outcome != "added":
        return written
    return replace(written, twins=tuple(note.name for note in duplicates.duplicates_of(book, written.note)))


def record(written: Written) -> dict[str, object]:
    """What programs are told of a write, by the CLI and by MCP alike."""
    note = written.note
    result = {"outcome": written.outcome, "replaced": written.replaced, "twins": written.twins}
    return {"name": note.name, "revision": note.revision, **result}


def waiting_record(name: str) -> dict[str, object]:
    return {"name": name, "revision": None, "outcome": "pending", "replaced": None, "twins": ()}
