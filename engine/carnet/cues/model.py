"""What an agent has just met, and a note that bears on it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from carnet.notes.model import CheckedNote

Kind = Literal["file", "command", "failure", "prompt"]
Signs = dict[str, float]
"""What speaks for and against a note, by name. `fitted.strength` weighs them."""
LONGEST_PASSAGE = 450
LONGEST_ON = 80


@dataclass(frozen=True)
class Cue:
    kind: Kind
    text: str
    """A tree path, the command, the failed command's output, or the prompt."""
    command: str = ""
    """For a failure, the command that failed."""
    only_triggers: bool = False
    """For output that may or may not be a failure's."""
    has_failed: bool = False
    """For a command. Its error then says more of what is needed, so the command must match more strongly."""


@dataclass(frozen=True)
class Match:
    note: CheckedNote
    passage: str
    """The part of the note that matched, with enough around it to act on, as one line."""
    on: str
    """What it matched on, such as "src/db.py", "just lint" or "SC2317". Empty for a prompt.

    It is stored and shown, so it is the note's own text or a project path, and never the cue's text.
    """
    why: str
    """A short plain sentence."""


class Hit(NamedTuple):
    """A match before its note has been read for the passage."""

    note: str
    """The note's `change_id`."""
    score: float
    on: str
    why: str
    sought: str = ""
    """The words to find the passage by, if not `on`."""


class Candidate(NamedTuple):
    """A note that may bear on a cue. It becomes a `Hit` if its signs are strong enough."""

    note: str
    case: str
    """The key in `weights.json` of the weights for its signs."""
    signs: Signs
    on: str
    why: str
    sought: str = ""
    is_certain: bool = False
    """It says so plainly that it is about the cue that it is pushed whatever its signs, and before others."""
