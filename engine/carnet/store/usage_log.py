"""What each session was served and searched for in vain, kept apart from the ledger in `usage.sqlite`.

Every read writes here, so it takes no project lock, waits for no disk and wakes no sync loop. It is
dispensable: damaged, it starts again, and no fault of its file ever fails a read.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from carnet.store.faults import is_damage, raise_if_unsupported

_VERSION = 2
_MISSES_KEPT = 1_000
_SCHEMA = """
CREATE TABLE IF NOT EXISTS served (
    session TEXT, note TEXT, revision INTEGER, time REAL, reads INTEGER, told INTEGER,
    PRIMARY KEY (session, note)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS served_note ON served (note);
CREATE TABLE IF NOT EXISTS session (id TEXT PRIMARY KEY, last_read REAL, refusals INTEGER) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS conversation (
    id TEXT PRIMARY KEY, since REAL, last_event INTEGER, has_saved INTEGER, was_invited INTEGER,
    lacks_briefing INTEGER
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS push (
    conversation TEXT, size INTEGER, time REAL, session TEXT, agent TEXT, note TEXT, kind TEXT, cue TEXT
);
CREATE INDEX IF NOT EXISTS push_conversation ON push (conversation, time);
CREATE TABLE IF NOT EXISTS touched (
    conversation TEXT, path TEXT, PRIMARY KEY (conversation, path)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS failure (
    conversation TEXT, command TEXT, times INTEGER, PRIMARY KEY (conversation, command)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS miss (session TEXT, time REAL, query TEXT);
PRAGMA user_version = 2;
"""
_SERVED = (
    "INSERT INTO served VALUES (?, ?, ?, ?, ?, 0) ON CONFLICT (session, note) DO UPDATE "
    "SET revision = excluded.revision, time = excluded.time, reads = reads + excluded.reads, told = 0"
)
_ACTIVE = (
    "INSERT INTO session VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE "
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
        self._db: sqlite3.Connection | None = None
        self._inode = 0

    def close(self) -> None:
        if self._db:
            self._db.close()
            self._db = None

    def serve(self, session: str, notes: Iterable[tuple[str, int]], time: float, *, whole: bool) -> None:
        served = [(_SERVED, (session, note, revision, time, whole)) for note, revision in notes]
        self.run([*served, (_ACTIVE, (session, time, 0))])

    def refuse(self, session: str) -> None:
        self.run([(_ACTIVE, (session, None, 1))])

    def tell(self, session: str, ended: Iterable[str], corrected: Mapping[str, int]) -> None:
        """Record that the session knows which notes no longer hold, and which have these new revisions."""
        update = "UPDATE served SET {} WHERE session = ? AND note = ?"
        self.run(
            [(update.format("told = 1"), (session, note)) for note in ended]
            + [(update.format("revision = ?"), (number, session, note)) for note, number in corrected.items()]
        )

    def served(self, session: str) -> list[Served]:
        """The latest first."""
        query = "SELECT note, revision, time, reads, told FROM served WHERE session = ? ORDER BY time DESC"
        return [Served(*row) for row in self.read(query, session)]

    def reads(self, note: str) -> int:
        return sum(reads for (reads,) in self.read("SELECT reads FROM served WHERE note = ?", note))

    def by_note(self) -> dict[str, tuple[int, int]]:
        """For each note that was ever served: how often it was read whole, and how many sessions got it."""
        rows = self.read("SELECT note, sum(reads), count(*) FROM served GROUP BY note")
        return {note: (reads, sessions) for note, reads, sessions in rows}

    def sessions(self) -> dict[str, tuple[float | None, int]]:
        """By session: when it last read, and how many of its direct writes were refused."""
        return {session: (last, refusals) for session, last, refusals in self.read("SELECT * FROM session")}

    def add_miss(self, session: str, time: float, query: str) -> None:
        """Record a search that found nothing. The query must have passed the secret screen."""
        trim = "DELETE FROM miss WHERE rowid <= (SELECT max(rowid) FROM miss) - ?"
        self.run([("INSERT INTO miss VALUES (?, ?, ?)", (session, time, query)), (trim, (_MISSES_KEPT,))])

    def misses(self, session: str) -> list[tuple[float, str]]:
        """The time and query of each search that found nothing, the latest first."""
        return self.read("SELECT time, query FROM miss WHERE session = ? ORDER BY rowid DESC", session)

    def erase_texts(self, is_doomed: Callable[[str], bool]) -> None:
        """Delete every record whose query, cue or path is picked."""
        for table, column in (("miss", "query"), ("push", "cue"), ("touched", "path")):
            texts = (text for (text,) in self.read(f"SELECT DISTINCT {column} FROM {table}"))
            if doomed := list(filter(is_doomed, texts)):
                self.run([(f"DELETE FROM {table} WHERE {column} = ?", (text,)) for text in doomed])

    def read(self, query: str, *values: object) -> list[Any]:
        if self._path.exists():
            return self.run([(query, values)])
        self.close()  # Or the deleted file would stay on the disk.
        return []

    def run(self, statements: Sequence[tuple[str, Sequence[object]]]) -> list[Any]:
        """Run the statements in one transaction, and return the last one's rows."""
        rows: list[Any] = []
        try:
            with self._opened() as db:
                if db.execute("PRAGMA user_version").fetchone()[0] < _VERSION:
                    db.executescript(_SCHEMA)
                for statement, values in statements:
                    rows = db.execute(statement, values).fetchall()
        except (sqlite3.OperationalError, OSError) as error:
            self.close()
            raise_if_unsupported(error)
            return []
        except sqlite3.DatabaseError as error:
            self.close()
            if not is_damage(error):
                raise
            with suppress(OSError):
                self._path.unlink()
        return rows

    def _opened(self) -> sqlite3.Connection:
        """The connection is kept for as long as no process has deleted or replaced the file."""
        if not self._path.exists():
            self._path.touch(mode=0o600)
        inode = self._path.stat().st_ino
        if self._db is None or inode != self._inode:
            self.close()
            self._inode = inode
            self._db = sqlite3.connect(
                self._path, timeout=2, isolation_level="IMMEDIATE", check_same_thread=False
            )
            self._db.execute("PRAGMA synchronous = OFF")
            self._db.execute("PRAGMA secure_delete = ON")
        return self._db
