"""Cutting a markdown text at its headings."""

from __future__ import annotations

import re
from dataclasses import dataclass

from carnet.notes.links import prose_lines
from carnet.notes.names import clean_name
from carnet.notes.parse import HEADING_LINE
from carnet.sources.importers.naming import without_emphasis

_UNDERLINE = re.compile(r" {0,3}(?:(={3,}+)|-{3,}+)\s*")
_NO_PARAGRAPH = re.compile(r"\s|[-*+>|<]|\d+[.)] ")


@dataclass(frozen=True)
class Section:
    """A heading and the lines before the next one, of any level."""

    level: int
    """0 for what comes before the first heading."""
    title: str
    start: int
    heading: tuple[str, ...]
    lines: tuple[str, ...]


def cut(text: str) -> list[Section]:
    """The sections in order. The first is what precedes any heading, and may be empty."""
    lines, prose = text.split("\n"), list(prose_lines(text))
    found = [(0, "", 0, 0)]
    for at, line in enumerate(prose):
        if heading := HEADING_LINE.match(line):
            title = heading[2].strip()
            if title.rstrip("#")[-1:] in ("", " "):  # Closing hashes stand apart, unlike that of "C#".
                title = title.rstrip("#")
            found.append((len(heading[1]), title, at, at + 1))
        elif (rule := _UNDERLINE.fullmatch(line)) and at > found[-1][3] and _is_lone_line(prose, at - 1):
            found.append((1 if rule[1] else 2, prose[at - 1], at - 1, at + 1))
    ends = [start for _, _, start, _ in found[1:]] + [len(lines)]
    return [
        Section(
            level,
            without_emphasis(clean_name(title)),
            start,
            tuple(lines[start:body]),
            tuple(lines[body:end]),
        )
        for (level, title, start, body), end in zip(found, ends, strict=True)
    ]


def grouped(sections: list[Section], level: int) -> list[list[Section]]:
    """Each section of this level or above, with the deeper ones that follow it."""
    groups: list[list[Section]] = []
    for each in sections:
        if each.level <= level or not groups:
            groups.append([])
        groups[-1].append(each)
    return groups


def _is_lone_line(prose: list[str], at: int) -> bool:
    """Whether this line is a whole paragraph, so that a rule below it makes it a heading."""
    line = prose[at]
    return bool(line) and not _NO_PARAGRAPH.match(line) and (at == 0 or not prose[at - 1].strip())
