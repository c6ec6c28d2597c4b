"""Writing notes out: a folder that import reads back, or one file to read."""

from __future__ import annotations

import os
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from carnet.errors import Invalid
from carnet.notebook.book import Book
from carnet.notes.model import Note
from carnet.serve.contents import plain
from carnet.store import disk
from carnet.store.note_files import file_bytes


def files(book: Book, notes: Sequence[Note], target: Path) -> dict[Path, bytes]:
    """What an export would write. A target that ends in `.md` is one file; any other is a folder."""
    if target.resolve().is_relative_to(book.home.projects):
        raise Invalid(f"{target} is inside Carnet's own folder. Export somewhere else.")
    if target.suffix.lower() == ".md" and not target.is_dir():
        return {target: _document(book, notes).encode()}
    if target.exists() and not target.is_dir():
        raise Invalid(f"{target} is a file. Name a folder, or a file that ends in .md.")
    return {target / note.file: file_bytes(note, book.content(note)) for note in notes}


def in_the_way(planned: dict[Path, bytes]) -> list[Path]:
    """The files that writing would overwrite with something else."""
    return [
        path
        for path, data in planned.items()
        if os.path.lexists(path) and (path.is_symlink() or disk.read_regular(path, len(data) + 1) != data)
    ]


def write(planned: dict[Path, bytes]) -> None:
    for path, data in planned.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        disk.stage(path.parent, data, mode=0o666, durable=False).replace(path)


def _document(book: Book, notes: Sequence[Note]) -> str:
    parts = [f"# Notes of {plain(book.project.name)}"]
    for note in notes:
        day = datetime.fromtimestamp(note.updated).date()
        facts = f"{note.type}, revision {note.revision}, by {plain(note.author)} on {day}"
        facts += "".join(f", {plain(spec)}" for spec in note.files)
        parts += [
            "---",
            f"## {plain(note.name)}",
            f"*{facts}*",
            plain(note.description),
            book.content(note).body,
        ]
    return "\n\n".join(filter(None, parts)) + "\n"
