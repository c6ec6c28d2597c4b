"""Choosing the notes that bear on a topic or on some files."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from carnet.notebook import lookup, search
from carnet.notebook.book import Book
from carnet.notes.model import CheckedNote

_ON_TOPIC = 8
_MOST = 30


def recall(book: Book, topic: str, files: Sequence[str]) -> search.Found:
    """Notes anchored to the files come first. With neither argument: the pinned, then the newest."""
    notes = lookup.notes(book)
    if topic.strip() or files:
        paths = [path for spec in files if (path := _parts(book, spec))]
        notes = [note for note in notes if any(_is_about(note, path) for path in paths)]
        if topic.strip():
            found = search.servable(book, topic, _ON_TOPIC)
            anchored = {note.id for note in notes}
            notes = [
                *(note for note in found.notes if note.id in anchored),
                *notes,
                *found.notes,
                *found.withheld,
            ]
    notes = list({note.id: note for note in notes}.values())
    return search.Found(
        [note for note in notes if note.freshness != "stale"][:_MOST],
        [note for note in notes if note.freshness == "stale"][:_ON_TOPIC],
    )


def _parts(book: Book, spec: str) -> tuple[str, ...]:
    path = Path(os.path.normpath(spec.strip().partition(":")[0].partition("#")[0]))
    for root in (book.actor.checkout, *book.project.folders):
        with suppress(ValueError):
            return path.relative_to(root).parts
    return tuple(part for part in path.parts if part != "..")


def _is_about(note: CheckedNote, wanted: tuple[str, ...]) -> bool:
    """A file or a folder, named from any depth: the asker may be working in a subfolder."""
    anchored = (PurePosixPath(spec.partition(":")[0]).parts for spec in note.files)
    return any(parts[at : at + len(wanted)] == wanted for parts in anchored for at in range(len(parts)))
