"""All printing. Whatever a note holds, it reaches the terminal as text and never as an escape sequence."""

from __future__ import annotations

import json
import os
import re
import sys
import time
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import is_dataclass
from datetime import datetime

import click

from carnet.notes.text import printable as safe

__all__ = ["diff", "dump", "progress", "safe", "say", "table", "warn", "when"]

_CONTROLS = re.compile("[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
_BAR_DELAY = 0.3


def say(*lines: str, fg: str | None = None, bold: bool = False) -> None:
    for line in map(safe, lines):
        plain = os.environ.get("NO_COLOR") or not (fg or bold)
        click.echo(line if plain else click.style(line, fg=fg, bold=bold))


def warn(message: str) -> None:
    click.echo(safe(message), err=True)


def dump(data: object, *, indent: int | None = 2) -> None:
    only_ascii = "utf" not in (sys.stdout.encoding or "").lower()
    text = json.dumps(data, indent=indent, default=_encodable, ensure_ascii=only_ascii)
    click.echo(_CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text))


def diff(text: str) -> None:
    for line in text.split("\n"):
        say(line, fg=_DIFF_COLOURS.get(line[:1]))


def when(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    """Aligned columns. At a terminal, each line is cut to its width."""
    cells = [[safe(cell).replace("\n", " ").replace("\t", " ") for cell in row] for row in rows]
    widths = [min(48, max(map(_width, column))) for column in zip(*cells, strict=True)]
    padded = (
        [cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        for row in cells
    )
    lines = ["  ".join(row).rstrip() for row in padded]
    columns = os.get_terminal_size(1).columns if os.isatty(1) else 0
    return [_cut(line, columns) for line in lines] if columns else lines


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on standard error, at a terminal, once the work has proved to be long."""
    started = time.monotonic()
    with ExitStack() as stack:
        bar = None

        def advance(done: int, total: int) -> None:
            nonlocal bar
            if bar is None and time.monotonic() - started > _BAR_DELAY and sys.stderr.isatty():
                bar = stack.enter_context(
                    click.progressbar(length=total, label=label, file=sys.stderr, width=0)
                )
            if bar:
                bar.length = total
                bar.update(done - bar.pos)

        yield advance


def _encodable(value: object) -> object:
    if is_dataclass(value):
        return vars(value)
    return value.isoformat() if isinstance(value, datetime) else str(value)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def _cut(line: str, columns: int) -> str:
    if _width(line) <= columns:
        return line
    line = line[:columns]
    while _width(line) >= columns:
        line = line[:-1]
    return line + "…"
