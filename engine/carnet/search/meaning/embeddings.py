"""One notebook's live notes as vectors: which are missing, making them, and how near each is to a query."""

from __future__ import annotations

from collections.abc import Callable
from math import gcd
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from carnet.notes.model import Note
from carnet.search.meaning import vector_files
from carnet.search.meaning.model import Model
from carnet.search.meaning.vector_files import Vectors
from carnet.store.home import Layout
from carnet.store.ledger.database import Ledger

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Notebook(Protocol):
    layout: Layout
    ledger: Ledger

    def notes(self) -> list[Note]:
        """The same list until a note changes."""


class _KeyedNote(NamedTuple):
    note: Note
    keys: tuple[str, ...]


class _Matrix(NamedTuple):
    ids: list[str]
    starts: list[int]
    rows: NDArray[Any]
    blank_cosines: NDArray[Any]
    """Each row's cosine to an empty text."""


class NoteVectors:
    """One unit vector for each embedded note, by id: the mean of its windows."""

    def __init__(self, blocks: dict[str, NDArray[Any]]) -> None:
        import numpy

        self._ids = list(blocks)
        self._places = {note_id: at for at, note_id in enumerate(blocks)}
        rows = numpy.array([block.sum(axis=0) for block in blocks.values()])
        self._rows = rows / numpy.linalg.norm(rows, axis=1, keepdims=True)

    def __contains__(self, note_id: str) -> bool:
        return note_id in self._places

    def cosine(self, one: str, other: str) -> float | None:
        if one not in self or other not in self:
            return None
        return float((self._rows[self._places[one]] * self._rows[self._places[other]]).sum())

    def nearest(self, note_id: str, limit: int) -> list[str]:
        import numpy

        if note_id not in self:
            return []
        cosines = numpy.einsum("ij,j->i", self._rows, self._rows[self._places[note_id]])
        places = numpy.argpartition(-cosines, min(limit, len(cosines) - 1))[: limit + 1]
        return [self._ids[at] for at in places if self._ids[at] != note_id]


