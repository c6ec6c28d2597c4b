"""`carnet config`."""

from __future__ import annotations

from typing import Any

import click

from carnet.notebook.book import Book
from carnet.store import settings
from carnet.upkeep import configure
from carnet_cli import output
from carnet_cli.invocation import Invocation, command
from carnet_cli.upkeep import expired_records, plan_lines
from carnet_tui import formats


@command("config", asks=True)
@click.argument("key", required=False)
@click.argument("value", required=False)
@click.option("--dry-run", is_flag=True, help="Show what a retention rule would take, and change nothing.")
def config_command(call: Invocation, key: str | None, value: str | None, dry_run: bool) -> None:
    """Show or change this project's settings.

    A retention rule first shows what it would take, and runs when it is saved. `push` takes `all`, `off`,
    or moments with commas between them, as in `carnet config push file,failure`.
    """
    with call.notebook(writes=value is not None) as book:
        current = vars(book.project.settings)
        if key is None:
            rows = [
                (name, _brief(name, current[name]), meaning) for name, meaning in settings.MEANINGS.items()
            ]
            call.report(current, *output.table(rows))
            return
        key = settings.key_of(key)
        if value is None:
            call.report({key: current[key]}, formats.setting(current[key]))
            return
        _change(call, book, key, settings.parse(key, value), dry_run)


def _brief(key: str, value: Any) -> str:
    return formats.moments(value) if key == "push" else formats.setting(value)


def _change(call: Invocation, book: Book, key: str, value: Any, dry_run: bool) -> None:
    planned = configure.preview(book, key, value)
    if dry_run:
        lines = plan_lines(planned, done=False) or ["It would take nothing now."]
    else:
        if planned and not call.yes:
            output.warn("\n".join(plan_lines(planned, done=False)))
            call.confirm("Save the rule and run it?")
        planned = configure.save(book, key, value, planned)
        lines = [f"{key} is {formats.setting(value)}.", *plan_lines(planned, done=True)]
    taken = {"trashed": expired_records(planned.to_trash), "erased": expired_records(planned.to_erase)}
    call.report({key: value} | (taken if key in settings.RETENTION else {}), *lines)
