"""The result of a write, and how it is told to the author."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from carnet.notes.model import Note


class CloseNote(NamedTuple):
    name: str
    line: str | None
    """Its sentence that is most like the new note. None if it is stale and the author is an agent."""


@dataclass(frozen=True)
class Written:
    note: Note
    outcome: Literal["added", "replaced", "renewed", "unchanged"]
    replaced: str | None = None
    """The author whose text it replaced."""
    remarks: tuple[str, ...] = ()
    """What its author should know of its anchors."""
    duplicates: tuple[str, ...] = ()
    """The names of notes that say nearly the same."""
    closest: tuple[CloseNote, ...] = ()
    """Those and other close notes, for the author to tell whether the new note corrects one."""

    def __str__(self) -> str:
        name, revision = self.note.name, self.note.revision
        whose = f", replacing {self.replaced}'s text" if self.replaced else ""
        said = {
            "unchanged": f'"{name}" already says this (revision {revision})',
            "renewed": f'"{name}" now rests on the code as it is (revision {revision})',
        }.get(self.outcome, f'saved as "{name}", revision {revision}{whose}')
        remarks = list(self.remarks)
        if quoted := [f'"{name}" says "{line}"' for name, line in self.closest if line]:
            remarks.append(f"Closest: {'; '.join(quoted)}")
        if self.duplicates:
            names = " and ".join(f'"{each}"' for each in self.duplicates)
            remarks.append(f"Possible near-duplicate of {names}: reuse a name to correct that note")
        elif quoted:
            remarks.append("Reuse a name to correct that note")
        return ". ".join([said, *remarks])