class Meaning:
    """The vectors of one notebook, for use by one thread. Counting the missing ones imports no numpy."""

    def __init__(self, notebook: Notebook, fingerprint: str) -> None:
        self.fingerprint = fingerprint
        self._notebook = notebook
        self._vectors = Vectors(notebook.layout, fingerprint)
        self._listed: list[Note] | None = None
        self._known: dict[str, _KeyedNote] = {}
        self._rows: dict[str, bytes] = {}
        self._missing: list[_KeyedNote] = []
        self._blocks: dict[tuple[str, ...], NDArray[Any]] = {}
        self._matrix: _Matrix | None = None

    def missing(self) -> int:
        """How many live notes lack some of their vectors."""
        self._update_notes()
        if self._missing:
            present = self._vectors.present()
            for name in {name for each in self._missing for name in each.keys} - self._rows.keys():
                if name in present and (stored := self._vectors.read(name)).whole:
                    self._rows[name], self._matrix = stored.rows, None
            self._missing = self._lacking()
        return len(self._missing)

    def unclaimed(self) -> bool:
        """Whether nobody is embedding this notebook at the moment."""
        with self._vectors.claimed() as claimed:
            return claimed

    def fill(
        self,
        model: Model,
        go_on: Callable[[], bool],
        done: Callable[[], object] | None = None,
        *,
        insist: bool = False,
    ) -> bool:
        """Embed the notes that lack vectors, newest first, until `go_on` returns False before a window.

        Returns False, having done nothing, if another thread or process is embedding. `insist` goes ahead
        even then, which is safe but may do the work twice. `done` is called after each note.
        """
        with self._vectors.claimed() as claimed:
            if not (claimed or insist):
                return False
            self.missing()
            for note, _ in self._missing:
                if not all(self._embed_text(model, note, text, go_on) for text in self._texts(note)):
                    return True
                if done:
                    done()
            self._vectors.trim({name for each in self._known.values() for name in each.keys})
        return True

    def nearness(self, query: NDArray[Any], blank: NDArray[Any]) -> dict[str, float]:
        """By id, the cosine of each embedded note's nearest window, as of the last call of `missing`."""
        import numpy

        if not self._matrix:
            if not (ready := self._ready_blocks(len(query))):
                return {}
            blocks = list(ready.values())
            starts = numpy.cumsum([0, *map(len, blocks[:-1])]).tolist()
            rows = numpy.concatenate(blocks)
            self._matrix = _Matrix(list(ready), starts, rows, numpy.einsum("ij,j->i", rows, blank))
        # Unlike `@`, einsum wakes none of BLAS's threads, which spin after their work.
        cosines = numpy.einsum("ij,j->i", self._matrix.rows, query)
        # A note that says little, such as "test", is near to most short queries, but nearer to none at all.
        cosines[cosines <= self._matrix.blank_cosines] = 0
        nearest = numpy.maximum.reduceat(cosines, self._matrix.starts)
        return dict(zip(self._matrix.ids, nearest.tolist(), strict=True))

    def note_vectors(self) -> NoteVectors | None:
        """As of the last call of `missing`. None if no note is embedded."""
        # Loading the model only to ask for its width is slow, and nearly every heading is one window.
        blocks = self._ready_blocks(gcd(*map(len, self._rows.values())) // 2)
        return NoteVectors(blocks) if blocks else None

    def _ready_blocks(self, width: int) -> dict[str, NDArray[Any]]:
        """By id, for the notes that are embedded."""
        ready = {note: each.keys for note, each in self._known.items() if self._is_embedded(each)}
        known = {keys: block for keys, block in self._blocks.items() if block.shape[1] == width}
        self._blocks = {
            keys: known[keys] if keys in known else self._block(keys, width) for keys in ready.values()
        }
        return {note: self._blocks[keys] for note, keys in ready.items()}

    def _block(self, keys: tuple[str, ...], width: int) -> NDArray[Any]:
        """A note's unit vectors: one for each window of its body, with the heading's vector added."""
        import numpy

        heading, body = (
            numpy.frombuffer(self._rows[name], "<f2").reshape(-1, width).astype(numpy.float32)
            for name in keys
        )
        block = (body if len(body) else numpy.zeros((1, width), numpy.float32)) + heading[0]
        unit: NDArray[Any] = block / numpy.sqrt((block * block).sum(axis=1, keepdims=True))
        return unit

    def _update_notes(self) -> None:
        if (notes := self._notebook.notes()) is self._listed:
            return
        before, known = self._known, {}
        for note in notes:
            old = before.get(note.id)
            if old and (old.note.revision, old.note.updated) == (note.revision, note.updated):
                known[note.id] = old
            elif keys := tuple(map(vector_files.key, self._texts(note))):
                known[note.id] = _KeyedNote(note, keys)
        wanted = {name for each in known.values() for name in each.keys}
        self._rows = {name: rows for name, rows in self._rows.items() if name in wanted}
        self._listed, self._known, self._matrix = notes, known, None
        self._missing = self._lacking()

    def _lacking(self) -> list[_KeyedNote]:
        return [each for each in self._known.values() if not self._is_embedded(each)]

    def _is_embedded(self, known: _KeyedNote) -> bool:
        return all(map(self._rows.__contains__, known.keys))

    def _texts(self, note: Note) -> tuple[str, ...]:
        return vector_files.texts(self._notebook.ledger, note)

    def _embed_text(self, model: Model, note: Note, text: str, go_on: Callable[[], bool]) -> bool:
        whole = self._vectors.make(model, text, go_on)
        # Erasing takes no lock of ours. It commits and then prunes, so either it saw this file or we see it.
        now = self._notebook.ledger.notes.get(note.id)
        if now is None or text not in self._texts(now):
            self._vectors.drop(vector_files.key(text))
        return whole
