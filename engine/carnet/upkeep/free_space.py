"""Freeing space at a person's word. Each way takes only what `survey` showed, whatever has come since."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from carnet.notebook import erase, trays
from carnet.notebook.book import Book
from carnet.notes.model import Note
from carnet.store import backups
from carnet.store.model import TrayItem
from carnet.upkeep import retention
from carnet.upkeep.retention import Plan


@dataclass(frozen=True)
class Spare:
    """What could go."""

    trashed: list[Note]
    refused: list[TrayItem]
    revisions: list[tuple[str, int]]
    """The replaced revisions of live notes, as note id and number."""
    revised: list[tuple[str, int]]
    """The names of those notes, each with how many it has, most first."""
    older_backups: int


def survey(book: Book) -> Spare:
    live = {note.id: note.name for note in book.notes()}
    revisions = [each for each in retention.old_revisions(book, math.inf) if each[0] in live]
    return Spare(
        book.ledger.notes.trash(),
        [item for item in trays.kept(book) if item.tray == "refused"],
        revisions,
        Counter(sorted(live[note] for note, _ in revisions)).most_common(),
        len(backups.every(book.layout)[1:]),
    )


def empty_trash(book: Book, notes: Sequence[Note]) -> int:
    with book.locked():
        if still_there := [note for note in notes if book.ledger.notes.get(note.id) == note]:
            erase.purge(book, still_there)
            book.ledger.compact()
    return len(still_there)


def drop_refused(book: Book, items: Sequence[TrayItem]) -> int:
    with book.locked():
        kept = book.ledger.trays.ids("refused")
        still_there = [item for item in items if item.id in kept]
        for item in still_there:
            trays.drop(book, item)
    return len(still_there)


def erase_revisions(book: Book, revisions: list[tuple[str, int]]) -> int:
    book.require_person("erase old revisions")
    with book.locked():
        erased = retention.carry_out(book, Plan(revisions=revisions), book.actor).revisions
        book.ledger.compact()
    return len(erased)
