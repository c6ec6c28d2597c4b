"""The cues on which a person has said that a note is not to be pushed."""

from __future__ import annotations

from carnet.store.ledger import Table


class MuteTable(Table):
    def every(self) -> set[tuple[str, str, str]]:
        """Each as the note's id, the kind of moment, and the cue."""
        return set(self._db.execute("SELECT note, kind, cue FROM mute"))

    def put(self, note: str, kind: str, cue: str) -> None:
        self._db.execute("INSERT OR IGNORE INTO mute VALUES (?, ?, ?)", (note, kind, cue))

    def remove(self, note: str, kind: str, cue: str) -> None:
        self._db.execute("DELETE FROM mute WHERE note = ? AND kind = ? AND cue = ?", (note, kind, cue))
