"""The project's SQLite database: opening it, its transactions, and the tables by noun."""

from __future__ import annotations

import sqlite3
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from carnet.errors import NewerFormat
from carnet.store import disk
from carnet.store.faults import is_damage, require_sqlite
from carnet.store.home import GLOBAL
from carnet.store.ledger import migrations
from carnet.store.ledger.dismissal_table import DismissalTable
from carnet.store.ledger.event_table import EventTable
from carnet.store.ledger.intake_tables import ClaimTable, ImportTable, TrayTable
from carnet.store.ledger.mute_table import MuteTable
from carnet.store.ledger.note_table import NoteTable
from carnet.store.ledger.passage_table import PassageTable
from carnet.store.ledger.session_table import SessionTable

if TYPE_CHECKING:
    from carnet.store.ledger.chat_table import ChatTable
    from carnet.store.ledger.row_table import RowTable
    from carnet.store.ledger.team_table import TeamTable

# As in `disk.sync`. SQLite ignores it on other systems than macOS.
_FULL_SYNC = "PRAGMA fullfsync = ON"
# Columns of free text outside the notes themselves, which a secret could have reached before it was stored.
_FREE_TEXT = {
    "event": ("name", "detail", "branch"),
    "session": ("branch",),
    "tray_item": ("file", "reason", "held"),
    "claim": ("receipt",),
    "shared": ("file", "name"),
    "team_file": ("file",),
}


class Ledger:
    """Uses SQLite's rollback journal: WAL is unsafe on NFS, and would keep erased text."""

    def __init__(self, path: Path) -> None:
        require_sqlite()
        self.path = path
        if not path.exists():
            path.touch(mode=0o600)
        self._inode = path.stat().st_ino
        self._db = sqlite3.connect(
            path, timeout=disk.LOCK_TIMEOUT, isolation_level=None, check_same_thread=False
        )
        try:
            self.version = migrations.version(self._db)
            if self.version > len(migrations.STEPS):
                raise NewerFormat(path, self.version, len(migrations.STEPS))
            self._db.execute("PRAGMA secure_delete = ON")
            self._db.execute("PRAGMA temp_store = MEMORY")
            self._db.execute("PRAGMA synchronous = EXTRA")
            self._db.execute(_FULL_SYNC)
            # A spill would shut readers out for the rest of a long change.
            self._db.execute("PRAGMA cache_spill = OFF")
        except BaseException:
            self._db.close()
            raise
        self.notes = NoteTable(self._db, is_global=path.parent.name == GLOBAL)
        self.passages = PassageTable(self._db)
        self.sessions = SessionTable(self._db)
        self.trays = TrayTable(self._db)
        self.claims = ClaimTable(self._db)
        self.imports = ImportTable(self._db)
        self.events = EventTable(self._db)
        self.mutes = MuteTable(self._db)
        self.dismissals = DismissalTable(self._db)

    # Imported on use, like everything that a status line can do without.
    @cached_property
    def rows(self) -> RowTable:
        from carnet.store.ledger.row_table import RowTable

        return RowTable(self._db)

    @cached_property
    def chats(self) -> ChatTable:
        from carnet.store.ledger.chat_table import ChatTable

        return ChatTable(self._db)

    @cached_property
    def team(self) -> TeamTable:
        from carnet.store.ledger.team_table import TeamTable

        return TeamTable(self._db)

    def close(self) -> None:
        self.notes.forget()
        self._db.close()

    @property
    def outdated(self) -> bool:
        return self.version < len(migrations.STEPS)

    def migrate(self) -> None:
        migrations.migrate(self._db)
        self.version = migrations.version(self._db)

    def running_at_upgrade(self) -> list[str]:
        """The ids of the sessions that had a process when the ledger was last upgraded."""
        return self.fact(migrations.RUNNING_AT_UPGRADE).split()

    def replaced(self) -> bool:
        """Whether the file is no longer the database that this connection opened."""
        try:
            return self.path.stat().st_ino != self._inode or migrations.version(self._db) != self.version
        except FileNotFoundError:
            return True
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            return True

    @property
    def in_transaction(self) -> bool:
        return self._db.in_transaction

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. It nests."""
        outermost = not self._db.in_transaction
        self._db.execute("BEGIN IMMEDIATE" if outermost else "SAVEPOINT step")
        try:
            yield
            self._db.execute("COMMIT" if outermost else "RELEASE step")
        except BaseException:
            if self._db.in_transaction:  # SQLite rolls back by itself on a full disk.
                for statement in ("ROLLBACK",) if outermost else ("ROLLBACK TO step", "RELEASE step"):
                    self._db.execute(statement)
            raise

    def fact(self, key: str) -> str:
        row = self._db.execute("SELECT value FROM facts WHERE key = ?", (key,)).fetchone()
        return row[0] if row else ""

    def set_fact(self, key: str, value: str) -> None:
        self._db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (key, value))

    def generation(self) -> str:
        """Changes with every change to a note. Random, so that a restored backup never repeats one."""
        return self.fact("generation")

    def advance(self) -> None:
        self.set_fact("generation", disk.token(8))

    def rows_generation(self) -> str:
        return self.fact("rows generation")

    def advance_rows(self) -> None:
        self.set_fact("rows generation", disk.token(8))

    def empty(self) -> None:
        """Forget everything but the running sessions, whose agents keep the paths they have."""
        query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT IN (?, ?)"
        for (table,) in self._db.execute(query, ("session", "sqlite_sequence")).fetchall():
            self._db.execute(f"DELETE FROM {table}")
        self._db.execute("DELETE FROM session WHERE ended IS NOT NULL")
        self.advance()

    def redact(self, redacted: Callable[[str], str]) -> None:
        """Pass all free text outside the notes through a function."""
        self.rows.redact(redacted)
        for note, kind, cue in self.mutes.every():
            if redacted(cue) != cue:
                self.mutes.remove(note, kind, cue)
        self.advance_rows()
        self.chats.withhold(lambda text: redacted(text) != text)
        for table, columns in _FREE_TEXT.items():
            for column in columns:
                for (text,) in self._db.execute(f"SELECT DISTINCT {column} FROM {table}").fetchall():
                    if (clean := redacted(text)) != text:
                        self._db.execute(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", (clean, text))

    def compact(self) -> None:
        self._db.execute("VACUUM")

    def sound(self) -> bool:
        """Reads all of it, since SQLite's own check does not look inside a text."""
        try:
            if self._db.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
                return False
            for (table,) in self._db.execute(
                "SELECT name FROM sqlite_master WHERE type = 'table'"
            ).fetchall():
                deque(self._db.execute(f'SELECT * FROM "{table}"'), maxlen=0)
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            return False
        return True

    def require_sound(self) -> None:
        if not self.sound():
            error = sqlite3.DatabaseError("database disk image is malformed")
            error.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
            raise error

    def copy_to(self, path: Path) -> None:
        copy = sqlite3.connect(path)
        try:
            copy.execute(_FULL_SYNC)
            self._db.backup(copy)
        finally:
            copy.close()
