"""The files of a view: their texts, and the checksum that tells them from files that others put there."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import blake2b
from pathlib import Path
from zlib import crc32

from carnet.errors import Refused
from carnet.notebook import lookup
from carnet.notebook.book import Book
from carnet.notebook.checks import CheckedNotes
from carnet.notes.model import CheckedNote
from carnet.notes.note_cache import NoteCache
from carnet.notes.render import render
from carnet.serve import memory_md, order, rows_block
from carnet.serve.priorities import Priorities

# Each file carries a checksum of itself, so ours can be recognised with no other record.
_SEAL = "carnet-view:"
_BLANK = "0" * 12
_LAST_LINE = f"<!-- {_SEAL}{_BLANK} -->\n"
_ROOM_FOR_ROWS = 200_000


@dataclass(frozen=True)
class File:
    tag: str
    """Changes when its text does."""
    text: Callable[[Book], str]


@dataclass
class _Made:
    note: CheckedNote
    entry: str
    links: dict[str, str]
    file: File


def _cache(_: Book) -> NoteCache[CheckedNote, _Made]:
    return NoteCache(_made, "reason", "files", "unmerged", "gone", "renamed", "disputed_by")


def wanted(book: Book, checked: CheckedNotes, priorities: Priorities) -> dict[str, File]:
    """The files that the view should have, by name. The index comes last, after the files that it names."""
    served, stale = memory_md.apart(sorted(checked.notes, key=lookup.order))
    made = book.cache(_cache).over(served)
    files = {each.note.file: each.file for each in made}
    if linking := [each for each in made if each.note.links]:
        graph = book.graph()
        for each in linking:
            links = {to: found.file for to, found in graph.follow(each.note) if found and found.file in files}
            if links != each.links:
                each.links, each.file = links, _note_file(each.note, links)
                files[each.note.file] = each.file
    if has_rows := book.ledger.rows.any_open():
        files[memory_md.OPEN_ROWS] = File(book.ledger.rows_generation(), _open_rows)
    project, entries = book.project.name, {each.note.id: each.entry for each in made}
    lines = order.lines(book, served, priorities, memory_md.MOST_LINES)
    chosen = [entries[note.id] + memory_md.series(more) for note, more in lines]
    files[memory_md.FULL_LIST] = _fixed(memory_md.full_list(project, list(entries.values()), stale))
    files[memory_md.INDEX] = _fixed(memory_md.index(project, chosen, len(served), stale, has_rows=has_rows))
    return files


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


def _made(note: CheckedNote) -> _Made:
    return _Made(note, memory_md.entry(note), {}, _note_file(note, {}))


def _note_file(note: CheckedNote, links: dict[str, str]) -> File:
    # All that a view adds is on the stamp's line, which the gate drops if an agent sends the file back.
    stamp: dict[str, object] = {"author": note.author, "revision": note.revision}
    if note.is_global:
        stamp["global"] = True
    if note.reason:
        stamp |= {"freshness": note.freshness, "reason": note.reason}
    if note.unmerged:
        stamp["unmerged"] = note.unmerged_mark
    if note.gone:
        stamp["gone"] = note.gone_mark
    if note.disputed_by:
        stamp["disputed_by"] = list(note.disputed_by)
    if links:
        stamp["links"] = links
    return File(
        _digest(f"{note.id} {note.updated} {note.files} {stamp}".encode()),
        lambda book: render(replace(book.content(note), files=note.files), {**stamp, "seal": _SEAL + _BLANK}),
    )


def _open_rows(book: Book) -> str:
    return f"{rows_block.block(book, _ROOM_FOR_ROWS).text}\n{_LAST_LINE}"


def _fixed(text: str) -> File:
    return File(f"{len(text)} {crc32(text.encode())}", lambda _: text + _LAST_LINE)


def _digest(data: bytes) -> str:
    return blake2b(data, digest_size=len(_BLANK) // 2).hexdigest()
