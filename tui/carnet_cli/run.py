"""Commands that give an agent its view and its inbox."""

from __future__ import annotations

import os
import shlex
from collections.abc import Sequence
from contextlib import suppress

import click

from carnet.errors import CarnetError, ProjectOff
from carnet.notebook import sessions, trays
from carnet.notebook.book import Book
from carnet.serve.instructions import INSTRUCTIONS
from carnet.store.faults import translated_errors
from carnet.sync import sync
from carnet_cli import output
from carnet_cli.invocation import Invocation, command
from carnet_tui.formats import count


@command("run", json=False, context_settings={"allow_interspersed_args": False})
@click.option("--agent", metavar="LABEL", help="The author of its notes. [default: the program's name]")
@click.argument("arguments", nargs=-1, required=True, metavar="-- COMMAND...")
def run_command(call: Invocation, agent: str | None, arguments: Sequence[str]) -> None:
    """Run an agent, or any command, as a session.

    It gets $CARNET_MEMORY and $CARNET_MEMORY_INBOX, and Carnet syncs for as long as it runs. For this run
    only, claude, codex, opencode and pi also get the MCP tools and the briefing; gemini and Cursor's agent
    need `carnet setup` once. Where Carnet is not on, the command just runs.
    """
    from carnet.agents import launcher

    try:
        if book := _ready(call):
            with book:
                finished = launcher.run(book, arguments, agent, os.environ, _tell)
                _sum_up(book, finished.session.id, finished.problems)
            status = finished.status
        else:
            status = launcher.run_without_memory(arguments, os.environ)
    except launcher.CannotStart as error:
        output.warn(str(error))
        status = error.status
    raise click.exceptions.Exit(status)


def _tell(message: str) -> None:
    output.warn(f"carnet: {message}")


def _ready(call: Invocation) -> Book | None:
    try:
        book = call.open()
        book.require_on()
        sync(book)
    except CarnetError as error:
        if call.project and not isinstance(error, ProjectOff):
            raise
        output.warn(f"{error} The command runs without memory.")
        return None
    return book


def _sum_up(book: Book, session: str, problems: Sequence[str]) -> None:
    """The inbox and its receipts are gone by now, so say here what did not get in."""
    for problem in problems:
        _tell(problem)
    with suppress(CarnetError), translated_errors():
        items = [item for item in trays.kept(book) if item.session == session]
        for item in items[:5]:
            _tell(f"{item.tray}: {item.file or 'a file'}: {item.reason}")
        if items:
            _tell(f"{count(len(items), 'file')} did not go in. See `carnet trays`.")


@command("env")
@click.option("--agent", metavar="LABEL", default="agent", help="The author of its notes. [default: agent]")
def env_command(call: Invocation, agent: str) -> None:
    """Start a session, and print its variables.

    For an agent that you start yourself: eval "$(carnet env --agent codex)". Its files are taken in by the
    next command, or at once while `carnet` or `carnet watch` is open.
    """
    with call.notebook(changes=True) as book:
        variables = sessions.variables(book, sessions.start(book, agent))
    call.report(variables, *(f"export {name}={shlex.quote(value)}" for name, value in variables.items()))


@command("instructions")
def instructions_command(call: Invocation) -> None:
    """Print a paragraph for CLAUDE.md, AGENTS.md or GEMINI.md."""
    call.report({"instructions": INSTRUCTIONS}, INSTRUCTIONS)
