"""The ledger's record of what came in: tray items, claimed inbox files and imported files."""

from __future__ import annotations

from dataclasses import astuple, dataclass

from carnet.store.ledger import Table
from carnet.store.model import Tray, TrayItem


@dataclass(frozen=True)
class Imported:
    """What a source file held when it was last taken, and the revision that it became."""

    digest: str
    note: str
    revision: int


class TrayTable(Table):
    def every(self) -> list[TrayItem]:
        return [TrayItem(*row) for row in self._db.execute("SELECT * FROM tray_item ORDER BY time DESC, id")]

    def ids(self, tray: Tray) -> set[str]:
        return {id_ for (id_,) in self._db.execute("SELECT id FROM tray_item WHERE tray = ?", (tray,))}

    def put(self, item: TrayItem) -> None:
        self._db.execute("INSERT OR REPLACE INTO tray_item VALUES (?, ?, ?, ?, ?, ?, ?, ?)", astuple(item))

    def remove(self, item_id: str) -> None:
        self._db.execute("DELETE FROM tray_item WHERE id = ?", (item_id,))


class ClaimTable(Table):
    """Files whose note is in the notebook, but which may not have been removed yet."""

    def receipt(self, claim: str) -> str | None:
        row = self._db.execute("SELECT receipt FROM claim WHERE id = ?", (claim,)).fetchone()
        return row[0] if row else None

    def put(self, claim: str, receipt: str) -> None:
        self._db.execute("INSERT OR REPLACE INTO claim VALUES (?, ?)", (claim, receipt))

    def clear(self) -> None:
        self._db.execute("DELETE FROM claim")


class ImportTable(Table):
    """Keyed by a hash of the source's path, so that no file name is kept."""

    def get(self, source: str) -> Imported | None:
        query = "SELECT digest, note, revision FROM import WHERE source = ?"
        row = self._db.execute(query, (source,)).fetchone()
        return Imported(*row) if row else None

    def starting_with(self, start: str) -> dict[str, Imported]:
        query = "SELECT source, digest, note, revision FROM import WHERE source >= ? AND source < ?"
        return {row[0]: Imported(*row[1:]) for row in self._db.execute(query, (start, f"{start}~"))}

    def gave(self, note_id: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM import WHERE note = ?", (note_id,)).fetchone())

    def put(self, source: str, imported: Imported) -> None:
        self._db.execute("INSERT OR REPLACE INTO import VALUES (?, ?, ?, ?)", (source, *astuple(imported)))
