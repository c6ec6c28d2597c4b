"""Row documents: small tables that agents keep together, such as a list of tasks."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise, product
from typing import Any

from carnet.errors import Invalid, NotFound, Refused, SecretFound, TooLarge
from carnet.gate import limits
from carnet.notebook.book import Book
from carnet.notes.model import Note
from carnet.notes.names import clean_name, name_key
from carnet.store.row_model import ALL, COMPLETE, OPEN, Document, Row

Cells = Mapping[str, Any]
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)
_LONGEST_NAME = 80
_MOST_STATUSES = 20


def documents(book: Book) -> list[Document]:
    return book.ledger.rows.documents()


def document(book: Book, name: str) -> Document:
    known = book.ledger.rows.documents()
    if found := _among(known, name):
        return found
    names = ", ".join(each.name for each in known[:20])
    raise NotFound("row document", name, f"The documents are: {names}." if known else "There are none yet.")


def documents_if_changed(book: Book, generation: str | None) -> tuple[str, list[Document]] | None:
    """The generation to give next time, and every document. None if no row has changed since `generation`."""
    now = book.ledger.rows_generation()
    return None if now == generation else (now, book.ledger.rows.documents())


def usage_of_cap(book: Book) -> tuple[int, int]:
    """How many rows the notebook holds, and how many it may."""
    return book.ledger.rows.count(), limits.ROWS


def with_status(book: Book, document: Document, status: str, *, after: int = 0) -> Generator[Row, None, None]:
    """A document's rows after that id, oldest first. "all", or no status, means all of them."""
    wanted = status.strip().casefold()
    return book.ledger.rows.of(document.name, "" if wanted == ALL else wanted, after=after)


def statuses(book: Book, document: Document) -> list[str]:
    """The commonest statuses of a document's rows, to show when a filter has matched none."""
    return [each[:_LONGEST_NAME] for each in book.ledger.rows.statuses(document.name)[:_MOST_STATUSES]]


def append(book: Book, name: str, columns: Sequence[str], rows: Sequence[Cells | Sequence[Any]]) -> list[Row]:
    """Add rows, all or none, making the document if need be. A row that is a list follows `columns`."""
    if not rows:
        raise Invalid("Give at least one row.")
    book.screen.ready()
    with book.writing():
        known = book.ledger.rows.documents()
        target = _among(known, name) or Document(_label(book, name, "document name"))
        if not target.rows and len(known) >= limits.DOCUMENTS:
            raise Refused(f"too many row documents ({limits.DOCUMENTS})", "Add to one that exists.")
        if sum(each.rows for each in known) + len(rows) > limits.ROWS:
            raise Refused(
                f"too many rows ({limits.ROWS:,})", "A person can remove some with `carnet rows --remove`."
            )
        order = list(columns) or list(target.columns)
        target = _with_columns(book, target, columns)
        added = []
        for number, given in enumerate(rows, 1):
            if not isinstance(given, Mapping) and len(given) != len(order):
                raise Invalid(f"Row {number} has {len(given)} values for {len(order)} columns.")
            cells = given if isinstance(given, Mapping) else dict(zip(order, given, strict=True))
            target, row = _store(book, target, Row(0, name_key(target.name), 0, "", "", 0, {}), cells, number)
            added.append(row)
        _finish(book, target, "added", len(added))
    return added


def update(book: Book, name: str, changes: Sequence[Cells]) -> list[Row]:
    """Change rows, all or none. Each change has an `id`; cells left out stay, and a null clears one."""
    if not changes:
        raise Invalid("Give at least one row, with its `id`.")
    book.screen.ready()
    with book.writing():
        target, changed = document(book, name), []
        for number, change in enumerate(changes, 1):
            cells = {column: value for column, value in change.items() if column != "id"}
            target, row = _store(book, target, _find(book, target, change.get("id")), cells, number)
            changed.append(row)
        _finish(book, target, "changed", len(changed))
    return changed


def set_complete(book: Book, name: str, chosen: Sequence[Row], *, complete: bool) -> list[Row]:
    """Mark rows complete, or reopen them. A reopened row gets back the status that it had."""

    def status(row: Row) -> object:
        if complete:
            return COMPLETE
        earlier = [each for each in book.ledger.rows.revisions(row.id) if each.status not in ("", COMPLETE)]
        cells = earlier[-1].cells if earlier else {}
        return next((value for column, value in cells.items() if column.casefold() == "status"), OPEN)

    return update(book, name, [{"id": row.id, "status": status(row)} for row in chosen])


