"""`carnet rows`: the tables that agents keep together."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import click

from carnet.notebook import rows
from carnet.store.row_model import COMPLETE
from carnet_cli import output
from carnet_cli.invocation import Invocation, command
from carnet_tui.formats import cell, count


@command("rows", asks=True)
@click.argument("document", required=False)
@click.option(
    "--status",
    default="",
    metavar="WORD",
    help='Only rows with this status, or "all"; "open" is any but complete.',
)
@click.option("--complete", multiple=True, type=int, metavar="ID", help="Mark that row complete. Repeats.")
@click.option("--remove", is_flag=True, help="Remove the rows that would be listed.")
def rows_command(
    call: Invocation, document: str | None, status: str, complete: Sequence[int], remove: bool
) -> None:
    """List the row documents, or the rows of one."""
    if document is None and (status or complete or remove):
        raise click.UsageError("Name a document. `carnet rows` lists them.")
    if complete and remove:
        raise click.UsageError("--complete and --remove cannot go together.")
    with call.request(writes=bool(complete or remove)) as request:
        book = request.book
        if document is None:
            every = rows.documents(book)
            lines = output.table(
                [(d.name, count(d.rows, "row"), f"{d.open:,} open", ", ".join(d.columns)) for d in every]
            )
            call.report(every, *lines or ["No row documents yet. Agents make them with document_write."])
            return
        if complete:
            found = rows.update(book, document, [{"id": each, "status": COMPLETE} for each in complete])
        else:
            found = list(rows.with_status(book, rows.document(book, document), status))
            request.served()
        columns = rows.document(book, document).columns
        table = [(str(row.id), *(cell(row.cells.get(column, "")) for column in columns)) for row in found]
        lines = output.table([("id", *columns), *table])
        if not found:
            known = ", ".join(map(cell, rows.statuses(book, rows.document(book, document))))
            lines = [f"No row matches. The statuses are: {known}." if known else "No row has a status."]
        if remove and found:
            confirm = partial(call.confirm, f"Remove {count(len(found), 'row')}?")
            removed = rows.remove(book, document, [row.id for row in found], confirm)
            lines = [f"Removed {count(len(removed), 'row')}."]
        call.report([{"id": row.id, **row.cells} for row in found], *lines)
