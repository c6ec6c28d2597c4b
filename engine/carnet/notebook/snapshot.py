"""The notes that a notebook shows at one moment: its own, and the global ones."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from carnet.notes.model import Note

if TYPE_CHECKING:
    from carnet.notes.graph import Graph


class Snapshot:
    """A book makes a new one whenever a note changes. Do not alter its lists."""

    def __init__(
        self, generation: str, own: list[Note], global_notes: list[Note], trashed_paths: list[str]
    ) -> None:
        self.generation = generation
        self.own = own
        self.trashed_paths = trashed_paths
        self.visible = own
        """Newest first, with the global notes whose names are not taken here."""
        if global_notes:
            taken = {note.file for note in own}
            both = [*own, *(note for note in global_notes if note.file not in taken)]
            self.visible = sorted(both, key=lambda note: -note.updated)

    @cached_property
    def graph(self) -> Graph:
        from carnet.notes.graph import Graph

        return Graph(self.visible, self.trashed_paths)
