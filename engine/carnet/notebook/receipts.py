"""Each inbox's `receipts.log`, which tells the agent what became of its files."""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path, PurePath

from carnet.notebook.book import Book
from carnet.notes.model import Note
from carnet.notes.names import name_key
from carnet.notes.text import one_line, printable
from carnet.store import disk

FILE = "receipts.log"
_LARGEST = 256 * 1024


def add(book: Book, session: str, file: str, outcome: str) -> None:
    """`file` is empty where its name must not be repeated. A receipt that cannot be written stops nothing."""
    if not session:
        return
    path = book.layout.inbox(session) / FILE
    when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(book.clock()))
    line = one_line(printable(f"{when} {file or '(name withheld)'}: {outcome}"))
    flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_NOFOLLOW | os.O_NONBLOCK
    with suppress(OSError):
        if os.path.lexists(path) and not stat.S_ISREG(path.lstat().st_mode):
            return
        with os.fdopen(os.open(path, flags, 0o600), "ab") as log:
            log.write(f"{line}\n".encode())
            too_long = log.tell() > _LARGEST
        if too_long:
            _rewrite(path, lambda lines: lines[len(lines) // 2 :])


def add_once(book: Book, session: str, file: str, outcome: str) -> None:
    """Like `add`, unless the log has that outcome already."""
    with suppress(OSError):
        if outcome.encode() in disk.read_regular(book.layout.inbox(session) / FILE, 2 * _LARGEST):
            return
    add(book, session, file, outcome)


def is_about(notes: Sequence[Note], line: str) -> bool:
    """Whether a line names one of the notes, or a file that one of them may have arrived as."""
    names = {name for note in notes for name in (note.name, *note.aliases)}
    file = line.split(" ", 2)[-1].partition(": ")[0]
    stems = {name_key(name) for name in (*names, *(note.stem for note in notes)) if name}
    return name_key(PurePath(file).stem) in stems or any(f'"{name}"' in line for name in names)


def erase(book: Book, doomed: Callable[[str], bool]) -> None:
    """Remove matching lines from every log."""
    for inbox in disk.entries(book.layout.inboxes):
        path = Path(inbox.path) / FILE
        if path.is_file() and not path.is_symlink():
            _rewrite(path, lambda lines: [line for line in lines if not doomed(line)])


def _rewrite(path: Path, change: Callable[[list[str]], list[str]]) -> None:
    lines = disk.read_regular(path, 2 * _LARGEST).decode(errors="replace").splitlines(keepends=True)
    if (kept := change(lines)) != lines:
        disk.write_durably(path, "".join(kept).encode())
