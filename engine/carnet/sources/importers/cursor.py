"""Cursor's rules, whose globs become triggers."""

from __future__ import annotations

import re
from dataclasses import replace

from carnet.gate.drafts import Draft
from carnet.notes import header, triggers

_KEY = re.compile(r"""(["']?)globs\1[ \t]*:""")
_GLOB = re.compile(r"""(?:\{[^{}\n]*+\}|[^,\n"'])++""")
_CHOICE = re.compile(r"\{([^{}]*+)\}")
_MOST_GLOBS = 100


def with_triggers(draft: Draft) -> Draft:
    entry = next((each for each in header.entries(draft.content.extra) if _KEY.match(each.lines[0])), None)
    if entry is None:
        return draft
    # Cursor writes them unquoted, which is no YAML. People also write lists of either style.
    text = "\n".join(line.partition(" #")[0].strip().removeprefix("- ") for line in entry.value).strip()
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1]
    globs = [glob for found in _GLOB.findall(text) for glob in _expanded(found.strip())]
    # One that fits every file says nothing of when the rule matters.
    useful = [g for g in globs if any(map(str.isalnum, g)) and not g.startswith("!") and g != "null"]
    return replace(draft, content=triggers.added(draft.content, useful[:_MOST_GLOBS]))


def _expanded(glob: str) -> list[str]:
    """`*.{ts,tsx}` as `*.ts` and `*.tsx`."""
    globs = [""]
    for at, piece in enumerate(_CHOICE.split(glob)):
        choices = [each.strip() for each in piece.split(",")] if at % 2 else [piece]
        globs = [start + choice for start in globs for choice in choices][:_MOST_GLOBS]
    return globs
