"""The files of a view: their texts, and the seal that tells them from a stranger's."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import blake2b
from pathlib import Path
from weakref import WeakKeyDictionary

from carnet.errors import Refused
from carnet.notebook.book import Book
from carnet.notebook.judging import Judged
from carnet.notes.model import Note
from carnet.notes.render import render
from carnet.serve import contents, team_memory

# Each file carries a checksum of itself, so ours can be told from a stranger's with no record at all.
_SEAL = "carnet-view:"
_BLANK = "0" * 12
_LAST_LINE = f"<!-- {_SEAL}{_BLANK} -->\n"
_ROOM_FOR_ROWS = 200_000


@dataclass(frozen=True)
class File:
    tag: str
    """Changes when its text does."""
    text: Callable[[Book], str]


_MADE: WeakKeyDictionary[Book, dict[str, tuple[Note, dict[str, str], File]]] = WeakKeyDictionary()


def wanted(book: Book, judged: Judged) -> dict[str, File]:
    """By name. The index comes last, so that it never names a file that is not there yet."""
    notes = sorted(judged.notes, key=lambda note: not note.pinned)
    served = {note.file: note for note in notes if note.freshness != "stale"}
    targets = {target for note in served.values() for target in note.links}
    graph = book.graph() if targets else None
    leads = {
        to: found.file for to in targets if graph and (found := graph.resolve(to)) and found.file in served
    }
    made, files = _MADE.get(book, {}), {}
    for name, note in served.items():
        links = {to: leads[to] for to in note.links if to in leads} if note.links else {}
        known = made.get(name)
        files[name] = (
            known
            if known and known[0] is note and known[1] == links
            else (note, links, _note_file(note, links))
        )
    _MADE[book] = files
    found_files = {name: file for name, (_, _, file) in files.items()}
    if has_rows := book.ledger.rows.any_open():
        found_files[contents.OPEN_ROWS] = File(book.ledger.rows_generation(), _open_rows)
    found_files[contents.FULL_LIST] = _fixed(contents.full_list(book.project.name, notes))
    found_files[contents.INDEX] = _fixed(contents.index(book.project.name, notes, has_rows=has_rows))
    return found_files


def sealed(text: str) -> bytes:
    data = text.encode()
    return data.replace(f"{_SEAL}{_BLANK}".encode(), f"{_SEAL}{_digest(data)}".encode())


def is_ours(path: Path) -> bool:
    from carnet.gate import drafts

    with suppress(Refused):
        data = drafts.read(path)
        for part in data.split(_SEAL.encode())[1:4]:
            seal = part[: len(_BLANK)]
            if _digest(data.replace(_SEAL.encode() + seal, f"{_SEAL}{_BLANK}".encode())).encode() == seal:
                return True
    return False


def _note_file(note: Note, links: dict[str, str]) -> File:
    # All that a view adds is on the stamp's line, which the gate drops if an agent sends the file back.
    stamp: dict[str, object] = {"author": note.author, "revision": note.revision}
    if note.is_global:
        stamp["global"] = True
    if note.reason:
        stamp |= {"freshness": note.freshness, "reason": note.reason}
    if links:
        stamp["links"] = links
    return File(
        _digest(f"{note.id} {note.updated} {note.files} {stamp}".encode()),
        lambda book: render(replace(book.content(note), files=note.files), {**stamp, "seal": _SEAL + _BLANK}),
    )


def _open_rows(book: Book) -> str:
    return f"{team_memory.block(book, _ROOM_FOR_ROWS).text}\n{_LAST_LINE}"


def _fixed(text: str) -> File:
    return File(_digest(text.encode()), lambda _: text + _LAST_LINE)


def _digest(data: bytes) -> str:
    return blake2b(data, digest_size=len(_BLANK) // 2).hexdigest()
