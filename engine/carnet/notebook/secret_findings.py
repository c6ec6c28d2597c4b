"""Which stored notes the screen would refuse today. Each is screened once, and the result kept in `checks/`.

No value is kept there. All notes are screened again only when the gate's code has changed.
"""

from __future__ import annotations

from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from carnet import gate
from carnet.errors import NotFound
from carnet.notebook.book import Book
from carnet.notebook.dismissals import suggestion_id
from carnet.notebook.mention_cache import CacheFile
from carnet.notes.model import Note
from carnet.notes.render import render
from carnet.store import disk
from carnet.store.note_files import file_bytes


class Finding(NamedTuple):
    suggestion: str
    """The id of its item in Tidy. It changes with any part of the note's text."""
    reason: str
    name: str
    """The note's name without the value."""


def findings(book: Book) -> dict[str, Finding]:
    """By note id. Raises `ScreenUnavailable` if a note has to be screened and cannot be."""
    generation, file, notes = book.generation(), book.cache(_file), book.notes()
    saved = file.load()
    rules, secrets = _rules_version(), disk.signature_of(book.home.secrets)
    known = saved["notes"] if saved.get("rules") == rules else {}
    if known and saved["secrets"] != secrets:  # A value may have been allowed.
        known = {key: entry for key, entry in known.items() if not entry[1]}
    entries = {}
    for note in notes:
        with suppress(NotFound):
            entries[note.change_id] = known.get(note.change_id) or _screened(book, note)
    data = {"rules": rules, "secrets": secrets, "notes": entries}
    if entries and data != saved:
        file.save(book, data, generation)
    found = ((note, entries[note.change_id][1]) for note in notes if note.change_id in entries)
    return {note.id: Finding(*fields) for note, fields in found if fields}


def unscreened(book: Book) -> int:
    """About how many notes `findings` would have to screen."""
    saved = book.cache(_file).load()
    known = saved["notes"] if saved.get("rules") == _rules_version() else {}
    return sum(note.change_id not in known for note in book.notes())


def undecided(book: Book) -> dict[str, Finding]:
    """The findings that no person has dismissed."""
    dismissed = book.ledger.dismissals.every()
    return {note: each for note, each in findings(book).items() if each.suggestion not in dismissed}


def was_stored(book: Book, text: str) -> bool:
    """Whether a note's file had just this text at the last screening. It needs no ledger."""
    return _digest(text.encode()) in {
        entry[0] for entry in book.cache(_file).load().get("notes", {}).values()
    }


def _file(book: Book) -> CacheFile:
    return CacheFile(book, "secrets")


def _screened(book: Book, note: Note) -> list[Any]:
    """The digest of the note's file, and the fields of its finding if it has one."""
    from carnet.notebook.stored_texts import match

    content, fields = book.content(note), []
    if found := match(book, note):
        fields = [suggestion_id("secret", [note], render(content)), found.reason, found.masked(note.name)]
    return [_digest(file_bytes(note, content)), fields]


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]


@cache
def _rules_version() -> int:
    """A checksum of the gate's code and data, so that nobody has to remember to raise a number."""
    folder, checksum = Path(gate.__file__).parent, 0
    for path in sorted(folder.rglob("*")):
        if path.is_file() and path.suffix != ".pyc":
            checksum = crc32(path.read_bytes(), checksum)
    return checksum
