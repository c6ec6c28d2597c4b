"""`carnet config`."""

from __future__ import annotations

import click

from carnet.store import projects, settings
from carnet_cli import output
from carnet_cli.context import Invocation, command


@command("config")
@click.argument("key", required=False)
@click.argument("value", required=False)
def config_command(call: Invocation, key: str | None, value: str | None) -> None:
    """Show or change this project's settings."""
    with call.notebook(changes=value is not None) as book:
        current = vars(book.project.settings)
        if key is None:
            rows = [(name, _shown(current[name]), meaning) for name, meaning in settings.MEANINGS.items()]
            call.report(current, *output.table(rows))
            return
        key = settings.key_of(key)
        if value is None:
            call.report({key: current[key]}, _shown(current[key]))
            return
        book.require_person("change settings")
        parsed = settings.parse(key, value)
        book.project = projects.configure(call.home, book.project.id, **{key: parsed})
        call.report({key: parsed}, f"{key} is {_shown(parsed)}.")


def _shown(value: object) -> str:
    return "on" if value is True else str(value or "off")
