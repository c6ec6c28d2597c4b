"""Chats, their messages and the runs that took part in them, as the ledger records them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

PERSON, AGENT = "person", "agent"
"""The roles of a chat's messages."""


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
