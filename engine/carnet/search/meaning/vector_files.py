"""A notebook's vectors: one checked file for each text, named by the text's hash.

A note has two texts, its heading and its body, so that a change to one leaves the other's vectors good.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from carnet.errors import Busy, CarnetError
from carnet.notes.model import Note
from carnet.store import disk
from carnet.store.faults import translated_errors
from carnet.store.home import Layout
from carnet.store.ledger.database import Ledger

if TYPE_CHECKING:
    from carnet.search.meaning.model import Model

# Raise this with any change to how a text is embedded: all vectors are then made again.
_VERSION = 1
_LARGEST_FILE = 1 << 22
# How many texts that no live note has any more keep their vectors, for a rollback or a restore.
_SPARE = 1_000


class Stored(NamedTuple):
    whole: bool
    """False while some of the text's windows are still to be embedded."""
    rows: bytes
    """A float16 vector for each window."""


def texts(ledger: Ledger, note: Note) -> tuple[str, ...]:
    """The note's heading and its body; nothing if it has just been erased."""
    revision = ledger.notes.revision(note.id, note.revision)
    name = note.name.replace("_", " ").replace("-", " ")
    return (f"{name}. {note.description}".strip(), revision.content.body) if revision else ()


def key(text: str) -> str:
    from hashlib import sha256

    return sha256(text.encode(errors="replace")).hexdigest()[:32]


class Vectors:
    """The folder of vectors. Reading takes no lock. A damaged file, or another model's, reads as missing."""

    def __init__(self, layout: Layout, fingerprint: str) -> None:
        self._folder = layout.vectors
        self._seed = zlib.crc32(f"{_VERSION} {fingerprint}".encode())

    def present(self) -> set[str]:
        with suppress(OSError):
            return {entry.name for entry in disk.entries(self._folder)}
        return set()

    def read(self, name: str) -> Stored:
        with suppress(OSError):
            data = disk.read_regular(self._folder / name, _LARGEST_FILE)
            if len(data) > 4 and data[:4] == self._checksum(name, data[4:]):
                return Stored(bool(data[4]), data[5:])
        return Stored(False, b"")

    @contextmanager
    def claimed(self) -> Iterator[bool]:
        """Try to take the notebook's lock for embedding, without waiting. Yields whether it was taken."""
        with ExitStack() as stack:
            try:
                stack.enter_context(disk.locked(self._folder.with_suffix(".lock"), timeout=-1))
            except Busy:
                yield False
            else:
                yield True

    def make(self, model: Model, text: str, go_on: Callable[[], bool]) -> bool:
        """Embed a text's missing windows for as long as `go_on()` is true. Returns whether all are done."""
        name = key(text)
        whole, rows = self.read(name)
        if whole:
            return True
        windows, had = model.windows(text), len(rows) // (2 * model.width)
        made = []
        for window in windows[had:]:
            if not go_on():
                break
            made.append(model.embed(window).astype("<f2").tobytes())
        finished: bool = had + len(made) >= len(windows)
        if finished or made:
            self._write(name, b"".join([bytes([finished]), rows, *made]))
        return finished

    def drop(self, name: str) -> None:
        disk.remove(self._folder / name)

    def trim(self, wanted: Collection[str]) -> None:
        """Remove the oldest of the vectors that no live note needs, once they are many."""
        spare = [entry for entry in disk.entries(self._folder) if entry.name not in wanted]
        if len(spare) > _SPARE:
            spare.sort(key=lambda entry: entry.stat(follow_symlinks=False).st_mtime)
            for entry in spare[:-_SPARE]:
                self.drop(entry.name)

    def _write(self, name: str, data: bytes) -> None:
        if not self._folder.is_dir():
            disk.remove(self._folder)
            disk.make_folder(self._folder)
        self.drop(name)
        disk.stage(self._folder, self._checksum(name, data) + data, durable=False).replace(
            self._folder / name
        )

    def _checksum(self, name: str, data: bytes) -> bytes:
        return zlib.crc32(name.encode() + data, self._seed).to_bytes(4)


def prune(layout: Layout) -> None:
    """Remove all vectors but those of live notes' current texts. If the ledger is unreadable, remove all."""
    if not (present := disk.entries(layout.vectors)):
        return
    wanted: set[str] = set()
    if layout.ledger.exists():
        with suppress(CarnetError), translated_errors(), closing(Ledger(layout.ledger)) as ledger:
            wanted = {key(text) for note in ledger.notes.live() for text in texts(ledger, note)}
    for entry in present:
        if entry.name not in wanted:
            disk.remove(Path(entry.path))
