"""When two names are the same, and what a name is called on disk."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from carnet.notes.text import one_line, printable, storable

MAX_NAME = 200
FALLBACK_NAME = "note"

_STEM_BYTES = 85
_OPENING_WORDS = 8
_OPENING_LENGTH = 60
_SEPARATORS = re.compile(r"[\s_-]+")
_PLAIN_KEY = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_RESERVED = {
    *("memory", "all-notes", "open-rows"),
    # Where case is ignored, agents would load these files as their instructions.
    *("claude", "agents", "gemini"),
    # Devices on Windows, whatever the extension.
    *("con", "prn", "aux", "nul"),
    *(f"{port}{number}" for port in ("com", "lpt") for number in range(10)),
}


@lru_cache(maxsize=8_192)
def name_key(name: str) -> str:
    """The key by which names are compared. It ignores case, Unicode form and the choice of separator."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", storable(name)).casefold())
    return _SEPARATORS.sub("-", folded).strip("-") or "-"


def file_name(name: str) -> str:
    key = name_key(name)
    if _PLAIN_KEY.fullmatch(key) and len(key) <= _STEM_BYTES and key not in _RESERVED:
        return f"{key}.md"
    words = "".join(char if unicodedata.category(char)[0] in "LNM" else " " for char in key).split()
    stem = "-".join(words).lower().encode()[:_STEM_BYTES].decode(errors="ignore").rstrip("-")
    # No key holds two dashes in a row, so no plain name can take this file.
    return f"{stem or FALLBACK_NAME}--{_digest(key)}.md"


def clean_name(text: str) -> str:
    """One printable line, or "" if nothing in it can be seen."""
    line = one_line(printable(one_line(text)))
    return line if any(char != " " and unicodedata.category(char) != "Cf" for char in line) else ""


def shorten(name: str) -> str:
    """The name within the limit. Long names that differ only past the cut stay different."""
    if len(name) <= MAX_NAME:
        return name
    ending = f"… {_digest(name_key(name))}"
    return name[: MAX_NAME - len(ending)].rstrip() + ending


def free_name(name: str, taken: Callable[[str], bool]) -> str:
    """The first of "name", "name 2", "name 3"... that is not taken."""
    candidate, number = shorten(name), 1
    while taken(candidate):
        number += 1
        ending = f" {number}"
        candidate = name[: MAX_NAME - len(ending)].rstrip() + ending
    return candidate


def name_from(text: str) -> str:
    """A short name for an unnamed fact: its opening words, up to the end of the first sentence."""
    lines = (clean_name(line) for line in text.split("\n") if not line.lstrip().startswith(("```", "~~~")))
    opening = next((line for line in lines if any(char.isalnum() for char in line)), "")
    words: list[str] = []
    for word in re.sub(r"^(?:(?:#{1,6}|[-*+>]|\d{1,2}[.)]) )+", "", opening).split():
        word = word.replace("`", "").replace("**", "")
        if len(words) == _OPENING_WORDS or (words and len(" ".join([*words, word])) > _OPENING_LENGTH):
            break
        words.append(word)
        if len(words) >= 3 and word.endswith((".", "!", "?")) and "." not in word[:-1]:
            break
    return clean_name(" ".join(words)[:_OPENING_LENGTH].rstrip(".,;:!。、 ")) or FALLBACK_NAME


def _digest(key: str) -> str:
    import hashlib

    return hashlib.sha256(key.encode()).hexdigest()[:10]
