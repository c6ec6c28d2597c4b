"""The anchored code as it was, kept so that a stale note can show what changed."""

from __future__ import annotations

from collections.abc import Callable

from carnet.store.ledger import Table


class PassageTable(Table):
    def get(self, mark: str) -> str | None:
        row = self._db.execute("SELECT text FROM passage WHERE mark = ?", (mark,)).fetchone()
        return row[0] if row else None

    def put(self, mark: str, text: str) -> None:
        self._db.execute("INSERT OR REPLACE INTO passage VALUES (?, ?)", (mark, text))

    def erase(self, doomed: Callable[[str], bool]) -> None:
        marks = [(mark,) for mark, text in self._db.execute("SELECT mark, text FROM passage") if doomed(text)]
        self._db.executemany("DELETE FROM passage WHERE mark = ?", marks)

    def erase_unused(self) -> None:
        self._db.execute(
            "DELETE FROM passage WHERE mark NOT IN "
            "(SELECT json_extract(value, '$[1]') FROM revision, json_each(revision.evidence, '$.anchors'))"
        )
