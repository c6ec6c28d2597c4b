"""A person's own SQL, on a connection that can only read."""

from __future__ import annotations

import sqlite3
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from carnet.errors import Invalid
from carnet.store import disk
from carnet.store.ledger import read_only

VIEWS = ("notes", "revisions", "rows", "sessions", "chats")
"""These and their columns are a promise; the tables beneath them are not."""

_ALLOWED = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
_MOST_ROWS = 1_000_000
_SECONDS = disk.LOCK_TIMEOUT / 3
"""A reader keeps writers waiting, so it must give up well before they do."""


@dataclass(frozen=True)
class Answer:
    columns: list[str]
    rows: list[Any]


def ask(ledger: Path, query: str) -> Answer:
    def authorise(action: int, subject: str | None, *_: object) -> int:
        # Older SQLites ask to update their own schema table on the first use of json_each.
        is_reading = action in _ALLOWED or subject in ("sqlite_master", "table_info")
        return sqlite3.SQLITE_OK if is_reading else sqlite3.SQLITE_DENY

    deadline = time.monotonic() + _SECONDS
    with read_only(ledger) as db:
        db.text_factory = lambda data: data.decode(errors="replace")
        db.set_authorizer(authorise)
        db.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
        try:
            cursor = db.execute(query)
            rows = cursor.fetchmany(_MOST_ROWS + 1)
        except (sqlite3.Error, ValueError) as error:
            raise Invalid(_explained(str(error))) from None
    if len(rows) > _MOST_ROWS:
        raise Invalid(f"The query gives over {_MOST_ROWS:,} rows. Give it a LIMIT.")
    return Answer([column[0] for column in cursor.description or ()], rows)


def _explained(error: str) -> str:
    if any(words in error for words in ("authoriz", "readonly", "is a view")):
        return "The query may only read. Change notes through their files or the API."
    if error == "interrupted":
        return f"The query was stopped after {_SECONDS:g} s, since agents cannot write while it runs."
    return f"The query failed: {error}. The views are: {', '.join(VIEWS)}."
