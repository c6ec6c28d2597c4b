"""Row documents in an export: the file that holds them, and taking it in again."""

from __future__ import annotations

import json
from collections import Counter
from pathlib import Path

from carnet.errors import Invalid, Refused, SecretFound
from carnet.gate import limits
from carnet.notebook import rows
from carnet.notebook.book import Book
from carnet.sources.importers.folder import ROWS_FILE, Candidate, Verdict
from carnet.store import disk

FILE = ROWS_FILE
_LARGEST = 2 * limits.ROWS * limits.ROW


def file_bytes(book: Book) -> bytes | None:
    documents = [
        {
            "name": each.name,
            "columns": each.columns,
            "rows": [row.cells for row in book.ledger.rows.of(each.name)],
        }
        for each in book.ledger.rows.documents()
    ]
    return json.dumps({"documents": documents}, ensure_ascii=False, indent=1).encode() if documents else None


def take(book: Book, folder: Path, *, dry_run: bool) -> list[Candidate]:
    """Add the rows that this notebook has never had. Each document goes in whole or not at all."""
    path = folder / FILE
    if path.is_symlink() or not path.is_file():
        return []
    try:
        documents = [
            (str(each["name"]), list(map(str, each["columns"])), list(map(dict, each["rows"])))
            for each in json.loads(disk.read_regular(path, _LARGEST))["documents"]
        ]
    except (ValueError, KeyError, TypeError, RecursionError):
        return [Candidate(folder, FILE, "refused", "not row documents as Carnet exports them")]
    results = []
    for name, columns, given in documents:
        had = Counter(json.dumps(cells, sort_keys=True) for cells in book.ledger.rows.ever_in(name))
        new = []
        for cells in given:
            key = json.dumps(cells, sort_keys=True)
            had[key] -= 1
            if had[key] < 0:
                new.append(cells)
        verdict: Verdict = "imported" if new else "unchanged"
        reason = ""
        try:
            if new and not dry_run:
                rows.append(book, name, columns, new)
        except (Refused, Invalid) as error:
            verdict, reason = "held_back" if isinstance(error, SecretFound) else "refused", str(error)
        results.append(Candidate(folder, FILE, verdict, reason))
    return results
