"""Terminals that cannot show UTF-8. Lines are made ASCII last of all, so no widget has to know."""

from __future__ import annotations

import sys
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

from rich.cells import cell_len
from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

from carnet_tui.theme import ASCII

_COERCED = ("C.UTF-8", "C.utf8", "UTF-8")
_REPLACEMENTS = {
    **dict.fromkeys("▁▂▃▄▅▆▇", " "),  # the ends of a scrollbar
    **dict.fromkeys("‘’", "'"),
    **dict.fromkeys("“”«»", '"'),
    **dict.fromkeys("‐‑–—−", "-"),
    "…": "~",
    "•": "*",
    "×": "x",
    "↑": "^",
    "↓": "v",
    "▶": ">",
    "◀": "<",
    "▲": "^",
    "▼": "v",
    **ASCII,
}


def supports_utf8(environ: Mapping[str, str]) -> bool:
    """Judged by the locale's name, which over SSH describes the terminal even if the host lacks it."""
    ctype = environ.get("LC_CTYPE", "")
    if ctype in _COERCED and sys.flags.utf8_mode and not environ.get("PYTHONUTF8"):
        ctype = ""  # Python set it, on finding the C locale.
    name = environ.get("LC_ALL") or ctype or environ.get("LANG", "")
    return "utf8" in name.lower().replace("-", "")


class AsciiOnly(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [each if each.text.isascii() else each._replace(text=to_ascii(each.text)) for each in segments]


def to_ascii(text: str) -> str:
    """An ASCII text of the same width, so that columns and borders stay in place."""
    width = cell_len(text)
    return "".join(map(_replacement, text))[:width].ljust(width)


@lru_cache(4_096)
def _replacement(char: str) -> str:
    if char.isascii():
        return char
    if char in _REPLACEMENTS:
        return _REPLACEMENTS[char]
    name = unicodedata.name(char, "")
    if name.startswith("BOX DRAWINGS"):
        across = any(word in name for word in ("HORIZONTAL", "LEFT", "RIGHT"))
        upright = any(word in name for word in ("VERTICAL", " UP", "DOWN"))
        return "+" if across and upright else "-" if across else "|"
    if "BLOCK" in name or "SHADE" in name:
        return "#"
    width = cell_len(char)
    bare = unicodedata.normalize("NFKD", char).encode("ascii", "ignore").decode()
    return bare[:width].ljust(width) if bare else "?" * width
