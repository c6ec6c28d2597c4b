"""What a killed process left in `scratch/`. An editor's files were typed, and never screened."""

from __future__ import annotations

from pathlib import Path

from carnet.errors import Refused, ScreenUnavailable
from carnet.notebook import trays
from carnet.notebook.book import Book, person
from carnet.sources.outcome import Outcome
from carnet.store import disk, editor_folders


def take(book: Book, outcome: Outcome) -> None:
    if not (_staged(book) or editor_folders.abandoned(book.layout.scratch)):
        return
    unsaved = Refused("left unsaved in an editor", "Release it, or drop it.")
    try:
        with book.locked():
            for path in _staged(book):  # Made under the lock, for a write that was never acknowledged.
                disk.remove(path)
            for folder in editor_folders.abandoned(book.layout.scratch):
                for path in disk.paths(folder):
                    author = person(book.actor.checkout)
                    outcome.kept.append(trays.keep(book, path, path.name, author, unsaved)[0])
                disk.remove(folder)
    except ScreenUnavailable as error:
        outcome.problem(error)


def _staged(book: Book) -> list[Path]:
    return [path for path in disk.paths(book.layout.scratch) if path.name.startswith(disk.TEMPORARY)]
