"""What each session was served. It is kept apart from the ledger, and holds only ids and numbers.

Every read writes here, so it takes no project lock, waits for no disk and wakes no sync loop. It is
dispensable: damaged, it starts again, and no fault of its own ever fails a read.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from carnet.store.faults import is_damage

_SCHEMA = """
CREATE TABLE IF NOT EXISTS served (
    session TEXT, note TEXT, revision INTEGER, time REAL, reads INTEGER, told INTEGER,
    PRIMARY KEY (session, note)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS served_note ON served (note);
CREATE TABLE IF NOT EXISTS session (id TEXT PRIMARY KEY, last_read REAL, refusals INTEGER) WITHOUT ROWID;
PRAGMA user_version = 1;
"""
_SERVED = (
    "INSERT INTO served VALUES (?, ?, ?, ?, ?, 0) ON CONFLICT DO UPDATE "
    "SET revision = excluded.revision, time = excluded.time, reads = reads + excluded.reads, told = 0"
)
_ACTIVE = (
    "INSERT INTO session VALUES (?, ?, ?) ON CONFLICT DO UPDATE "
    "SET last_read = coalesce(excluded.last_read, last_read), refusals = refusals + excluded.refusals"
)


class Served(NamedTuple):
    note: str
    revision: int
    time: float
    reads: int
    """How often it was given whole, and not just named."""
    told: bool
    """Whether the session has been told that this revision no longer holds."""


class Usage:
    def __init__(self, path: Path) -> None:
        self._path = path

    def serve(self, session: str, notes: Iterable[tuple[str, int]], time: float, *, whole: bool) -> None:
        served = [(_SERVED, (session, note, revision, time, whole)) for note, revision in notes]
        self._run([*served, (_ACTIVE, (session, time, 0))])

    def refuse(self, session: str) -> None:
        self._run([(_ACTIVE, (session, None, 1))])

    def tell(self, session: str, notes: Iterable[str]) -> None:
        self._run(
            [("UPDATE served SET told = 1 WHERE session = ? AND note = ?", (session, n)) for n in notes]
        )

    def served(self, session: str) -> list[Served]:
        """The latest first."""
        query = "SELECT note, revision, time, reads, told FROM served WHERE session = ? ORDER BY time DESC"
        return [Served(*row) for row in self._read(query, session)]

    def reads(self, note: str) -> int:
        return sum(reads for (reads,) in self._read("SELECT reads FROM served WHERE note = ?", note))

    def sessions(self) -> dict[str, tuple[float | None, int]]:
        """By session: when it last read, and how many of its direct writes were refused."""
        return {session: (last, refusals) for session, last, refusals in self._read("SELECT * FROM session")}

    def _read(self, query: str, *values: object) -> list[Any]:
        return self._run([(query, values)]) if self._path.exists() else []

    def _run(self, statements: Sequence[tuple[str, Sequence[object]]]) -> list[Any]:
        rows: list[Any] = []
        try:
            if not self._path.exists():
                self._path.touch(mode=0o600)
            with closing(sqlite3.connect(self._path, timeout=2, isolation_level="IMMEDIATE")) as db, db:
                db.execute("PRAGMA synchronous = OFF")
                if not db.execute("PRAGMA user_version").fetchone()[0]:
                    db.executescript(_SCHEMA)
                for statement, values in statements:
                    rows = db.execute(statement, values).fetchall()
        except (sqlite3.OperationalError, OSError):
            return []
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            with suppress(OSError):
                self._path.unlink()
        return rows
