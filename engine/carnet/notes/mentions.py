"""Finding the paths and code identifiers that a note's text names. Only the text is read, not the code."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from carnet.notes.model import Content

_MOST = 200
_LONGEST = 300
_URL = re.compile(r"\b(?!file:)[a-z]{2,10}://[^\s`)>\]]+")
_CODE_SPAN = re.compile(r"(?<!`)`([^`\n]+)`(?!`)")
# Scripts that put no space between words are left out, or the words around a path would join it.
_WORD = re.compile(r"[A-Za-z0-9_À-ɏЀ-ӿ@.+~$/-]+")
_SPAN_IS_FILE = re.compile(r"([\w@.+#$()\[\]-]+(?:/[\w@.+#$()\[\]-]+)+\.\w+)(?:[:#][\w:.-]+)?")
_FILE_NAME = re.compile(r"(?:.*\w\w|\w|)\.[A-Za-z][\w-]*|[A-Z][a-z]+file|justfile")
_IDENTIFIER = re.compile(r"(?<![\w-])([A-Za-z_]\w{3,80})(?![\w-])(\(?)", re.ASCII)
_CODE_SHAPE = re.compile(r"[A-Za-z0-9]_+[A-Za-z0-9]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|^_+[A-Za-z]")


class PathMention(NamedTuple):
    text: str
    """As the note has it, less any `./` and line numbers. It may be a bare file name or part of a path."""
    times: int
    is_in_heading: bool
    """Whether the note's name or description has it."""


class Mentions(NamedTuple):
    paths: tuple[PathMention, ...] = ()
    """Every word that is shaped like a path, so some are not, such as "and/or"."""
    identifiers: tuple[str, ...] = ()
    """The words in backticks that are shaped like code: `snake_case`, `camelCase` or `called()`."""


def find(content: Content) -> Mentions:
    heading = f"{content.name}\n{content.description}"
    in_heading = list(_paths(heading))
    counts = Counter([*in_heading, *_paths(content.body)])
    paths = (PathMention(text, times, text in in_heading) for text, times in counts.most_common(_MOST))
    identifiers = dict.fromkeys(_identifiers(f"{heading}\n{content.body}"))
    return Mentions(tuple(paths), tuple(identifiers)[:_MOST])


def _paths(text: str) -> Iterator[str]:
    # The odd parts are what stood in backticks. There a path may hold more, as `app/[id]/page.tsx` does.
    for number, part in enumerate(_CODE_SPAN.split(_URL.sub(" ", text))):
        whole = _SPAN_IS_FILE.fullmatch(part) if number % 2 and len(part) <= _LONGEST else None
        is_whole = whole and part.count("(") == part.count(")") and "(" not in part.partition("/")[0][1:]
        for word in [whole[1]] if whole and is_whole else _WORD.findall(part):
            if ("." in word or "/" in word or word.endswith("file")) and (path := _as_path(word)):
                yield path


def _as_path(word: str) -> str | None:
    path = word.rstrip(".-").removeprefix("@")
    while path.startswith(("./", "../", ".../", "//")):
        path = path.partition("/")[2]
    if len(path) > _LONGEST or not any(map(str.isalpha, path)) or path in ("e.g", "i.e"):
        return None
    return path if "/" in path or _FILE_NAME.fullmatch(path) else None


def _identifiers(text: str) -> Iterator[str]:
    for span in _CODE_SPAN.findall(text):
        for word in span.split():
            if "/" in word:  # A path, of which only what follows `::` is a name in the code.
                word = word.partition("::")[2]
            for name, call in _IDENTIFIER.findall(word):
                if call or _CODE_SHAPE.search(name):
                    yield name
