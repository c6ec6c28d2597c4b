"""What a note is made of."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

Freshness = Literal["fresh", "aging", "stale"]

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


@dataclass(frozen=True)
class Actor:
    """Who acts, and from which checkout. A label, not a lock: any process of the user can claim one."""

    label: str
    checkout: Path
    session: str = ""
    is_agent: bool = False


@dataclass(frozen=True)
class Note:
    """A note as lists need it: all but its text."""

    id: str
    name: str = ""
    type: str = DEFAULT_TYPE
    description: str = ""
    excerpt: str = ""
    size: int = 0
    revision: int = 1
    author: str = ""
    session: str = ""
    created: float = 0
    updated: float = 0
    pinned: bool = False
    file: str = ""
    stem: str = ""
    """The stem of the file that it first arrived as, which links may use."""
    aliases: tuple[str, ...] = ()
    """Its earlier names, which links may still use."""
    links: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    trashed: float | None = None
    trashed_by: str = ""
    trashed_in: str = ""
    """The session that moved it to the trash."""
    freshness: Freshness = "fresh"
    reason: str | None = None

    @property
    def summary(self) -> str:
        return self.description or self.excerpt


@dataclass(frozen=True)
class Revision:
    number: int
    time: float
    author: str
    session: str
    action: str
    content: Content
