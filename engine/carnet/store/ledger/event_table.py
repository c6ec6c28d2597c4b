"""The activity feed."""

from __future__ import annotations

import sqlite3
from dataclasses import astuple

from carnet.store.model import Event

KEPT = 5_000


class EventTable:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def add(self, event: Event) -> None:
        *values, _, branch = astuple(event)
        cursor = self._db.execute(
            "INSERT INTO event VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", (*values, branch)
        )
        self._db.execute("DELETE FROM event WHERE id <= ?", ((cursor.lastrowid or 0) - KEPT,))

    def latest(self, limit: int = KEPT, *, after: int = 0) -> list[Event]:
        """The newest events, oldest first."""
        query = (
            "SELECT time, kind, agent, session, note, name, detail, id, branch FROM event "
            "WHERE id > ? ORDER BY id DESC LIMIT ?"
        )
        return [Event(*row) for row in self._db.execute(query, (after, limit))][::-1]

    def refusals(self) -> dict[str, int]:
        """By session, how many of its files went to Refused or Quarantine."""
        query = "SELECT session, count(*) FROM event WHERE kind IN ('refused', 'quarantine') GROUP BY session"
        return dict(self._db.execute(query))

    def last_id(self) -> int:
        return int(self._db.execute("SELECT coalesce(max(id), 0) FROM event").fetchone()[0])
