"""Marks: the hashes, of up to 64 characters, by which an anchor recognises its file or its passage.

Marks are stored for ever, so what a first letter means must never change. Numbers and hashes are in base
32 (0-9, a-v). A whole file is `f.SIZE.DIGEST`, both taken with LF line ends and no BOM. A passage is
`STYLE.LENGTH.PROBE.DIGEST.COPIES.BEFORE.AFTER.SAMPLE`:

- STYLE: a letter of `normalize`, then `b` if the passage was a whole indented block, which must not grow.
- LENGTH, PROBE: its size without layout, and a checksum of both its ends, to find it cheaply.
- DIGEST: 70 bits of the SHA-256 of its `normalize.normal_form`. Only this shows two passages to be equal.
- COPIES: how many times it stood in its file, up to 31.
- BEFORE, AFTER: a count of neighbouring lines and their checksum: the fewest that told it from its copies.
  Empty if none did.
- SAMPLE: checksums of up to six other lines, to know the file under another name.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from itertools import accumulate
from typing import BinaryIO
from zlib import crc32

from carnet.evidence import normalize

TEXT_LIMIT = 8 << 20
"""The largest file that passages are looked for in."""
FILE_LIMIT = 1 << 30
BOM = b"\xef\xbb\xbf"
DISTINCTIVE_LENGTH = 60
"""A passage shorter than this, without its layout, can occur by chance, like `return None`."""

_DIGITS = "0123456789abcdefghijklmnopqrstuv"
_MOST = len(_DIGITS) - 1
_CHUNK = 1 << 20
_TRIES = 64
# Everything that re-wrapping can add or remove: spaces, last commas, continuations and comment leaders.
_LAYOUT_BYTES = b" \t\v\f,\\#/*"
_WHOLE = re.compile(r"f\.([0-9a-v]{1,7})\.[0-9a-v]{26}")
_PASSAGE = re.compile(
    r"([cpyst])(b?)\.([0-9a-v]{1,5})\.([0-9a-v]{4})\.([0-9a-v]{14})\.([1-9a-v])"
    r"\.([0-9a-v]{4}|)\.([0-9a-v]{4}|)\.((?:[0-9a-v]{3}){0,6})"
)


def is_binary(data: bytes) -> bool:
    return b"\0" in data[:8000]


def whole_mark(file: BinaryIO) -> str:
    """The mark of a whole file, read piece by piece; "" if it is over the limit."""
    digest, size, held = sha256(), 0, b""
    chunk = file.read(_CHUNK)
    is_text = not is_binary(chunk)
    chunk = chunk.removeprefix(BOM) if is_text else chunk
    while chunk:
        if is_text:
            halved, held = held == b"\r" and chunk.startswith(b"\n"), chunk[-1:]
            chunk = chunk[halved:].replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        digest.update(chunk)
        if (size := size + len(chunk)) > FILE_LIMIT:
            return ""
        chunk = file.read(_CHUNK)
    return f"f.{_number(size)}.{_digits(int.from_bytes(digest.digest()), 26)}"


def whole_size(mark: str) -> int | None:
    return int(found[1], 32) if (found := _WHOLE.fullmatch(mark)) else None


def could_be(mark: str, size: int) -> bool:
    """Whether a file of this size might have that whole-file mark, given other line ends and a BOM."""
    least = whole_size(mark)
    return least is not None and least <= size <= min(2 * least + len(BOM), FILE_LIMIT)


@dataclass(frozen=True)
class Passage:
    """A passage's mark, taken apart."""

    style: str
    is_block: bool
    length: int
    probe: str
    digest: str
    copies: int = 1
    before: str = ""
    after: str = ""
    sample: str = ""

    @classmethod
    def read(cls, mark: str) -> Passage | None:
        if not (found := _PASSAGE.fullmatch(mark)):
            return None
        style, block, length, probe, digest, copies, *rest = found.groups()
        return cls(style, bool(block), int(length, 32), probe, digest, int(copies, 32), *rest)

    def __str__(self) -> str:
        style = f"{self.style}b" if self.is_block else self.style
        itself = (style, _number(self.length), self.probe, self.digest)
        return ".".join((*itself, _DIGITS[self.copies], self.before, self.after, self.sample))


