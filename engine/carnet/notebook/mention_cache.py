"""What each note names, worked out once for each text and kept under `checks/` for later processes."""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zlib import crc32

from carnet.errors import NotFound
from carnet.evidence.check_cache import signature_of
from carnet.notebook.book import Book
from carnet.notes.model import Note
from carnet.store import disk

if TYPE_CHECKING:
    from carnet.notes.mentions import Mentions

_FORMAT = 1
"""Raise it when the rules for mentions change, so that what was cached is worked out again."""
_LIMIT = 64 << 20
_MOST_UNSAVED = 8
"""Reading so few notes again costs less than writing the whole file after each."""


class CacheFile:
    """A JSON object in `checks/mentions/`, which processes and threads share."""

    def __init__(self, book: Book, name: str, owner: object = "") -> None:
        self.path = folder(book) / name
        self.data: dict[str, Any] = {}
        self._abs_path, self._signature = str(self.path), ""
        self._seed = crc32(ascii((_FORMAT, owner)).encode())

    def load(self) -> dict[str, Any]:
        """The data, read again if the file has changed. Empty if it is damaged or was erased."""
        if (signature := signature_of(self._abs_path)) != self._signature:
            self._signature, self.data = signature, {}
            with suppress(OSError, ValueError):
                check, _, body = disk.read_regular(self.path, _LIMIT).partition(b"\n")
                if int(check) == crc32(body, self._seed):
                    self.data = json.loads(body)
        return self.data

    def save(self, book: Book, data: dict[str, Any], generation: str) -> None:
        """`generation` is the notebook's from before the notes were read."""
        self.data, body = data, json.dumps(data, separators=(",", ":")).encode()
        with suppress(OSError):
            disk.make_folder(book.layout.checks)
            text = b"%d\n%s" % (crc32(body, self._seed), body)
            staged = disk.stage(disk.make_folder(self.path.parent), text, durable=False)
            try:
                if book.generation() == generation:  # Or it may hold words of a note that was just erased.
                    staged.replace(self.path)
                    self._signature = signature_of(self._abs_path)
            finally:
                staged.unlink(missing_ok=True)


def folder(book: Book) -> Path:
    return book.layout.checks / "mentions"


def mentions_of(book: Book, notes: Sequence[Note]) -> list[Mentions]:
    """What each names. The notes are live ones, or their alternates."""
    return book.cache(_MentionCache).over(book, notes)


class _MentionCache:
    def __init__(self, book: Book) -> None:
        self._file = CacheFile(book, "names")
        self._found: dict[str, Mentions] = {}
        self._unsaved = 0

    def over(self, book: Book, notes: Sequence[Note]) -> list[Mentions]:
        from carnet.notes.mentions import Mentions, PathMention, find

        if not (new := [note for note in notes if note.change_id not in self._found]):
            return [self._found[note.change_id] for note in notes]
        generation, stored = book.generation(), self._file.load()
        for note in new:
            if note.change_id in stored:
                paths, identifiers = stored[note.change_id]
                self._found[note.change_id] = Mentions(
                    tuple(map(PathMention._make, paths)), tuple(identifiers)
                )
                continue
            try:
                self._found[note.change_id] = find(book.content(note))
            except NotFound:
                self._found[note.change_id] = Mentions()
            if not note.is_global:
                self._unsaved += 1
        found = [self._found[note.change_id] for note in notes]
        if self._unsaved > _MOST_UNSAVED:
            self._unsaved = 0
            # Global notes stay out of the file, because erasing one does not reach every project's.
            live = {note.change_id for note in book.notes()}
            self._found = {key: each for key, each in self._found.items() if key.partition("@")[0] in live}
            kept = {key: each for key, each in stored.items() if key.partition("@")[0] in live}
            self._file.save(book, kept | self._found, generation)
        return found
