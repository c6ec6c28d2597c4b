"""The ledger's record of the team folder: each note as last shared, and each file as last read."""

from __future__ import annotations

from dataclasses import astuple, dataclass
from typing import Any

from carnet.store.ledger import Table
from carnet.store.model import Tray

DELETED = "deleted"


@dataclass(frozen=True)
class Shared:
    """The newest version of a note that this side has written to the folder or read from it."""

    note: str
    file: str
    name: str
    """Its name in the file. Here it may be numbered, beside an older note of that name."""
    version: str
    earlier: tuple[str, ...]
    """Every version that it supersedes, oldest first."""
    digest: str
    """Of the note here under that name, as it was then; `DELETED` for a deletion."""
    revision: int
    """The note's revision here then, which spares working out the digest; 0 if unknown."""
    depth: int
    """How many versions lead up to it."""


@dataclass(frozen=True)
class TeamFile:
    key: str
    """A hash of its name, which may hold a secret."""
    signature: str
    file: str
    fault: str
    tray: Tray
    time: float


def _shared(row: Any) -> Shared:
    values: list[Any] = [*row[:4], tuple(row[4].split()), *row[5:]]
    return Shared(*values)


class TeamTable(Table):
    def get(self, note_id: str) -> Shared | None:
        row = self._db.execute("SELECT * FROM shared WHERE note = ?", (note_id,)).fetchone()
        return _shared(row) if row else None

    def every(self) -> dict[str, Shared]:
        return {row[0]: _shared(row) for row in self._db.execute("SELECT * FROM shared")}

    def put(self, shared: Shared) -> None:
        values = [" ".join(each) if isinstance(each, tuple) else each for each in astuple(shared)]
        self._db.execute("INSERT OR REPLACE INTO shared VALUES (?, ?, ?, ?, ?, ?, ?, ?)", values)

    def has_renamed(self) -> bool:
        """Whether any live note has another name here than in the folder."""
        query = (
            "SELECT 1 FROM shared JOIN note ON id = note WHERE trashed IS NULL AND note.name != shared.name"
        )
        return bool(self._db.execute(query).fetchone())

    def signatures(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT key, signature FROM team_file"))

    def has_files(self) -> bool:
        return bool(self._db.execute("SELECT 1 FROM team_file LIMIT 1").fetchone())

    def faults(self) -> list[TeamFile]:
        return [TeamFile(*row) for row in self._db.execute("SELECT * FROM team_file WHERE fault != ''")]

    def put_file(self, file: TeamFile) -> None:
        self._db.execute("INSERT OR REPLACE INTO team_file VALUES (?, ?, ?, ?, ?, ?)", astuple(file))

    def forget_file(self, key: str) -> None:
        self._db.execute("DELETE FROM team_file WHERE key = ?", (key,))
