"""What a write is meant to do: which note it is for, and what happens to that note's anchors."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum, auto

from carnet.notes.model import Evidence, Note
from carnet.notes.stamp import Stamp


class Target(Enum):
    """How to find the note to replace, when the writer does not have it in hand."""

    SAME_NAME = auto()
    """Replace the note of that name, if there is one."""
    NEW = auto()
    """Replace nothing. If the name is taken, it gets a number."""
    RESTATED = auto()
    """Replace a note that the text says again, if there is one. For facts that have no name."""


class Anchors(Enum):
    """Where the new revision's anchors come from."""

    FROM_FILES = auto()
    """Anchor each `files` entry to the code as it is now. The same text without `files` keeps the old."""
    FOLLOW = auto()
    """The text is an edit of the stored one, whose line numbers are old: look for where that code is now.
    If neither the body nor `files` has changed, the anchors stay as they are."""
    VERIFY = auto()
    """Like `FOLLOW`, but always anchor anew, and refuse if the code is gone."""
    FROM_STAMP = auto()
    """Take the anchors in the file's stamp as they are, and anchor any other `files` entry."""


@dataclass(frozen=True)
class Origin:
    """When an imported text was written at its source, and where the project's code stood."""

    created: float
    updated: float
    commit: str = ""
    """The project's commit at `updated`."""
    head: str = ""
    """The project's commit at the import."""
    branch: str = ""
    """The branch that the text was written on, which only an export tells."""

    def applied_to(self, evidence: Evidence) -> Evidence:
        aging_from = "" if self.head == self.commit else self.head
        return replace(evidence, commit=self.commit, aging_from=aging_from, branch=self.branch)


@dataclass(frozen=True)
class Intent:
    target: Note | Target = Target.SAME_NAME
    anchors: Evidence | Anchors = Anchors.FROM_FILES
    """An `Evidence` is stored as it is."""
    action: str = "write"
    """What the note's history calls the revision. It decides nothing."""
    base_revision: int | None = None
    """Refuse unless the target is at this revision; 0 means that it must not exist."""
    credit: str = ""
    """Whose text it is, if not the writer's."""
    replaces_latest: bool = False
    """Replace the note's latest revision, even where the writer's checkout is given an earlier one."""
    alternates: tuple[int, ...] | None = None
    """The earlier revisions to keep for other branches, if that was decided when the text was written."""
    stamp: Stamp | None = None
    """A stamp that is trusted, so that the note keeps the id, author, dates and pin in it."""
    origin: Origin | None = None
    """For an import: the dates and the commit that the note gets in place of today's."""
    was_stored: bool = False
    """The text passed the gate once, and the ledger has lost it. Only a stored secret refuses it now."""
