"""The word index: derived from the notebook, and brought up to date before every search."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from carnet.errors import Busy
from carnet.search.meaning import vector_files
from carnet.search.words import segments
from carnet.search.words.bm25 import Matches, Ranker
from carnet.search.words.index_files import IndexFiles, Snapshot
from carnet.search.words.segments import Part, Text
from carnet.store.disk import locked, remove
from carnet.store.home import Layout

Progress = Callable[[int, int], None]

# Stands for the tag of a note that changed while it was being read.
_UNKNOWN_TAG = "\0"


@dataclass(frozen=True)
class Document:
    id: str
    name: str
    description: str
    body: str
    files: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    """Tags and aliases, which count as the name does."""


class Corpus(Protocol):
    """The notes to index. `Index` calls it while holding the index's lock."""

    def generation(self) -> str:
        """A cheap token that changes with every change to the notebook."""

    def versions(self) -> Mapping[str, str]:
        """The content tag of each live note, by id."""

    def documents(self, ids: Sequence[str]) -> Iterable[Document]:
        """Those of the notes that still exist."""


class Index:
    """Searches an index folder that processes and threads may share. No file stays open between calls."""

    def __init__(self, folder: Path, corpus: Corpus) -> None:
        self._folder = folder
        self._corpus = corpus
        self._mutex = threading.RLock()
        self._reset()

    def refresh(self, progress: Progress | None = None) -> None:
        """Indexes the notes that changed. `progress` is called with the number done and the total."""
        with self._mutex:
            if self._is_up_to_date():
                return
            with ExitStack() as stack:
                try:
                    self._folder.parent.mkdir(parents=True, exist_ok=True)
                    stack.enter_context(locked(_lock_path(self._folder)))
                except (OSError, Busy):
                    self._update(progress, save=False)
                    return
                save = self._saved or self._files.writable()
                if save:
                    # Start from the folder alone: memory may hold words that `erase` has since removed.
                    self._load(self._files.segment_list())
                self._update(progress, save=save)

    def match(self, query: str, *, prefix: bool = False, forgive: bool = False) -> Matches:
        """The notes that share words with the query, for `blend.rank`. With `prefix`, it may end mid-word.

        With `forgive`, a word that no note has also finds the word that is one typing error from it.
        """
        with self._mutex:
            self.refresh()
            try:
                return self._rank(query, prefix, forgive)
            except Exception:
                # Whoosh has no one error for data that it cannot read. A second failure is a real fault.
                with suppress(OSError, Busy):
                    _remove(self._folder)
                self._reset()
                self._update(None, save=False)
                return self._rank(query, prefix, forgive)

    def _reset(self) -> None:
        self._files = IndexFiles(self._folder)
        self._segment_list = b""
        self._snapshot = Snapshot()
        self._ranker: Ranker | None = None
        self._saved = True

    def _load(self, segment_list: bytes) -> None:
        self._segment_list, self._snapshot = segment_list, self._files.load(segment_list)
        self._ranker, self._saved = None, True

    def _is_up_to_date(self) -> bool:
        segment_list = self._files.segment_list()
        if segment_list != self._segment_list:
            self._load(segment_list)
        return self._snapshot.generation == self._corpus.generation()

    def _rank(self, query: str, prefix: bool, forgive: bool) -> Matches:
        if self._ranker is None:
            self._ranker = Ranker(self._snapshot.parts)
        return self._ranker.match(query, prefix, forgive)

    def _update(self, progress: Progress | None, *, save: bool) -> None:
        # Read first, so that a write that lands from here on makes the next search update again.
        generation = self._corpus.generation()
        if generation == self._snapshot.generation:
            return
        versions = self._corpus.versions()
        parts = [_without_changed(part, versions) for part in self._snapshot.parts]
        indexed = {entry.id for part in parts for entry in part.live().values()}
        added = self._build(
            [note for note in versions if note not in indexed], versions, generation, progress
        )
        try:
            parts = segments.compact(parts + added)
        except Exception:
            # As in `match`: a segment that Whoosh cannot merge is one that it cannot read.
            parts = self._build(list(versions), versions, generation, progress)
        self._snapshot = Snapshot(generation, parts, self._snapshot.mended)
        self._ranker, self._saved = None, False
        if save:
            with suppress(OSError):
                self._segment_list = self._files.save(self._snapshot)
                self._saved = True

    def _build(
        self, ids: Sequence[str], versions: Mapping[str, str], generation: str, progress: Progress | None
    ) -> list[Part]:
        documents = list(self._corpus.documents(ids)) if ids else []
        if not documents:
            return []
        # A newer text under an older tag would pass for current once the note was rolled back.
        after = versions if self._corpus.generation() == generation else self._corpus.versions()
        texts = [
            _text(note, versions[note.id] if after.get(note.id) == versions[note.id] else _UNKNOWN_TAG)
            for note in documents
        ]
        return [segments.build(texts, lambda done: progress(done, len(texts)) if progress else None)]


def erase(folder: Path) -> None:
    """Removes what search keeps of texts that are gone: their vectors, and the whole index with their words.

    Call it once the ledger has committed. The next search rebuilds the index.
    """
    _remove(folder)
    vector_files.prune(Layout(folder.parent))


def _remove(folder: Path) -> None:
    with suppress(FileNotFoundError), locked(_lock_path(folder)):
        remove(folder)


def _lock_path(folder: Path) -> Path:
    # Beside the folder, because the lock must outlive it.
    return folder.with_name(f"{folder.name}.lock")


def _without_changed(part: Part, versions: Mapping[str, str]) -> Part:
    changed = {number for number, entry in part.live().items() if versions.get(entry.id) != entry.tag}
    return Part(part.segment, part.dead | changed)


def _text(note: Document, tag: str) -> Text:
    head, body = (note.name, note.description, *note.labels), (note.body, *note.files)
    return Text(note.id, tag, note.name, ("\n".join(head), "\n".join(body)))
