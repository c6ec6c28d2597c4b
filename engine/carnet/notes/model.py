"""What a note is made of."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

TYPES = ("decision", "finding", "pitfall", "reference", "convention", "feedback", "project", "user")
DEFAULT_TYPE = "finding"
TYPE_ALIASES = {"gotcha": "pitfall"}


def type_of(word: str) -> str:
    """The type that an author's word counts as."""
    word = word.strip().casefold()
    return word if word in TYPES else TYPE_ALIASES.get(word, DEFAULT_TYPE)


@dataclass(frozen=True)
class Content:
    """Everything that an author wrote, and nothing that Carnet added."""

    name: str
    body: str
    description: str = ""
    type_word: str = DEFAULT_TYPE
    files: tuple[str, ...] = ()
    extra: str = ""
    """The frontmatter lines that Carnet has no use for, word for word."""

    @property
    def type(self) -> str:
        return type_of(self.type_word)


@dataclass(frozen=True)
class Parsed:
    """A reading of one file."""

    content: Content
    named_by: Literal["key", "heading", "stem"]
    stamp: Mapping[str, Any] = field(default_factory=dict)
    """The `carnet:` line of a file that Carnet wrote. Anyone can type one, so it proves nothing."""
