"""A note's `tags`. They are lines of its frontmatter, kept word for word in `Content.extra`."""

from __future__ import annotations

import re
import textwrap

from carnet.notes import header, values
from carnet.notes.model import Content

_TAGS = re.compile(r"""(["']?)tags\1[ \t]*:""", re.IGNORECASE)
_IN_BRACES = re.compile(r"""[{,]\s*+(["']?)tags\1\s*+:\s*+(\[[^\]]*+\]|"[^"]*+"|'[^']*+'|[^,}]*+)""")


def of(content: Content) -> tuple[str, ...]:
    """They may be a list of lines, a list in brackets or a text with commas, at the top or in `metadata`."""
    if "tags" not in content.extra.lower():
        return ()
    found: list[str] = []
    for entry in header.entries(content.extra):
        if _TAGS.match(entry.lines[0]):
            found += _items(entry.value)
        elif header.METADATA_KEY.match(entry.lines[0]):
            found += _nested(entry.value)
    return tuple(dict.fromkeys(filter(None, (tag.strip().removeprefix("#") for tag in found))))


def _nested(lines: list[str]) -> list[str]:
    text = "\n".join(lines)
    if text.lstrip().startswith("{"):
        inline = _IN_BRACES.search(text)
        return _items([inline[2]]) if inline else []
    children = header.entries(textwrap.dedent("\n".join(lines[1:])))
    return [tag for child in children if _TAGS.match(child.lines[0]) for tag in _items(child.value)]


def _items(lines: list[str]) -> list[str]:
    listed = values.read_list(lines)
    return listed[0] if listed else []
