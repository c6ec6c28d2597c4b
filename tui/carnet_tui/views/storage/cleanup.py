"""The ways to free space, each with what it would take just now."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from textual.content import Content

from carnet.notebook.book import Book
from carnet.upkeep import footprint, free_space
from carnet_tui.formats import count, size
from carnet_tui.rich_formats import listed, paragraphs


@dataclass(frozen=True)
class Cleanup:
    name: str
    """Its action in the Storage view."""
    title: str
    amount: str
    """Empty when there is nothing for it to take."""
    affected: Content
    run: Callable[[Book], str] | None = field(default=None, compare=False)
    """Returns what to tell the person. None for the stale notes, which are settled in Tidy."""
    verb: str = ""
    danger: bool = True


def cleanups(stale: int, book: Book) -> list[Cleanup]:
    """`stale` is how many stale notes Tidy lists."""
    spare = free_space.survey(book)
    notes, files = count(len(spare.trashed), "note"), count(len(spare.refused), "file")
    revisions, backups = count(len(spare.revisions), "revision"), count(spare.older_backups, "older backup")
    trashed = ((note.name, f"trashed by {note.trashed_by}") for note in spare.trashed)
    refused = ((item.file or item.id, item.reason) for item in spare.refused)
    revised = ((name, count(number, "old revision")) for name, number in spare.revised)
    return [
        Cleanup(
            "empty_trash",
            "Empty the trash",
            notes if spare.trashed else "",
            listed(f"Erases {notes} for good, history included:", trashed) or Content("The trash is empty."),
            lambda book: f"Erased {count(free_space.empty_trash(book, spare.trashed), 'note')}.",
            "erase",
        ),
        Cleanup(
            "drop_refused",
            "Drop refused files",
            files if spare.refused else "",
            listed(f"Erases {files} for good:", refused) or Content("No file is in Refused."),
            lambda book: f"Dropped {count(free_space.drop_refused(book, spare.refused), 'file')}.",
            "drop",
        ),
        Cleanup(
            "erase_revisions",
            "Erase old revisions",
            revisions if spare.revisions else "",
            listed(f"Erases {revisions} for good. Each note keeps its present text:", revised)
            or Content("No note has an old revision."),
            lambda book: f"Erased {count(free_space.erase_revisions(book, spare.revisions), 'revision')}.",
            "erase",
        ),
        Cleanup(
            "trash_stale",
            "Tidy stale notes",
            count(stale, "note") if stale else "",
            Content(
                "Opens Tidy at the stale notes, each beside the change in its code. Confirm, edit or trash "
                "them there, singly or all at once."
                if stale
                else "No stale note waits in Tidy."
            ),
        ),
        Cleanup(
            "compact",
            "Compact",
            backups if spare.older_backups else "unused room",
            paragraphs(
                f"Frees {f'{backups}, ' if spare.older_backups else ''}the ledger's empty pages and dead "
                "entries in the index.",
                "Every note and revision stays, and so does the newest backup.",
            ),
            lambda book: f"Freed {size(footprint.compact(book))}.",
            "compact",
            danger=False,
        ),
    ]
