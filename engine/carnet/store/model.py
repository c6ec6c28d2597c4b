"""What the ledger records besides notes: events, sessions, tray items, rows and chats."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from carnet.notes.model import Actor

Kind = Literal[
    "added", "replaced", "renamed", "verified", "trashed", "restored", "purged", "pinned", "unpinned",
    "pending", "refused", "quarantine", "cleared", "recovered", "rows",
]  # fmt: skip

Tray = Literal["pending", "refused", "quarantine"]
TRAYS: tuple[Tray, ...] = ("pending", "refused", "quarantine")

COMPLETE = "complete"
"""The status of a row that is done."""
OPEN = "open"
"""As a filter on rows, every status but `complete`."""

PERSON, AGENT = "person", "agent"
"""The roles of a chat's messages."""


@dataclass(frozen=True)
class Event:
    time: float
    kind: Kind
    agent: str
    session: str = ""
    note: str = ""
    name: str = ""
    detail: str = ""
    """For `replaced`, whose text it was; for `renamed`, the old name; otherwise the reason, if any."""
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
class Document:
    name: str
    columns: tuple[str, ...] = ()
    rows: int = 0
    open: int = 0


@dataclass(frozen=True)
class Row:
    id: int
    document: str
    """The key of its document's name."""
    revision: int
    author: str
    session: str
    updated: float
    cells: Mapping[str, Any]
    """Empty in the revision that removed it."""

    @property
    def status(self) -> str:
        found = (value for column, value in self.cells.items() if column.casefold() == "status")
        return str(next(found, "")).strip().casefold()


@dataclass(frozen=True)
class Run:
    """How a known agent was started, for a session."""

    session: str
    program: str
    command: str
    """Only the program. Its arguments may hold a prompt or a key."""
    folder: Path
    variables: Mapping[str, str]
    """Those that choose the agent's own folder, and so the account that has the conversation."""


@dataclass(frozen=True)
class Chat:
    id: str
    program: str
    conversation: str
    """The agent's own id for it."""
    agent: str
    first_session: str
    started: float
    updated: float
    problem: str = ""
    """Why its messages could not be copied."""
    dropped: int = 0
    """How many messages were left out, after the first, to stay within the limit."""
    messages: int = 0
    title: str = ""
    """The start of the person's first message. It is never stored, so it is withheld with that message."""


@dataclass(frozen=True)
class Message:
    key: str
    role: str
    time: float | None
    text: str
    withheld: str = ""
    """Why there is no text."""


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
