"""The links in a note's body."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from carnet.notes.text import one_line

_FENCE = re.compile(r"[ \t>]*+(?:(?:[-*+]|\d{1,9}[.)])[ \t]++)?(`{3,}+|~{3,}+)(.*)")
_BLOCK_BREAK = re.compile(r"\n(?=[ \t]*+(?:\n|[-*+|] |#{1,6} |\d{1,9}[.)] ))")
_CODE = "\0"
"""Stands in for each character of a code span. A label may hold one, and a target may not."""
_TICKS = re.compile(r"`+")
_LINK = re.compile(
    r"""
    (?<![!\\]) (?:
        \[\[ (?P<wiki> [^\[\]\n]++ ) \]\] (?! \( \S{0,300}? \.md )
      | \[ (?: [^\[\]] | \[ [^\[\]]*+ \] )*+ \]
        \( [ ]*+ (?: < (?P<angled> [^<>\n]*+ ) > | (?P<bare> (?: [^\s()\[\]] | \( [^\s()]*+ \) )++ ) )
        (?: [ ]++ (?: "[^"\n]*+" | '[^'\n]*+' ) )? [ ]*+ \)
    )
    """,
    re.VERBOSE,
)
# The hash of "C# tips" or "PR #412" belongs to the name.
_PART = re.compile(r"(?<!\s)#(?![\s_-]|$)")


def link_targets(body: str) -> tuple[str, ...]:
    """The names, file stems and paths that a body links to, in order and once each."""
    return tuple(dict.fromkeys(link.target for link in find_links(body)))


def is_file_path(target: str) -> bool:
    """Whether it comes from a markdown link into another folder, which may mean a file of the project."""
    return target.startswith(("./", "../")) and target.endswith(".md")


class FoundLink(NamedTuple):
    target: str
    start: int
    end: int


def find_links(body: str) -> Iterator[FoundLink]:
    """Each link outside code, with its place in the body."""
    lines = zip(prose_lines(body), body.split("\n"), strict=True)
    offset = 0
    for block in _BLOCK_BREAK.split("\n".join(prose.ljust(len(line)) for prose, line in lines)):
        for link in _LINK.finditer(_without_code_spans(block)):
            target = (
                _wiki_target(link["wiki"]) if link["wiki"] else _file(link["angled"] or link["bare"] or "")
            )
            if target and _CODE not in target:
                yield FoundLink(target, offset + link.start(), offset + link.end())
        offset += len(block) + 1


def prose_lines(body: str) -> Iterator[str]:
    """The lines of a body, with those of fenced code left blank."""
    opened = ""
    for line in body.split("\n"):
        fence = _FENCE.match(line)
        if opened:
            if fence and fence[1].startswith(opened) and not fence[2].strip():
                opened = ""
            yield ""
        elif fence and not (fence[1][0] == "`" and "`" in fence[2]):
            opened = fence[1]
            yield ""
        else:
            yield line


def _without_code_spans(block: str) -> str:
    runs = list(_TICKS.finditer(block))
    # Searching onwards from each run that is never closed would take more than linear time.
    closers: dict[int, int] = {}
    nearest: dict[str, int] = {}
    for run in reversed(runs):
        if run[0] in nearest:
            closers[run.start()] = nearest[run[0]]
        nearest[run[0]] = run.end()
    kept, position = [], 0
    for run in runs:
        if run.start() >= position and run.start() in closers:
            kept += [block[position : run.start()], _CODE * (closers[run.start()] - run.start())]
            position = closers[run.start()]
    return "".join([*kept, block[position:]])


def _wiki_target(inside: str) -> str:
    # In a table the bar is written with a backslash.
    target = inside.partition("|")[0].removesuffix("\\").strip()
    return one_line(_PART.split(target, maxsplit=1)[0])


def _file(destination: str) -> str:
    """The stem of a sibling, or a path that starts with `./` or `../` and ends with `.md`."""
    path = unquote(destination.partition("#")[0]).removeprefix("./")
    if not path.lower().endswith(".md") or path.startswith("/") or "\\" in path or ":" in path:
        return ""
    stem = one_line(path[:-3])
    if "/" not in stem:
        return stem
    return f"{stem}.md" if stem.startswith("../") else f"./{stem}.md"
