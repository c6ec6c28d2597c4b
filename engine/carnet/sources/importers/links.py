"""Recording what an imported note's links need: where its file lay, its `aliases` and its `permalink`."""

from __future__ import annotations

import hashlib
import os
import re
import secrets
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePath

from carnet.notebook.book import Book
from carnet.notebook.derived import with_derived_fields
from carnet.notes import header, values
from carnet.notes.model import Content
from carnet.notes.names import MAX_NAME, clean_name, name_key
from carnet.notes.stamp import MOST_ALIASES, MOST_PATHS, is_plain

_ALIASES = re.compile(r"""(["']?)alias(?:es)?\1[ \t]*:""", re.IGNORECASE)
_PERMALINK = re.compile(r"""(["']?)permalink\1[ \t]*:""", re.IGNORECASE)


def record(book: Book, source: str, folder: Path, file: str, *, is_new_text: bool) -> None:
    """For the note that was made of this file, now or earlier. It makes no revision, and changes no text."""
    path = f"{_folder_id(book, folder)}/{PurePath(file).with_suffix('')}"
    imported = book.ledger.imports.get(source)
    note = book.ledger.notes.get(imported.note) if imported else None
    if note is None or note.trashed is not None or (path in note.paths and not is_new_text):
        return
    if not is_plain(path) or book.screen.check(path):
        return
    with book.writing():
        stored = book.ledger.notes.get(note.id)
        if stored is None or stored.trashed is not None:
            return
        content = book.content(stored)
        known = {name_key(name) for name in (stored.name, *stored.aliases)}
        new = [
            name for name in _aliases(content) if name_key(name) not in known and not book.screen.check(name)
        ]
        paths = tuple(dict.fromkeys((*stored.paths, path)))[-MOST_PATHS:]
        note = replace(stored, paths=paths, aliases=(*stored.aliases, *new)[:MOST_ALIASES])
        # Derived again, since format 1 did not list links into other folders.
        if (note := with_derived_fields(note, content)) != stored:
            book.ledger.notes.put(note)


def _folder_id(book: Book, folder: Path) -> str:
    """It is random, since it is shared with the team and a hash would confirm a guess at the path."""
    fact = f"imported folder {hashlib.sha256(os.fsencode(folder)).hexdigest()[:32]}"
    if known := book.ledger.fact(fact):
        return known
    with book.writing():
        chosen = book.ledger.fact(fact) or secrets.token_hex(3)
        book.ledger.set_fact(fact, chosen)
    return chosen


def _aliases(content: Content) -> list[str]:
    entries = (entry for entry in header.entries(content.extra) if _ALIASES.match(entry.lines[0]))
    lists = filter(None, (values.read_list(entry.value) for entry in entries))
    listed = [name for items, _ in lists for name in items[:MOST_ALIASES]]
    names = (clean_name(name[:MAX_NAME]) for name in (*listed, *_permalinks(content)))
    return list(dict.fromkeys(filter(None, names)))


def _permalinks(content: Content) -> Iterator[str]:
    """The ways in which basic-memory links by a permalink, which stays when a file is moved or renamed."""
    for entry in header.entries(content.extra):
        permalink = values.read_text(entry.value)[0] if _PERMALINK.match(entry.lines[0]) else ""
        if permalink in ("", "~", "null"):
            continue
        # It may start with the project's name, which links within the project leave out.
        within = permalink.partition("/")[2]
        for form in (permalink, within) if "/" in within else (permalink,):
            yield from (form, f"memory://{form}")
