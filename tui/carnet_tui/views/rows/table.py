"""One row document as a table: reading it, and its lines."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from textual.content import Content

from carnet.notebook import rows
from carnet.notebook.book import Book
from carnet.store.row_model import COMPLETE, OPEN, Document, Row
from carnet_tui import formats
from carnet_tui.sanitize import fitted, shown
from carnet_tui.theme import SIGNS

_WIDEST, _NARROWEST, _SAMPLE = 60, 14, 500
_DONE, _OPEN = Content.styled(SIGNS.fresh, "$success"), Content.styled(SIGNS.stale, "$muted")
LEGEND = ((_OPEN, "Open: agents get it in their briefing"), (_DONE, "Complete"))


@dataclass(frozen=True)
class Table:
    document: Document
    rows: Sequence[Row] = ()
    needs: tuple[int, ...] = ()
    """The width that each column would like."""

    @property
    def id_width(self) -> int:
        return max(2, len(str(self.rows[-1].id))) if self.rows else 2


def read_table(book: Book, document: Document, *, only_open: bool) -> Table:
    found = list(rows.with_status(book, document, OPEN if only_open else ""))
    sample = found[:: len(found) // _SAMPLE + 1]
    needs = (
        max(cell.cell_length for cell in (shown(column), *(_cell(row, column, _WIDEST) for row in sample)))
        for column in document.columns
    )
    return Table(document, found, tuple(min(need, _WIDEST) for need in needs))


@lru_cache(8)
def widths(needs: tuple[int, ...], room: int) -> list[int]:
    """The widths of as many of the first columns as fit in `room`, with two cells between them."""
    sizes: list[int] = []
    for need in needs:
        if sizes and sum(sizes) + 2 * len(sizes) + min(need, _NARROWEST) > room:
            break
        sizes.append(min(need, 2 * _NARROWEST if not sizes else _NARROWEST, max(1, room)))
    for _ in range(room - sum(sizes) - 2 * (len(sizes) - 1)):
        if too_narrow := [at for at, size in enumerate(sizes) if size < needs[at]]:
            sizes[min(too_narrow, key=sizes.__getitem__)] += 1
    return sizes


def heading(table: Table, width: int) -> Content:
    columns = zip(table.document.columns, _widths(table, width), strict=False)
    cells = [Content("id".rjust(table.id_width + 2)), *(fitted(shown(name), size) for name, size in columns)]
    return Content("  ").join(cells).stylize("bold $muted")


def row_line(table: Table, row: Row, width: int) -> Content:
    done = row.status == COMPLETE
    cells = [(_DONE if done else _OPEN) + Content.styled(f" {row.id:>{table.id_width}}", "$muted")]
    for column, size in zip(table.document.columns, _widths(table, width), strict=False):
        style = "$muted" if done else "$accent" if column.casefold() == "status" else ""
        cells.append(fitted(_cell(row, column, size).stylize(style), size))
    return Content("  ").join(cells)


def hidden_columns(table: Table, width: int) -> int:
    return len(table.needs) - len(_widths(table, width))


def in_full(table: Table, row: Row) -> Content:
    columns = [column for column in table.document.columns if column in row.cells]
    size = min(_NARROWEST, max((shown(column).cell_length for column in columns), default=0))
    lines = []
    for column in columns:
        name = shown(column, "bold $primary")
        name = name + " " * (size - name.cell_length) + "  "
        lines.append(name + shown(formats.cell(row.cells[column]), lines=True))
    return Content("\n").join(lines)


def byline(row: Row, now: float) -> str:
    return shown(f"{row.author} {formats.ago(now - row.updated)}, revision {row.revision}").plain


def _widths(table: Table, width: int) -> list[int]:
    return widths(table.needs, width - table.id_width - 5)


def _cell(row: Row, column: str, size: int) -> Content:
    return shown(formats.cell(row.cells.get(column, ""))[: 4 * size])
