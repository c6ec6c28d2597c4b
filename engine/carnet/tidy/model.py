"""What a suggestion is made of, and the answers that each kind takes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from carnet.notebook.dismissals import suggestion_id
from carnet.notes.model import Note, Revision

Kind = Literal["secret", "conflict", "overwritten", "stale", "gone", "duplicate", "link", "unused", "expired"]
KINDS: tuple[Kind, ...] = (
    "secret",
    "conflict",
    "overwritten",
    "stale",
    "gone",
    "duplicate",
    "link",
    "unused",
)
"""Those in the queue, the most harmful first. Only a retention rule suggests `expired`."""

Answer = Literal[
    "dismiss",
    "keep",
    "merge",
    "edit",
    "put back",
    "confirm",
    "new path",
    "trash",
    "point",
    "write",
    "unlink",
    "cut",
]
"""`dismiss` also stands for "both are right", "accept", "they differ", "not a secret" and "keep"."""


@dataclass(frozen=True)
class Suggestion:
    id: str
    kind: Kind
    notes: tuple[Note, ...]
    """Several for a conflict or a duplicate, the oldest first. Live notes are `CheckedNote`s."""
    reason: str
    answers: tuple[Answer, ...]
    """Those that can be given to this one."""
    passages: tuple[str, ...] = ()
    """For each note, the part of its text that the suggestion is about, if there is one."""
    before: Revision | None = None
    """For `overwritten`, the revision that was replaced or removed."""
    target: str = ""
    """For `link`, the name that leads nowhere."""
    likeliest: Note | None = None
    """For `link`, the note that was most likely meant."""

    @property
    def note(self) -> Note:
        return self.notes[0]


def suggest(kind: Kind, notes: Sequence[Note], reason: str, *answers: Answer, detail: str = "") -> Suggestion:
    """`detail` is what the suggestion is about besides its notes. With another detail it is a new one."""
    return Suggestion(suggestion_id(kind, notes, detail), kind, tuple(notes), reason, answers)
