"""Commands that give an agent its view and its inbox."""

from __future__ import annotations

import os
import shlex
from collections.abc import Sequence
from contextlib import ExitStack, suppress

import click

from carnet.agents import launcher
from carnet.errors import CarnetError, ProjectOff
from carnet.notebook import sessions, trays
from carnet.notebook.book import Book
from carnet.request.steps import safe_errors, sync_now
from carnet.serve.instructions import INSTRUCTIONS
from carnet_cli import output
from carnet_cli.invocation import Invocation, command
from carnet_tui.formats import count


@command("run", json=False, context_settings={"allow_interspersed_args": False})
@click.option("--agent", metavar="LABEL", help="The author of its notes. [default: the program's name]")
@click.option("--review", is_flag=True, help="Hold its writes, edits and removals in Pending, as proposals.")
@click.argument("arguments", nargs=-1, required=True, metavar="-- COMMAND...")
def run_command(call: Invocation, agent: str | None, review: bool, arguments: Sequence[str]) -> None:
    """Run an agent, or any command, as a session.

    It gets $CARNET_MEMORY and $CARNET_MEMORY_INBOX, and Carnet syncs for as long as it runs. For this run
    only, claude, codex, opencode and pi also get the MCP tools and the briefing; gemini and Cursor's agent
    need `carnet setup` once. Where Carnet is not on, the command just runs, unless with --review.
    """
    try:
        status = _run_as_session(call, arguments, agent, review)
        if status is None:
            status = launcher.run_without_memory(arguments, os.environ)
    except launcher.CannotStart as error:
        output.warn(str(error))
        status = error.status
    raise click.exceptions.Exit(status)


def _run_as_session(
    call: Invocation, arguments: Sequence[str], label: str | None, review: bool
) -> int | None:
    """The command's exit status, or None if it was not started because there is no notebook to give it."""
    with ExitStack() as stack:
        try:
            book = stack.enter_context(call.open())
            book.looks_for_gone = False  # The run's sync loop does, while the command is already working.
            sync_now(book)
        except CarnetError as error:
            if call.project or review:
                raise
            output.warn(f"{error} The command runs without memory.")
            return None
        try:
            finished = launcher.run(book, arguments, label, os.environ, tell, review=review)
        except ProjectOff as error:
            if review:
                raise
            output.warn(f"{error} The command runs without memory.")
            return None
        sum_up(book, finished)
        return finished.status


def tell(message: str) -> None:
    output.warn(f"carnet: {message}")


def sum_up(book: Book, finished: launcher.Finished) -> None:
    """Say which of a run's files did not get in, since its inbox and receipts are gone by now."""
    for problem in finished.problems:
        tell(problem)
    with suppress(CarnetError), safe_errors(book.home):
        session = finished.session
        proposals = trays.proposed_by(book, session.id) if session.actor.is_reviewed else []
        if proposals:
            tell(f"{count(len(proposals), 'proposal')} in Pending. See Trays in `carnet`, or run:")
            for action in ("show", "release"):
                output.warn(f"  carnet trays {action} --session {shlex.quote(session.id)}")
        items = [item for item in trays.kept(book) if item.session == session.id and item not in proposals]
        for item in items[:5]:
            tell(f"{item.tray}: {item.file or 'a file'}: {item.reason}")
        if items:
            tell(f"{count(len(items), 'file')} did not go in. See `carnet trays`.")


@command("env")
@click.option("--agent", metavar="LABEL", default="agent", help="The author of its notes. [default: agent]")
def env_command(call: Invocation, agent: str) -> None:
    """Start a session, and print its variables.

    For an agent that you start yourself: eval "$(carnet env --agent codex)". Its files are taken in by the
    next command, or at once while `carnet` or `carnet watch` is open.
    """
    with call.notebook(writes=True) as book:
        variables = sessions.variables(book, sessions.start(book, agent))
    call.report(variables, *(f"export {name}={shlex.quote(value)}" for name, value in variables.items()))


@command("instructions")
def instructions_command(call: Invocation) -> None:
    """Print a paragraph for CLAUDE.md, AGENTS.md or GEMINI.md."""
    call.report({"instructions": INSTRUCTIONS}, INSTRUCTIONS)
