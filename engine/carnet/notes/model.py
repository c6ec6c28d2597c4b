"""What a note is made of."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from carnet.errors import PersonOnly

Freshness = Literal["fresh", "aging", "stale"]
FRESHNESS: tuple[Freshness, ...] = ("fresh", "aging", "stale")

TYPES = ("decision", "finding", "pitfall", "reference", "convention", "feedback", "project", "user")
DEFAULT_TYPE = "finding"
TYPE_ALIASES = {"gotcha": "pitfall"}
REVIEWED = ".review"
"""Ends the id of a session of `carnet run --review`, so that it holds in any project and without a ledger."""
_MOST_NAMED = 3


def not_merged(branch: str) -> str:
    return f"from {branch}, not merged here"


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
class Anchor:
    """A file, or a passage of one, as it was when a note was learned."""

    path: str
    """From the project's first folder, so that it means the same in every checkout."""
    mark: str
    """What the text is known by. It holds none of the text."""
    start: int = 0
    """The passage's first line then; 0 for a whole file."""
    end: int = 0

    @property
    def spec(self) -> str:
        if not self.start:
            return self.path
        return f"{self.path}:{self.start}" + (f"-{self.end}" if self.end != self.start else "")


@dataclass(frozen=True)
class Evidence:
    """What a note rests on."""

    commit: str = ""
    scope: str = ""
    """The sub-repository that holds its anchors and its commit; empty for the project's own."""
    anchors: tuple[Anchor, ...] = ()
    caveat: str = ""
    """Why it counts as aging from the start."""
    branch: str = ""
    """The branch that was checked out. Like `aging_from`, it is not shared with teammates."""
    aging_from: str = ""
    """The commit that aging counts from, if not `commit`: for an imported note, that of the import."""
    absent: str = ""
    """The names that were gone when it was written or verified, though `commit` has them. Split by spaces."""

    @property
    def anchored_at(self) -> str:
        """The commit that was checked out when its anchors were made."""
        return self.aging_from or self.commit

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """Worked out once, since each write looks up the verdict on every note's evidence."""
        return hash((self.commit, self.anchors))


@dataclass(frozen=True)
class Actor:
    """Who acts, and from which checkout. A label, not a lock: any process of the user can claim one."""

    label: str
    checkout: Path
    session: str = ""
    is_agent: bool = False
    folder: Path | None = field(default=None, compare=False)
    """Where in the checkout it works, which its relative paths start from."""

    @property
    def is_reviewed(self) -> bool:
        """Whether it is an agent whose every change to a note waits for a person."""
        return self.is_agent and self.session.endswith(REVIEWED)

    def require_person(self, act: str) -> None:
        """Raise `PersonOnly` for an agent. `act` completes the sentence "Only a person may ..."."""
        if self.is_agent:
            raise PersonOnly(act)


@dataclass(frozen=True)
class Note:
    """A note as stored, without its text. Only a `CheckedNote` knows whether it still holds."""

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
    """Its earlier names, and the `aliases` that it was imported with. Links may use them."""
    links: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    trashed: float | None = None
    trashed_by: str = ""
    trashed_in: str = ""
    """The session that moved it to the trash."""
    evidence: Evidence = Evidence()
    is_global: bool = False
    """Whether it belongs to no project, and is served in all."""
    alternates: tuple[int, ...] = ()
    """Earlier revisions, newest first, that may still be right in another checkout."""
    imported: float | None = None
    """When its present text was imported. `updated` is then the date that it had at its source."""
    latest: int = 0
    """If this is one of a note's `alternates`, the number of its latest revision."""
    locked: bool = False
    """Whether an agent's change to it, or its removal, waits for a person."""
    paths: tuple[str, ...] = ()
    """Where its file lay in the folders that it was imported from. See `source_paths`."""
    change_id: str = field(default="", compare=False)
    """As read from the ledger, a random value that is new after each change to the note. Caches go by it."""

    @property
    def summary(self) -> str:
        return self.description or self.excerpt

    @property
    def arrived(self) -> float:
        """When its present text came into the notebook, which aging and expiry count from."""
        return max(self.updated, self.imported or 0)


@dataclass(frozen=True, kw_only=True)
class CheckedNote(Note):
    """A note whose anchors have been checked in one checkout. Its `files` say where the code is now."""

    freshness: Freshness
    reason: str | None = None
    """Why it is not fresh."""
    is_moved: bool = False
    """Whether any of its anchored code is now on other lines, or in another file."""
    unmerged: bool = False
    """Whether it comes from work on another branch that this checkout does not have."""
    gone: tuple[str, ...] = ()
    """The paths and identifiers that its text names, and that have left the code since it was written."""
    renamed: tuple[tuple[str, str], ...] = ()
    """Those of the paths in `gone` that have a new name, each with that name."""
    disputed_by: tuple[str, ...] = ()
    """The names of the notes that seem to contradict it."""

    @property
    def disputed_mark(self) -> str:
        """Such as `disputed by "db port"`. Empty if no note contradicts it."""
        if not self.disputed_by:
            return ""
        first, *more = self.disputed_by
        return f'disputed by "{first}"' + (f" and {len(more)} more" if more else "")

    @property
    def gone_mark(self) -> str:
        """Such as "names `src/old.ts`, removed since". Empty if nothing is gone."""
        renamed, shown = dict(self.renamed), self.gone[:_MOST_NAMED]
        parts = [f"`{name}`, now `{renamed[name]}`" for name in shown if name in renamed]
        if removed := [f"`{name}`" for name in shown if name not in renamed]:
            parts.insert(0, f"{', '.join(removed)}, removed since")
        if more := len(self.gone) - len(shown):
            parts.append(f"and {more} more")
        return f"names {'; '.join(parts)}" if parts else ""

    @property
    def unmerged_mark(self) -> str:
        return not_merged(self.evidence.branch) if self.unmerged else ""


@dataclass(frozen=True)
class Revision:
    number: int
    time: float
    author: str
    session: str
    action: str
    content: Content
    evidence: Evidence = Evidence()
