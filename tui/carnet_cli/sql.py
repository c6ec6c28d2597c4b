"""`carnet sql`."""

from __future__ import annotations

import math

import click

from carnet.errors import Invalid
from carnet.store.ledger import user_sql
from carnet_cli import output
from carnet_cli.invocation import Invocation, command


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
        call.report({"path": path, "views": user_sql.VIEWS}, str(path))
        return
    answer = user_sql.ask(path, query)
    if call.json:
        if len(set(answer.columns)) < len(answer.columns):
            raise Invalid("Two columns have one name, which JSON cannot hold. Rename one with AS.")
        output.dump([dict(zip(answer.columns, map(_plain, row), strict=True)) for row in answer.rows])
    else:
        cells = [["" if value is None else str(value) for value in row] for row in answer.rows]
        output.say(*output.table([answer.columns, *cells]))
        output.warn(f"Database: {path}")


def _plain(value: object) -> object:
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value.hex() if isinstance(value, bytes) else value
