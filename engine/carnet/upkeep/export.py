"""Writing notes out: a folder that import reads back, or one file to read."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path

from carnet.errors import Invalid
from carnet.notebook.book import Book
from carnet.notes.model import CheckedNote
from carnet.notes.text import one_line, printable
from carnet.serve.memory_md import plain
from carnet.store import disk
from carnet.store.note_files import file_bytes
from carnet.upkeep import row_files

# Markdown's inline marks. `plain` leaves them for agents, who read raw text; an export is rendered.
_INLINE = re.compile(r"\\.|([*~|]|&(?=#?\w+;)|#$|(?<![^\W_])_|_(?![^\W_]))")


def exportable(book: Book, notes: Sequence[CheckedNote]) -> list[CheckedNote]:
    """Leaves out another notebook's global notes and, for an agent, the stale ones."""
    own = [note for note in notes if book.owner_of(note) is book]
    return [note for note in own if note.freshness != "stale" or not book.actor.is_agent]


def files(book: Book, notes: Sequence[CheckedNote], target: Path, *, rows: bool = False) -> dict[Path, bytes]:
    """What an export would write. A target that ends in `.md` is one file; any other is a folder."""
    if target.resolve().is_relative_to(book.home.projects):
        raise Invalid(f"{target} is inside Carnet's own folder. Export somewhere else.")
    if target.suffix.lower() == ".md" and not target.is_dir():
        tables = _tables(book) if rows else ""
        return {target: (_document(book, notes) + tables).encode()}
    if target.exists() and not target.is_dir():
        raise Invalid(f"{target} is a file. Name a folder, or a file that ends in .md.")
    planned = {target / note.file: file_bytes(note, book.content(note)) for note in notes}
    if rows and (data := row_files.file_bytes(book)):
        planned[target / row_files.FILE] = data
    return planned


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


def _document(book: Book, notes: Sequence[CheckedNote]) -> str:
    parts = [f"# Notes of {_literal(book.project.name)}"]
    for note in notes:
        day = datetime.fromtimestamp(note.updated).date()
        facts = f"{note.type}, revision {note.revision}, by {_literal(note.author)} on {day}"
        facts += "".join(f", {_literal(spec)}" for spec in note.files)
        facts += f"; {note.freshness}: {_literal(note.reason)}" if note.reason else ""
        parts += [
            "---",
            f"## {_literal(note.name)}",
            f"*{facts}*",
            _literal(note.description),
            _contained(book.content(note).body),
        ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _literal(text: str) -> str:
    return _INLINE.sub(lambda found: f"\\{found[1]}" if found[1] else found[0], plain(text))


def _contained(body: str) -> str:
    """The body, as a quotation if it leaves open a fence or comment that would hide the notes after it."""
    from markdown_it import MarkdownIt

    if MarkdownIt().disable("inline").parse(f"{body}\n\n---")[-1].type == "hr":
        return body
    return "\n".join(f"> {line}" for line in body.split("\n"))


def _tables(book: Book) -> str:
    def line(cells: Iterable[object]) -> str:
        return "| " + " | ".join(_literal(one_line(printable(str(each)))) for each in cells) + " |"

    lines = []
    for document in book.ledger.rows.documents():
        columns = document.columns
        lines += [
            "",
            "---",
            "",
            f"## Rows: {_literal(document.name)}",
            "",
            line(columns),
            "| --- " * len(columns) + "|",
        ]
        lines += [
            line(row.cells.get(each, "") for each in columns) for row in book.ledger.rows.of(document.name)
        ]
    return "".join(f"{each}\n" for each in lines)
