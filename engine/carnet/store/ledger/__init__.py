"""The ledger: each project's SQLite database, with a module for each of its tables."""

from __future__ import annotations

import sqlite3
from contextlib import closing
from pathlib import Path

from carnet.store import disk


class Table:
    """The queries about one noun. All tables of a ledger share its connection, and so its transaction."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db


def read_only(path: Path) -> closing[sqlite3.Connection]:
    """A connection that cannot migrate, mend or change the ledger. It is closed after its `with`."""
    return closing(
        sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, timeout=disk.LOCK_TIMEOUT)
    )
