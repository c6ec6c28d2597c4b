"""A note's `triggers`: the error texts, commands and path globs on which it should be pushed.

They are lines of its frontmatter, kept word for word in `Content.extra`.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from dataclasses import replace

from carnet.notes import header, values
from carnet.notes.model import Content
from carnet.notes.text import one_line, printable, storable

_KEY = re.compile(r"""(["']?)triggers\1[ \t]*:""", re.IGNORECASE)
_BULLET = re.compile(r"-(?:\s+|$)")
_ITEM = re.compile(r"""\s*+("(?:[^"\\]|\\.)*+"(?=\s*+(?:,|$))|'(?:[^']|'')*+'(?=\s*+(?:,|$))|[^,]++)""")


def of(content: Content) -> tuple[str, ...]:
    """The note's triggers. They may be one text, a list in brackets, or a list of lines."""
    entry = _entry(content)
    if entry is None:
        return ()
    lines = [line.strip() for line in entry.value if line.strip() and not line.lstrip().startswith("#")]
    text = " ".join(lines)
    if text in ("", "~", "null"):
        return ()
    if _BULLET.match(text):
        items = _bullets(lines)
    elif text.startswith("[") and text.endswith("]"):
        items = _ITEM.findall(text[1:-1])
    elif lines[0] in ("|", "|-"):
        items = lines[1:]
    else:
        items = ["\n".join(lines)]
    return _cleaned(values.read_text(item.split("\n"))[0] for item in items)


def added(content: Content, triggers: Iterable[str]) -> Content:
    """The content with these triggers after its own."""
    if not (new := _cleaned(triggers)):
        return content
    others = [entry for entry in header.entries(content.extra) if not _KEY.match(entry.lines[0])]
    items = [f"  - {json.dumps(each, ensure_ascii=False)}" for each in _cleaned([*of(content), *new])]
    lines = [*(line for entry in others for line in entry.lines), "triggers:", *items]
    return replace(content, extra="\n".join(lines))


def _entry(content: Content) -> header.Entry | None:
    if "triggers" not in content.extra.lower():
        return None
    return next((entry for entry in header.entries(content.extra) if _KEY.match(entry.lines[0])), None)


def _bullets(lines: list[str]) -> list[str]:
    items: list[str] = []
    for line in lines:
        if bullet := _BULLET.match(line):
            items.append(line[bullet.end() :])
        else:
            items[-1] += f"\n{line}"
    return items


def _cleaned(triggers: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (one_line(printable(storable(each))) for each in triggers))))
