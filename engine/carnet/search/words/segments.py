"""Segments: small Whoosh indexes that are built in memory and never change.

Whoosh neither syncs nor checks its files, and it unpickles them. So it never touches the disk here:
a segment is one string of bytes, which `index_files` stores and verifies.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from carnet.search.words import tokens
from carnet.search.words.whoosh_patches import whoosh

FIELDS = ("head", "body")
# This many segments of like size become one. More would slow queries, fewer would slow updates.
_FAN_IN = 6
_CACHED_TERMS = 4096


class Entry(NamedTuple):
    """What a segment knows of a note besides its terms. Pairs follow `FIELDS`."""

    id: str
    tag: str
    name: str
    name_key: str
    lengths: Sequence[int]
    # Distinct words, each between spaces. A scan of these finds a prefix far sooner than opening the
    # postings of every term that has it, and also finds what stemming cut off or left out.
    words: Sequence[str]


class Text(NamedTuple):
    """A note on its way into a segment."""

    id: str
    tag: str
    name: str
    fields: Sequence[str]


class Segment:
    """A line of JSON, then Whoosh's files end to end. A note's number is its place in `entries`."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self._start = data.index(b"\n") + 1
        header = json.loads(data[: self._start])
        self.entries = [Entry(*row) for row in header["entries"]]
        self._sizes: dict[str, int] = header["files"]
        self._postings: dict[tuple[str, str], list[tuple[int, float]]] = {}

    def postings(self, field: str, term: str) -> list[tuple[int, float]]:
        """The number of each note that has the term in that field, and how often it has."""
        key = (field, term)
        if key not in self._postings:
            if len(self._postings) >= _CACHED_TERMS:
                self._postings.clear()
            found = []
            if key in self._reader:
                matcher = self._reader.postings(field, term)
                while matcher.is_active():
                    found.append((matcher.id(), matcher.weight()))
                    matcher.next()
            self._postings[key] = found
        return self._postings[key]

    def open(self) -> Any:
        """A Whoosh reader of the caller's own."""
        storage, start = _memory(), self._start
        for name, size in self._sizes.items():
            storage.files[name] = memoryview(self.data)[start : start + size]
            start += size
        return storage.open_index().reader()

    @cached_property
    def _reader(self) -> Any:
        return self.open()


@dataclass(frozen=True)
class Part:
    """A segment, less the notes that have since changed or gone."""

    segment: Segment
    dead: frozenset[int] = frozenset()

    @property
    def size(self) -> int:
        return len(self.segment.entries) - len(self.dead)

    def live(self) -> list[tuple[int, Entry]]:
        return [pair for pair in enumerate(self.segment.entries) if pair[0] not in self.dead]


def build(texts: Iterable[Text], added: Callable[[int], None]) -> Part:
    """Indexes notes, and tells `added` how many are done."""
    writer = _writer()
    entries = []
    for text in texts:
        words = [tokens.words(field) for field in text.fields]
        terms = [list(filter(None, map(tokens.term, field))) for field in words]
        writer.add_document(**dict(zip(FIELDS, map(" ".join, terms), strict=True)))
        distinct = [f" {' '.join(dict.fromkeys(field))} " for field in words]
        lengths = [len(field) for field in terms]
        entries.append(Entry(text.id, text.tag, text.name, tokens.name_key(text.name), lengths, distinct))
        added(len(entries))
    return _seal(writer, entries)


def compact(parts: Iterable[Part]) -> list[Part]:
    """Keeps segments few and mostly alive. Only like sizes merge, so one update seldom pays for many."""
    kept = [part for part in parts if part.size]
    kept = [_merge([part]) if len(part.dead) > part.size else part for part in kept]
    while True:
        tiers = defaultdict(list)
        for part in kept:
            tiers[_tier(part.size)].append(part)
        full = next((tier for tier in tiers.values() if len(tier) >= _FAN_IN), None)
        if full is None:
            return kept
        kept = [*(part for part in kept if part not in full), _merge(full)]


def _tier(size: int) -> int:
    return 0 if size < _FAN_IN else 1 + _tier(size // _FAN_IN)


def _merge(parts: Sequence[Part]) -> Part:
    writer = _writer()
    for part in parts:
        reader = part.segment.open()
        for number in part.dead:
            reader.segment().delete_document(number)
        writer.add_reader(reader)
    return _seal(writer, [entry for part in parts for _, entry in part.live()])


def _memory() -> Any:
    for module in ("index", "reading", "codec.whoosh3"):
        whoosh(module)
    storage_type = whoosh("filedb.filestore").RamStorage
    storage = storage_type()
    # Whoosh would otherwise put a note's words in a folder of /tmp that every process shares.
    storage.temp_storage = lambda name=None: storage_type()
    return storage


def _writer() -> Any:
    fields = whoosh("fields")
    whoosh("writing")
    schema = fields.Schema(**{field: fields.KEYWORD() for field in FIELDS})
    # Past its memory limit Whoosh sorts through real files, which this storage has not.
    return _memory().create_index(schema).writer(compound=False, limitmb=1 << 20)


def _seal(writer: Any, entries: Sequence[Entry]) -> Part:
    writer.commit(merge=False)
    files = writer.storage.files
    header = {"entries": entries, "files": {name: len(data) for name, data in files.items()}}
    return Part(Segment(b"".join([json.dumps(header).encode(), b"\n", *files.values()])))
