"""`carnet sql`."""

from __future__ import annotations

import click

from carnet.store import queries
from carnet_cli import output
from carnet_cli.context import Invocation, command


@command("sql")
@click.argument("query", required=False)
def sql_command(call: Invocation, query: str | None) -> None:
    """Query the notebook, or print its database's path.

    The stable views are notes, revisions, rows, sessions and chats. A query can only read.
    """
    with call.notebook() as book:
        book.require_person("query the ledger")
        path = book.layout.ledger
    if query is None:
        call.report({"path": path, "views": queries.VIEWS}, str(path))
        return
    answer = queries.ask(path, query)
    if call.json:
        output.dump([dict(zip(answer.columns, row, strict=True)) for row in answer.rows])
    else:
        cells = [["" if value is None else str(value) for value in row] for row in answer.rows]
        output.say(*output.table([answer.columns, *cells]))
        output.warn(f"Database: {path}")
