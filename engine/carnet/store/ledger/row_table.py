"""The ledger's record of row documents, their rows and each row's revisions."""

from __future__ import annotations

import json
from collections.abc import Callable, Generator, Mapping
from dataclasses import replace
from typing import Any

from carnet.notes.names import name_key
from carnet.notes.text import storable
from carnet.store.ledger import Table
from carnet.store.row_model import OPEN, Document, Row

_ROW = "id, document, revision, author, session, updated, cells"


def _row(values: Any) -> Row:
    head: list[Any] = [*values[:-1], json.loads(values[-1] or "{}")]
    return Row(*head)


def _json(cells: Mapping[str, Any]) -> str | None:
    return json.dumps(cells, ensure_ascii=False) if cells else None


class RowTable(Table):
    def documents(self) -> list[Document]:
        """Those that have rows."""
        query = (
            "SELECT name, columns, count(*), sum(status != 'complete') "
            "FROM document JOIN row ON row.document = key GROUP BY key ORDER BY key"
        )
        return [Document(name, tuple(c.split("\n")), *counts) for name, c, *counts in self._db.execute(query)]

    def put_document(self, document: Document) -> None:
        values = (name_key(document.name), document.name, "\n".join(document.columns))
        self._db.execute("INSERT OR REPLACE INTO document VALUES (?, ?, ?)", values)

    def count(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM row").fetchone()[0])

    def any_open(self) -> bool:
        return bool(self._db.execute("SELECT 1 FROM row WHERE status != 'complete' LIMIT 1").fetchone())

    def get(self, row_id: int) -> Row | None:
        found = self._db.execute(f"SELECT {_ROW} FROM row WHERE id = ?", (row_id,)).fetchone()
        return _row(found) if found else None

    def of(
        self, document: str, status: str = "", *, after: int = 0, newest_first: bool = False
    ) -> Generator[Row, None, None]:
        """Read as they are asked for: a caller that stops early closes the iterator."""
        test = "status != 'complete'" if status == OPEN else "?3 IN ('', status)"
        query = f"SELECT {_ROW} FROM row WHERE document = ?1 AND id > ?2 AND {test} ORDER BY id"
        values = (name_key(document), after, *([] if status == OPEN else [storable(status)]))
        cursor = self._db.execute(f"{query} DESC" if newest_first else query, values)
        try:
            yield from map(_row, cursor)
        finally:
            cursor.close()

    def statuses(self, document: str) -> list[str]:
        """Those that the document's rows have, the commonest first."""
        query = (
            "SELECT status FROM row WHERE document = ? AND status != '' "
            "GROUP BY status ORDER BY count(*) DESC, status"
        )
        return [status for (status,) in self._db.execute(query, (name_key(document),))]

    def put(self, row: Row) -> Row:
        """Store a revision. With id 0 it is a new row; with no cells, the row is removed."""
        who = (row.revision, row.author, row.session, row.updated, _json(row.cells))
        if row.cells:
            values = (row.id or None, row.document, row.status, *who)
            stored = self._db.execute("INSERT OR REPLACE INTO row VALUES (?, ?, ?, ?, ?, ?, ?, ?)", values)
            row = replace(row, id=stored.lastrowid or row.id)
        else:
            self._db.execute("DELETE FROM row WHERE id = ?", (row.id,))
        self._db.execute(
            "INSERT INTO row_revision VALUES (?, ?, ?, ?, ?, ?, ?)", (row.id, row.document, *who)
        )
        return row

    def revisions(self, row_id: int) -> list[Row]:
        """Oldest first."""
        query = "SELECT * FROM row_revision WHERE row = ? ORDER BY number"
        return list(map(_row, self._db.execute(query, (row_id,))))

    def ever_in(self, document: str) -> list[Any]:
        """The cells of every kept revision."""
        query = "SELECT cells FROM row_revision WHERE document = ? AND cells IS NOT NULL"
        return [json.loads(cells) for (cells,) in self._db.execute(query, (name_key(document),))]

    def touched_in(self, session: str) -> list[int]:
        query = "SELECT DISTINCT row FROM row_revision WHERE session = ? ORDER BY row"
        return [row_id for (row_id,) in self._db.execute(query, (session,))]

    def erase_outdated(self, before: float) -> None:
        """Erase the revisions that had been replaced, and the rows that had been removed, by that time."""
        self._db.execute(
            "DELETE FROM row_revision AS old WHERE (cells IS NULL AND time < ?1) OR EXISTS "
            "(SELECT 1 FROM row_revision WHERE row = old.row AND number > old.number AND time < ?1)",
            (before,),
        )

    def redact(self, redacted: Callable[[str], str]) -> None:
        """Pass every name and value, past ones too, through a function."""

        def clean(value: Any) -> Any:
            if isinstance(value, dict):
                return {redacted(key): clean(each) for key, each in value.items()}
            if isinstance(value, list):
                return list(map(clean, value))
            return value if (text := redacted(str(value))) == str(value) else text

        for rowid, cells in self._db.execute(
            "SELECT rowid, cells FROM row_revision WHERE cells > ''"
        ).fetchall():
            if (cleaned := _json(clean(json.loads(cells)))) != cells:
                self._db.execute("UPDATE row_revision SET cells = ? WHERE rowid = ?", (cleaned, rowid))
        for values in self._db.execute(f"SELECT {_ROW} FROM row").fetchall():
            if (row := replace(_row(values), cells=clean(json.loads(values[-1])))) != _row(values):
                changed = (row.status, _json(row.cells), row.id)
                self._db.execute("UPDATE row SET status = ?, cells = ? WHERE id = ?", changed)
        for key, name, columns in self._db.execute("SELECT * FROM document").fetchall():
            document = Document(redacted(name), tuple(map(redacted, columns.split("\n"))))
            self._db.execute("DELETE FROM document WHERE key = ?", (key,))
            self.put_document(document)
            for table in ("row", "row_revision") if document.name != name else ():
                self._db.execute(
                    f"UPDATE {table} SET document = ? WHERE document = ?", (name_key(document.name), key)
                )
