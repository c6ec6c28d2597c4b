"""What the ledger records besides notes: events, sessions, tray items and pushes.

Rows and chats have modules of their own, which most commands need not load.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from carnet.notes.model import Actor

Kind = Literal[
    "added", "replaced", "renamed", "verified", "trashed", "restored", "purged", "pinned", "unpinned",
    "pending", "refused", "quarantine", "cleared", "recovered", "rows", "locked", "unlocked", "overwritten",
]  # fmt: skip

Tray = Literal["pending", "refused", "quarantine"]
TRAYS: tuple[Tray, ...] = ("pending", "refused", "quarantine")


@dataclass(frozen=True)
class Event:
    time: float
    kind: Kind
    agent: str
    session: str = ""
    note: str = ""
    name: str = ""
    detail: str = ""
    """For `replaced`, whose text it was; for `renamed`, the old name; otherwise the reason, if any.

    `overwritten` follows the event of an agent's change to a pinned note, and has "replaced" or "removed".
    """
    id: int = 0
    branch: str = ""
    """For a new revision, its branch."""


@dataclass(frozen=True)
class Session:
    """One run of one agent."""

    id: str
    agent: str
    checkout: Path
    started: float
    ended: float | None = None
    host: str = ""
    pid: int | None = None
    """The process whose end is the session's end. A session of `carnet env` has none."""
    folder: Path | None = field(default=None, compare=False)
    """Where it was started, or where it came into its checkout."""
    has_inbox: bool = True
    """An agent that only talks MCP has no inbox, and needs no view."""
    pane: str = ""
    """Its tmux pane."""
    conversation: str = ""
    """The agent's own id for this run."""
    branch: str = ""
    """The branch that its checkout was on when it came there."""

    @property
    def actor(self) -> Actor:
        return Actor(self.agent, self.checkout, self.id, is_agent=True, folder=self.folder)


@dataclass(frozen=True)
class TrayItem:
    id: str
    tray: Tray
    reason: str
    agent: str
    session: str
    time: float
    file: str = ""
    """The name that it arrived under. Empty unless the name has passed the secret screen."""
    held: str = ""
    """For a note that waits for review, JSON of its evidence as it was on arrival."""


@dataclass(frozen=True)
class Push:
    """A note that a hook gave to an agent unasked."""

    time: float
    session: str
    agent: str
    note: str
    kind: str
    """The moment: file, command, failure, prompt or news."""
    cue: str
    """A path, or the words of the note that matched. Empty for a prompt."""
