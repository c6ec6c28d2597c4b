"""The ledger's record of sessions."""

from __future__ import annotations

import os
import sqlite3
from dataclasses import dataclass, field
from pathlib import Path

from carnet.notes.model import Actor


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
    """Where it was started."""

    @property
    def actor(self) -> Actor:
        return Actor(self.agent, self.checkout, self.id, is_agent=True, folder=self.folder)


class SessionTable:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def _select(self, where: str, *values: object) -> list[Session]:
        query = f"SELECT id, agent, checkout, started, ended, host, pid, folder FROM session WHERE {where}"
        return [
            Session(
                id_, agent, Path(os.fsdecode(checkout)), started, ended, host, pid, Path(os.fsdecode(folder))
            )
            for id_, agent, checkout, started, ended, host, pid, folder in self._db.execute(query, values)
        ]

    def get(self, session_id: str) -> Session | None:
        return next(iter(self._select("id = ?", session_id)), None)

    def every(self) -> list[Session]:
        return self._select("1 ORDER BY started DESC")

    def live(self) -> list[Session]:
        return self._select("ended IS NULL ORDER BY started DESC")

    def checkouts(self, since: float) -> list[Path]:
        """Where a session is running, or has run since then."""
        query = "SELECT DISTINCT checkout FROM session WHERE ended IS NULL OR ended > ?"
        return [Path(os.fsdecode(path)) for (path,) in self._db.execute(query, (since,))]

    def put(self, session: Session) -> None:
        where = (session.id, session.agent, os.fsencode(session.checkout))
        values = (*where, session.started, session.ended, session.host, session.pid)
        folder = os.fsencode(session.folder or session.checkout)
        self._db.execute("INSERT OR REPLACE INTO session VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (*values, folder))