def remove(
    book: Book, name: str, ids: Sequence[int], confirm: Callable[[], object] | None = None
) -> list[Row]:
    """Their revisions stay in the ledger until the history rule erases them. `confirm` raises to stop it."""
    book.require_person("remove rows")
    if confirm:
        confirm()
    with book.writing():
        target = document(book, name)
        rows = [_find(book, target, each) for each in dict.fromkeys(ids)]
        for row in rows:
            revise(book, row, {})
        _finish(book, target, "removed", len(rows))
    return rows


def revise(book: Book, row: Row, cells: Cells) -> Row:
    """Store cells that have passed the gate as the row's next revision."""
    who = book.actor
    book.ledger.advance_rows()
    if not cells:
        book.outdate_backups()
    return book.ledger.rows.put(
        Row(row.id, row.document, row.revision + 1, who.label, who.session, book.clock(), cells)
    )


def _among(documents: Sequence[Document], name: str) -> Document | None:
    return next((each for each in documents if name_key(each.name) == name_key(clean_name(name[:999]))), None)


def _find(book: Book, target: Document, typed: object) -> Row:
    if not (str(typed).isdecimal() and len(str(typed)) < 16):
        raise Invalid("Each row needs the `id` that it was given, a whole number.")
    row = book.ledger.rows.get(int(str(typed)))
    if row is None or row.document != name_key(target.name):
        raise NotFound("row", str(typed), f"Read {target.name!r} again for its ids.")
    return row


def _store(book: Book, target: Document, row: Row, given: Cells, number: int) -> tuple[Document, Row]:
    if book.actor.is_agent:
        book.require_on()
    target = _with_columns(book, target, list(given))
    spelled = {column.casefold(): column for column in target.columns}
    cells = {
        **row.cells,
        **{spelled[clean_name(column).casefold()]: value for column, value in given.items()},
    }
    cells = {column: value for column, value in cells.items() if value is not None}
    if not cells:
        raise Invalid(f"Row {number} is empty.")
    try:
        size = len(json.dumps(cells, ensure_ascii=False, allow_nan=False).encode())
    except (ValueError, RecursionError):
        raise Invalid(f"Row {number} holds a value that is not valid JSON text.") from None
    if size > limits.ROW:
        raise TooLarge(size, limits.ROW, f"bytes in row {number}")
    # A row may keep the values that it has. Its columns say what they are, so none is refused as unsure.
    screen = book.screen.excusing("\n".join(_lines("", row.cells)))
    if hit := screen.check_sure("\n".join([*_lines("", cells), *_pairs(cells)])):
        raise SecretFound(hit.rule, None, f"row {number}")
    return target, row if cells == row.cells else revise(book, row, cells)


def _lines(label: str, value: Any) -> Iterator[str]:
    """Each value beside its column, since a label is often all that marks a secret."""
    if isinstance(value, Mapping):
        yield label
        for key, each in value.items():
            yield from _lines(key, each)
    elif isinstance(value, list):
        yield label
        for each in value:
            yield from _lines(label, each)
    elif label.casefold() == "key":  # As in a primary key: the name that Carnet suggests in place of "id".
        yield f"row key: {value}" if _UUID.fullmatch(str(value)) else f"{label}: {value}"
    else:
        yield f"{label}: {value}"


def _pairs(cells: Cells) -> Iterator[str]:
    """In a table of settings, one cell is the label of the next, or of the one called "value"."""
    texts = [each for each in cells.values() if isinstance(each, str)]
    values = [each for column, each in cells.items() if column.casefold() == "value" and each in texts]
    return (f"| {label} | {value} |" for label, value in (*pairwise(texts), *product(texts, values)))


def _with_columns(book: Book, target: Document, names: Sequence[str]) -> Document:
    columns = {column.casefold(): column for column in target.columns}
    for name in names:
        if clean_name(name[:999]).casefold() not in columns:
            column = _label(book, name, "column name")
            if column.casefold() == "id":
                raise Invalid(
                    "Carnet gives each row its `id`. Call that column something else, such as `key`."
                )
            columns[column.casefold()] = column
            if len(columns) > limits.COLUMNS:
                raise Invalid(f"A row document has at most {limits.COLUMNS} columns.")
    return replace(target, columns=tuple(columns.values()))


def _label(book: Book, typed: str, what: str) -> str:
    if len(typed) > _LONGEST_NAME or not (label := clean_name(typed)):
        raise Invalid(f"A {what} has 1 to {_LONGEST_NAME} characters.")
    if hit := book.screen.check(label):
        raise SecretFound(hit.rule, None, what)
    return label


def _finish(book: Book, target: Document, verb: str, count: int) -> None:
    book.ledger.rows.put_document(target)
    book.record(
        "rows", book.actor, Note("", target.name), f"{verb} {count:,} {'row' if count == 1 else 'rows'}"
    )
