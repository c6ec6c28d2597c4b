"""`carnet sql`."""

from __future__ import annotations

import math

import click

from carnet.errors import Invalid
from carnet.upkeep import sql
from carnet_cli import output
from carnet_cli.invocation import Invocation, command


@command("sql")
@click.argument("query", required=False)
def sql_command(call: Invocation, query: str | None) -> None:
    """Query the notebook, or print its database's path.

    The stable views are notes, revisions, rows, sessions and chats. A query can only read.
    """
    with call.request() as request:
        path = sql.database(request.book)
        if query is None:
            call.report({"path": path, "views": sql.VIEWS}, str(path))
            return
        answer = sql.query(request.book, query)
    if call.json:
        if len(set(answer.columns)) < len(answer.columns):
            raise Invalid("Two columns have one name, which JSON cannot hold. Rename one with AS.")
        output.dump([dict(zip(answer.columns, map(_json_value, row), strict=True)) for row in answer.rows])
    else:
        cells = [["" if value is None else str(value) for value in row] for row in answer.rows]
        output.say(*output.table([answer.columns, *cells]))
        output.warn(f"Database: {path}")


def _json_value(value: object) -> object:
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value.hex() if isinstance(value, bytes) else value
