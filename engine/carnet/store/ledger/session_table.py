"""The ledger's record of sessions."""

from __future__ import annotations

import os
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any

from carnet.store.ledger import Table
from carnet.store.model import Session

_COLUMNS = [each.name for each in fields(Session)]


def _session(row: Any) -> Session:
    values: list[Any] = [Path(os.fsdecode(each)) if isinstance(each, bytes) else each for each in row]
    return Session(*values)


class SessionTable(Table):
    def _select(self, where: str, *values: object) -> list[Session]:
        query = f"SELECT {', '.join(_COLUMNS)} FROM session WHERE {where}"
        return list(map(_session, self._db.execute(query, values)))

    def get(self, session_id: str) -> Session | None:
        return next(iter(self._select("id = ?", session_id)), None)

    def every(self) -> list[Session]:
        return self._select("1 ORDER BY started DESC")

    def live(self) -> list[Session]:
        return self._select("ended IS NULL ORDER BY started DESC")

    def live_elsewhere(self, host: str) -> list[Session]:
        return self._select("ended IS NULL AND host != ? ORDER BY started DESC", host)

    def checkouts(self, since: float) -> list[Path]:
        """Where a session that reads a view is running, or has run since then."""
        query = "SELECT DISTINCT checkout FROM session WHERE has_inbox AND (ended IS NULL OR ended > ?)"
        return [Path(os.fsdecode(path)) for (path,) in self._db.execute(query, (since,))]

    def readers(self, since: float) -> dict[str, Path]:
        """By id, the checkout of each of those sessions."""
        query = "SELECT id, checkout FROM session WHERE has_inbox AND (ended IS NULL OR ended > ?)"
        return {session: Path(os.fsdecode(path)) for session, path in self._db.execute(query, (since,))}

    def put(self, session: Session) -> None:
        values = dict(zip(_COLUMNS, astuple(session), strict=True), folder=session.folder or session.checkout)
        self._db.execute(
            f"INSERT OR REPLACE INTO session ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})",
            [os.fsencode(each) if isinstance(each, Path) else each for each in values.values()],
        )

    def writes(self) -> dict[str, tuple[int, float]]:
        """By session: how many revisions of notes and rows it has made, and when it made the last."""
        query = (
            "SELECT session, count(*), max(time) FROM (SELECT session, time FROM revision "
            "UNION ALL SELECT session, time FROM row_revision) WHERE session != '' GROUP BY session"
        )
        return {session: (count, time) for session, count, time in self._db.execute(query)}