class Source:
    """A text file. A span is a range of its rows, and its rows are its lines that are not blank."""

    def __init__(self, data: bytes) -> None:
        self.lines = data.removeprefix(BOM).splitlines()
        self.numbers = [number for number, line in enumerate(self.lines, 1) if line.strip()]
        self.rows = [self.lines[number - 1] for number in self.numbers]
        self.bare = [_bare(row) for row in self.rows]
        self._stream = b"".join(self.bare)
        self._offsets = [0, *accumulate(map(len, self.bare))]
        self._row_at = {offset: row for row, offset in enumerate(self._offsets)}

    def lines_of(self, span: range) -> tuple[int, int]:
        return self.numbers[span[0]], self.numbers[span[-1]]

    def text(self, start: int = 1, end: int | None = None) -> str:
        return b"".join(line + b"\n" for line in self.lines[start - 1 : end]).decode(errors="replace")

    def mark(self, span: range, style: str) -> str:
        start, stop = self._offsets[span.start], self._offsets[span.stop]
        is_block = style in "py" and self._opens_block(span) and self.block_end(span) == span.stop
        itself = (
            style,
            is_block,
            stop - start,
            _digits(self._probe(start, stop), 4),
            self._digest(span, style),
        )
        others = [copy for copy in self.copies(Passage(*itself), self.numbers[span.start]) if copy != span]
        before, after = (self._unique_context(span, others, side) for side in (-1, 1))
        return str(Passage(*itself, min(len(others) + 1, _MOST), before, after, self._sample(span)))

    def copies(self, passage: Passage, near: int) -> list[range]:
        """Every span with the passage's text, nearest to line `near` first."""
        length, probe, row_at = passage.length, int(passage.probe, 32), self._row_at
        spans = [
            range(row, row_at[start + length])
            for start, row in row_at.items()
            if start + length in row_at and length and self._probe(start, start + length) == probe
        ]
        spans.sort(key=lambda span: abs(self.numbers[span.start] - near))
        tries = max(1, min(_TRIES, TEXT_LIMIT // 8 // (length or 1)))
        return [span for span in spans[:tries] if self._digest(span, passage.style) == passage.digest]

    def find(self, passage: Passage, near: int) -> range | None:
        """Where the passage is now. A copy that was already elsewhere in the file does not count."""
        copies = self.copies(passage, near)
        best = max(copies, key=lambda span: self.neighbours(passage, span), default=None)
        if best is None or (passage.is_block and self.block_end(best) != best.stop):
            return None
        if passage.copies == 1 or self.neighbours(passage, best):
            return best
        # As many copies as before show a move, unless the text is common enough to have been written anew.
        countable = passage.length >= DISTINCTIVE_LENGTH or not (passage.before or passage.after)
        return best if countable and len(copies) >= passage.copies else None

    def neighbours(self, passage: Passage, span: range) -> int:
        """On how many of its two sides a span has the lines that the passage had."""
        return self.is_beside(passage.before, span.start, -1) + self.is_beside(passage.after, span.stop, 1)

    def is_beside(self, context: str, edge: int, side: int) -> bool:
        """Whether the rows above (`side` -1) or from (1) row `edge` match a BEFORE or AFTER of a mark."""
        return bool(context) and self._context(edge, side * int(context[0], 32)) == context

    def block_end(self, span: range) -> int:
        """The row after the last that is indented under the span's first statement."""
        column = next(iter(self._indents(span)), 0)
        stop = span.stop
        for row in range(span.stop, len(self.rows)):
            if not normalize.is_comment(self.rows[row]):
                if normalize.indent(self.rows[row]) <= column:
                    break
                stop = row + 1
        return stop

    def resembles(self, passage: Passage) -> bool:
        """Whether this file has at least half of the lines sampled from the passage's file."""
        sample = [int(passage.sample[at : at + 3], 32) for at in range(0, len(passage.sample), 3)]
        return bool(sample) and 2 * sum(check in self._checks for check in sample) >= len(sample)

    @cached_property
    def _checks(self) -> set[int]:
        return {crc32(row) % 32**3 for row in self.bare}

    def _sample(self, span: range) -> str:
        # Chosen by hash, so that they come from all over the file; short lines are in every file.
        others = set(self.bare) - set(self.bare[span.start : span.stop])
        distinctive = {row for row in others if len(row) >= 16} or {row for row in others if len(row) >= 3}
        return "".join(_digits(check, 3) for check in sorted(map(crc32, distinctive))[:6])

    def _indents(self, span: range) -> list[int]:
        return [normalize.indent(self.rows[row]) for row in span if not normalize.is_comment(self.rows[row])]

    def _opens_block(self, span: range) -> bool:
        indents = self._indents(span)
        return bool(indents) and min(indents) == indents[0] < indents[-1]

    def _probe(self, start: int, stop: int) -> int:
        reach = min(stop - start, 64)
        return crc32(self._stream[start : start + reach] + self._stream[stop - reach : stop]) % 32**4

    def _digest(self, span: range, style: str) -> str:
        normal = normalize.normal_form(self.rows, span.start, span.stop, style)
        return _digits(int.from_bytes(sha256(normal).digest()), 14)

    def _context(self, edge: int, reach: int) -> str:
        first, stop = sorted((edge, max(0, edge + reach)))
        return _DIGITS[abs(reach)] + _digits(crc32(b"\n".join(self.bare[first:stop])), 3)

    def _unique_context(self, span: range, others: Iterable[range], side: int) -> str:
        own, *edges = (each.start if side < 0 else each.stop for each in (span, *others))
        for count in range(1, _MOST + 1):
            context = self._context(own, side * count)
            if all(self._context(edge, side * count) != context for edge in edges):
                return context
        return ""


def source_of(file: BinaryIO) -> Source | None:
    """Read a file as text; None if it is binary or too large to look for passages in."""
    data = file.read(TEXT_LIMIT + 1)
    return None if len(data) > TEXT_LIMIT or is_binary(data) else Source(data)


def _bare(row: bytes) -> bytes:
    """A row without anything that layout can move. Never empty, so that each row has its own offset."""
    return row.replace(b"/*", b"#!").replace(b"*/", b"#!").translate(None, _LAYOUT_BYTES) or b"#"


def _digits(value: int, width: int) -> str:
    return "".join(_DIGITS[value >> 5 * place & 31] for place in reversed(range(width)))


def _number(value: int) -> str:
    return _digits(value, 7).lstrip("0") or "0"
