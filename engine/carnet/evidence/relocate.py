"""Guesses where an anchored passage is now that its text has changed. A person or an agent confirms it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise

from carnet.evidence.hashes import Passage, Source
from carnet.evidence.normalize import indent

ENOUGH = 0.45
_PER_NEIGHBOUR = 0.15
# Code grows more than it is replaced, so an added token costs less than a lost one.
_ADDED_COST = 0.25
_LONGEST_HEADING = 8


def best_match(
    source: Source, passage: Passage | None, old: str | None, near: int
) -> tuple[float, range] | None:
    """The score and span of the rows most like the `old` text; of equals, the nearest to line `near`.

    Without the old text, it is the span between the lines that used to surround the passage.
    """
    before = Source(old.encode(errors="replace")) if old else None
    if not before or not before.rows:
        gaps = _gaps(source, passage, 100) if passage else []
        return (ENOUGH, gaps[0]) if len(gaps) == 1 else None
    wanted = Counter(feature for row in before.rows for feature in _features(row))
    rows = [_features(row) for row in source.rows]
    size = len(before.rows)
    if passage and passage.copies > 1:  # These were always there, and are not what it became.
        for copy in source.copies(passage, near):
            if not source.neighbours(passage, copy):
                rows[copy.start : copy.stop] = [[(b"", b"")] * len(rows[row]) for row in copy]

    def score(span: range) -> tuple[float, int]:
        overlap = _Overlap(wanted)
        for row in span:
            overlap.add(rows[row])
        bonus = _PER_NEIGHBOUR * source.neighbours(passage, span) if passage else 0
        return (overlap.similarity + bonus if overlap.shared else 0), -abs(source.numbers[span.start] - near)

    spans = [_fit(rows, wanted, start, size) for start in _best_starts(source, rows, wanted, size, near)]
    best = max([*spans, *(_gaps(source, passage, 3 * size + 10) if passage else ())], key=score, default=None)
    if best is None or (value := score(best)[0]) < ENOUGH:
        return None
    best = _from_opening(source, before, best)
    return value, _to_block_end(source, before, best) if passage and passage.is_block else best


def _from_opening(source: Source, before: Source, span: range) -> range:
    """Move the span's start to the nearest line that begins as the passage did. A score can miss it."""
    opening = before.rows[0].lstrip().partition(b"(")[0]
    rows = range(max(0, span.start - _LONGEST_HEADING), span.stop)
    alike = [row for row in rows if source.rows[row].lstrip().partition(b"(")[0] == opening]
    return range(min(alike, key=lambda row: abs(row - span.start), default=span.start), span.stop)


def _to_block_end(source: Source, before: Source, span: range) -> range:
    """Move the span's end, so that it has as many outermost statements as the passage had."""

    def statements(rows: Sequence[bytes], start: int) -> Iterator[int]:
        column = indent(rows[start])
        return (
            row
            for row in range(start, len(rows))
            if indent(rows[row]) <= column and not starts_no_statement(rows[row])
        )

    def starts_no_statement(row: bytes) -> bool:
        return row.lstrip().startswith((b"#", b"@", b")", b"]", b"}"))

    count = len(list(statements(before.rows, 0)))
    stop = next(islice(statements(source.rows, span.start), count, None), len(source.rows))
    while stop - 1 > span.start and source.rows[stop - 1].lstrip().startswith((b"#", b"@")):
        stop -= 1
    return range(span.start, max(stop, span.start + 1))


def shared_lines(source: Source, old: str) -> float:
    """How much of two whole files is the same, from 0 to 1."""
    then, now = Counter(Source(old.encode(errors="replace")).bare), Counter(source.bare)
    size, other, both = (sum(map(len, rows.elements())) for rows in (then, now, then & now))
    return both / max(size, other, 1)


Features = list[tuple[bytes, bytes]]


def _features(row: bytes) -> Features:
    """Each word, and each pair of tokens. Punctuation alone is in all code."""
    tokens = re.findall(rb"[\w\x80-\xff]+|\S", row)
    words = [(token, b"") for token in tokens if len(token) > 1 or token.isalnum() or len(tokens) == 1]
    return [*words, *pairwise(tokens)]


class _Overlap:
    """How similar a span is to the old text, kept up to date as rows are added and dropped."""

    def __init__(self, wanted: Counter[tuple[bytes, bytes]]) -> None:
        self.lacking = wanted.copy()
        self.total = wanted.total()
        self.size = self.shared = 0

    def add(self, features: Features) -> None:
        self.size += len(features)
        for feature in features:
            self.shared += self.lacking[feature] > 0
            self.lacking[feature] -= 1

    def drop(self, features: Features) -> None:
        self.size -= len(features)
        for feature in features:
            self.lacking[feature] += 1
            self.shared -= self.lacking[feature] > 0

    @property
    def similarity(self) -> float:
        return self.shared / (self.total + _ADDED_COST * (self.size - self.shared))


def _best_starts(
    source: Source, rows: Sequence[Features], wanted: Counter[tuple[bytes, bytes]], size: int, near: int
) -> list[int]:
    """Where the best few windows of the passage's own size start."""
    overlap, scored = _Overlap(wanted), []
    for row, features in enumerate(rows):
        overlap.add(features)
        if row >= size:
            overlap.drop(rows[row - size])
        start = max(0, row - size + 1)
        scored.append((-overlap.similarity, abs(source.numbers[start] - near), start))
    return [start for *_, start in sorted(scored)[:8]]


def _fit(rows: Sequence[Features], wanted: Counter[tuple[bytes, bytes]], start: int, size: int) -> range:
    """Find the best span near `start`, by moving each end in turn to where the similarity is greatest."""

    def best_end(order: Iterable[int]) -> int:
        overlap, best, end = _Overlap(wanted), -1.0, 0
        for row in order:
            overlap.add(rows[row])
            if overlap.similarity > best:
                best, end = overlap.similarity, row
        return end

    reach, last = 3 * size + 10, start
    for _ in range(2):
        last = best_end(range(start, min(len(rows), start + reach)))
        start = best_end(range(last, max(-1, last - reach), -1))
    return range(start, last + 1)


def _gaps(source: Source, passage: Passage, reach: int) -> list[range]:
    """The spans that lie between the passage's old neighbours."""
    edges = range(len(source.rows) + 1)
    starts = [edge for edge in edges if source.is_beside(passage.before, edge, -1)][:50]
    stops = [edge for edge in edges if source.is_beside(passage.after, edge, 1)]
    spans = (range(start, next((stop for stop in stops if stop >= start), start)) for start in starts)
    return [span for span in spans if 0 < len(span) <= reach]
