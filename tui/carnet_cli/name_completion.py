"""The names that Tab offers for an argument. Nothing is synced, and any fault gives no names."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from carnet.errors import CarnetError

if TYPE_CHECKING:
    from carnet_cli.invocation import Invocation


def note_names(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
    return _matching(_notes(ctx, trashed=False), typed)


def trashed_names(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
    return _matching(_notes(ctx, trashed=True), typed)


def project_names(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
    from carnet.store import projects

    try:
        return _matching((project.name for project in projects.every(_invocation(ctx).home)), typed)
    except (CarnetError, OSError):
        return []


def _notes(ctx: click.Context, *, trashed: bool) -> list[str]:
    from carnet.notebook import lookup

    try:
        with _invocation(ctx).open() as book:
            return lookup.names(book, trashed=trashed)
    except Exception:  # A message would land in the middle of the line. The command itself will give it.
        return []


def _invocation(ctx: click.Context) -> Invocation:
    """Parsing the global options has made it."""
    call: Invocation = ctx.find_root().obj
    return call


def _matching(names: Iterable[str], typed: str) -> list[str]:
    """Those that start with what was typed; failing that, in any case."""
    # A name like `--yes` would be read as an option. Click asks for it only after `--`.
    usable = [name for name in names if typed or not name.startswith("-")]
    exact = [name for name in usable if name.startswith(typed)]
    return exact or [name for name in usable if name.lower().startswith(typed.lower())]
