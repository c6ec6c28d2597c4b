"""Segments: small Whoosh indexes that are built in memory and never change.

Whoosh neither syncs nor checks its files, and it unpickles them. So it never touches the disk here:
a segment is one string of bytes, which `index_files` stores and verifies. A segment of a few notes
holds only their counts of terms, because making and opening a Whoosh index costs more than a write does.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from carnet.search.words import languages, tokens, whoosh_patches

FIELDS = ("head", "body")
# This many segments of like size become one. More would slow queries, fewer would slow updates.
_MERGE_AT = 6
_FEWEST_FOR_WHOOSH = _MERGE_AT**2
_CACHED_TERMS = 4096

Counts = Mapping[str, Mapping[str, int]]
"""For each field of one note, how often it has each term."""


class Entry(NamedTuple):
    """What a segment stores of a note besides its terms. `lengths` and `words` go by `FIELDS`."""

    id: str
    tag: str
    name: str
    name_key: str
    lengths: Sequence[int]
    # Distinct words, each between spaces. A scan of these finds a prefix far sooner than opening the
    # postings of every term that has it, and also finds what stemming cut off or left out.
    words: Sequence[str]
    languages: Sequence[str]


class Text(NamedTuple):
    """A note to be indexed, with a text for each of `FIELDS`."""

    id: str
    tag: str
    name: str
    fields: Sequence[str]


class Segment:
    """A line of JSON, then Whoosh's files end to end. A note's number is its place in `entries`."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        start = data.index(b"\n") + 1
        header = json.loads(data[:start])
        self.entries = [Entry(*row) for row in header["entries"]]
        self.counts: list[Counts] = header["counts"]
        """Those of each note, in a segment that has no files."""
        self.files: dict[str, memoryview] = {}
        for name, size in header["files"].items():
            self.files[name] = memoryview(data)[start : start + size]
            start += size
        self._postings: dict[tuple[str, str], list[tuple[int, float]]] = {}

    def postings(self, field: str, term: str) -> list[tuple[int, float]]:
        """The number of each note that has the term in that field, and how often it has."""
        if not self.files:
            return [
                (number, each[field][term]) for number, each in enumerate(self.counts) if term in each[field]
            ]
        key = (field, term)
        if key not in self._postings:
            if len(self._postings) >= _CACHED_TERMS:
                self._postings.clear()
            self._postings[key] = whoosh_patches.postings(self._reader, field, term)
        return self._postings[key]

    @cached_property
    def vocabulary(self) -> set[str]:
        """Every word of its notes, unstemmed. Those of notes that have since changed are among them."""
        return set("".join(field for entry in self.entries for field in entry.words).split())

    @cached_property
    def _reader(self) -> Any:
        return whoosh_patches.memory_reader(self.files)


@dataclass(frozen=True)
class Part:
    """A segment, less the notes that have since changed or gone."""

    segment: Segment
    dead: frozenset[int] = frozenset()

    @property
    def size(self) -> int:
        return len(self.segment.entries) - len(self.dead)

    def live(self) -> dict[int, Entry]:
        """By number."""
        entries = dict(enumerate(self.segment.entries))
        for number in self.dead:
            entries.pop(number, None)
        return entries


def build(texts: Sequence[Text], added: Callable[[int], None]) -> Part:
    """Indexes notes, and tells `added` how many are done."""
    writer = whoosh_patches.memory_writer(FIELDS) if len(texts) >= _FEWEST_FOR_WHOOSH else None
    entries = []
    counts: list[Counts] = []
    for text in texts:
        words = [tokens.words(field) for field in text.fields]
        terms = [list(filter(None, map(tokens.term, field))) for field in words]
        lengths = [len(field) for field in terms]
        written = [languages.words(field) for field in text.fields]
        if codes := languages.of([word for field in written for word in field]):
            for field_terms, field in zip(terms, written, strict=True):
                field_terms += [form for word in field for form in tokens.forms(word, codes)]
        if writer:
            writer.add_document(**dict(zip(FIELDS, map(" ".join, terms), strict=True)))
        else:
            counts.append(dict(zip(FIELDS, map(Counter, terms), strict=True)))
        distinct = [f" {' '.join(dict.fromkeys(field))} " for field in words]
        name_key = tokens.name_key(text.name)
        entries.append(Entry(text.id, text.tag, text.name, name_key, lengths, distinct, codes))
        added(len(entries))
    return _finish(entries, counts, whoosh_patches.commit(writer) if writer else {})


def compact(parts: Iterable[Part]) -> list[Part]:
    """Merges segments of like size, and rewrites any in which most notes have since changed or gone."""
    kept = [part for part in parts if part.size]
    kept = [_merge([part]) if len(part.dead) > part.size else part for part in kept]
    while True:
        tiers = defaultdict(list)
        for part in kept:
            tiers[_tier(part.size)].append(part)
        full = next((tier for tier in tiers.values() if len(tier) >= _MERGE_AT), None)
        if full is None:
            return kept
        kept = [*(part for part in kept if part not in full), _merge(full)]


def _tier(size: int) -> int:
    return 0 if size < _MERGE_AT else 1 + _tier(size // _MERGE_AT)


def _merge(parts: Sequence[Part]) -> Part:
    entries = [entry for part in parts for entry in part.live().values()]
    if len(entries) < _FEWEST_FOR_WHOOSH and not any(part.segment.files for part in parts):
        return _finish(entries, [part.segment.counts[number] for part in parts for number in part.live()], {})
    writer = whoosh_patches.memory_writer(FIELDS)
    for part in parts:
        if part.segment.files:
            writer.add_reader(whoosh_patches.memory_reader(part.segment.files, part.dead))
            continue
        for counts in map(part.segment.counts.__getitem__, part.live()):
            writer.add_document(**{field: " ".join(Counter(counts[field]).elements()) for field in FIELDS})
    return _finish(entries, [], whoosh_patches.commit(writer))


def _finish(entries: Sequence[Entry], counts: Sequence[Counts], files: Mapping[str, bytes]) -> Part:
    header = {
        "entries": entries,
        "counts": counts,
        "files": {name: len(data) for name, data in files.items()},
    }
    return Part(Segment(b"".join([json.dumps(header).encode(), b"\n", *files.values()])))
