"""The suggestions that a person has dismissed, by id."""

from __future__ import annotations

from carnet.store.ledger import Table


class DismissalTable(Table):
    def every(self) -> frozenset[str]:
        return frozenset(each for (each,) in self._db.execute("SELECT id FROM dismissal"))

    def put(self, suggestion: str) -> None:
        self._db.execute("INSERT OR IGNORE INTO dismissal VALUES (?)", (suggestion,))

    def remove(self, suggestion: str) -> None:
        self._db.execute("DELETE FROM dismissal WHERE id = ?", (suggestion,))
