"""The ledger's record of what came in: tray items, claimed inbox files and imported files."""

from __future__ import annotations

import sqlite3
from dataclasses import astuple, dataclass
from typing import Literal

Tray = Literal["pending", "refused", "quarantine"]
TRAYS: tuple[Tray, ...] = ("pending", "refused", "quarantine")


@dataclass(frozen=True)
class TrayItem:
    id: str
    tray: Tray
    reason: str
    agent: str
    session: str
    time: float
    file: str = ""
    """The name that it arrived under. Empty unless the name has passed the secret screen."""
    held: str = ""
    """For a note that waits for review, JSON of its evidence as it was on arrival."""


@dataclass(frozen=True)
class Imported:
    """What a source file held when it was last taken, and the revision that it became."""

    digest: str
    note: str
    revision: int


class TrayTable:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def every(self) -> list[TrayItem]:
        return [TrayItem(*row) for row in self._db.execute("SELECT * FROM tray_item ORDER BY time DESC, id")]

    def ids(self, tray: Tray) -> set[str]:
        return {id_ for (id_,) in self._db.execute("SELECT id FROM tray_item WHERE tray = ?", (tray,))}

    def put(self, item: TrayItem) -> None:
        self._db.execute("INSERT OR REPLACE INTO tray_item VALUES (?, ?, ?, ?, ?, ?, ?, ?)", astuple(item))

    def remove(self, item_id: str) -> None:
        self._db.execute("DELETE FROM tray_item WHERE id = ?", (item_id,))


class ClaimTable:
    """Files whose note is in the notebook, but which may not have been removed yet."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def receipt(self, claim: str) -> str | None:
        row = self._db.execute("SELECT receipt FROM claim WHERE id = ?", (claim,)).fetchone()
        return row[0] if row else None

    def put(self, claim: str, receipt: str) -> None:
        self._db.execute("INSERT OR REPLACE INTO claim VALUES (?, ?)", (claim, receipt))

    def clear(self) -> None:
        self._db.execute("DELETE FROM claim")


class ImportTable:
    """Keyed by a hash of the source's path, so that no file name is kept."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def get(self, source: str) -> Imported | None:
        query = "SELECT digest, note, revision FROM import WHERE source = ?"
        row = self._db.execute(query, (source,)).fetchone()
        return Imported(*row) if row else None

    def gave(self, note_id: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM import WHERE note = ?", (note_id,)).fetchone())

    def put(self, source: str, imported: Imported) -> None:
        self._db.execute("INSERT OR REPLACE INTO import VALUES (?, ?, ?, ?)", (source, *astuple(imported)))
