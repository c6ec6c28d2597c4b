"""How much of a ledger is history and trash."""

from __future__ import annotations

import sqlite3
from dataclasses import dataclass
from pathlib import Path

from carnet.store.faults import raise_if_unsupported
from carnet.store.ledger import read_only

_STRINGS = ("TEXT", "BLOB")


@dataclass(frozen=True)
class LedgerSizes:
    live_notes: int
    old_revisions: int
    """Those of live notes, but for the current one of each."""
    old_bytes: int
    trashed_notes: int
    trashed_bytes: int
    """With all of their revisions."""


def read(path: Path) -> LedgerSizes | None:
    """None if it cannot be read. It is opened read-only: measuring must not migrate or mend a ledger."""
    try:
        with read_only(path) as db:
            db.execute("BEGIN")
            return _sizes(db)
    except sqlite3.DatabaseError as error:
        raise_if_unsupported(error)
        return None


def _sizes(db: sqlite3.Connection) -> LedgerSizes:
    revisions = (
        f"SELECT count(*), {_bytes(db, 'revision')} FROM note JOIN revision ON revision.note = note.id"
    )
    old = db.execute(
        f"{revisions} WHERE note.trashed IS NULL AND revision.number != note.revision"
    ).fetchone()
    _, past = db.execute(f"{revisions} WHERE note.trashed IS NOT NULL").fetchone()
    trash = db.execute(
        f"SELECT count(*), {_bytes(db, 'note')} FROM note WHERE trashed IS NOT NULL"
    ).fetchone()
    (live,) = db.execute("SELECT count(*) FROM note WHERE trashed IS NULL").fetchone()
    return LedgerSizes(live, old[0], old[1], trash[0], trash[1] + past)


def _bytes(db: sqlite3.Connection, table: str) -> str:
    """SQL for the bytes of text in a table's rows, whatever columns this version of the format gives it."""
    columns = [name for _, name, kind, *_ in db.execute(f"PRAGMA table_info({table})") if kind in _STRINGS]
    lengths = (f'coalesce(length(CAST({table}."{name}" AS BLOB)), 0)' for name in columns)
    return f"coalesce(sum({' + '.join(lengths) or 0}), 0)"
