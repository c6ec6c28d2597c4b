"""Row documents and their rows, as the ledger records them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

COMPLETE = "complete"
"""The status of a row that is done."""
OPEN = "open"
"""As a filter on rows, every status but `complete`."""
ALL = "all"
"""As a filter on rows, every status."""


@dataclass(frozen=True)
class Document:
    name: str
    columns: tuple[str, ...] = ()
    rows: int = 0
    open: int = 0


@dataclass(frozen=True)
class Row:
    id: int
    document: str
    """The key of its document's name."""
    revision: int
    author: str
    session: str
    updated: float
    cells: Mapping[str, Any]
    """Empty in the revision that removed it."""

    @property
    def status(self) -> str:
        found = (value for column, value in self.cells.items() if column.casefold() == "status")
        return str(next(found, "")).strip().casefold()
