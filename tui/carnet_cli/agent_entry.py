"""Commands that agents' programs start: the MCP server, and the briefing."""

from __future__ import annotations

import json
import os
import select
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from carnet.errors import NoProject, ProjectOff
from carnet_cli import output
from carnet_cli.invocation import Invocation, command

if TYPE_CHECKING:
    from carnet.notebook.book import Book

_session = click.option("--session", metavar="ID", help="Act as this session. `carnet run` passes it.")


@command("mcp", json=False)
@_session
def mcp_command(call: Invocation, session: str | None) -> None:
    """Serve the notebook to an agent over MCP.

    It speaks on standard input and output, and ends when its input closes. `carnet run` and `carnet setup`
    register it for you.
    """
    from carnet.mcp import sdk_patches

    sdk_patches.prepare()
    from carnet.mcp.notebooks import Notebooks
    from carnet.mcp.server import serve

    with suppress(KeyboardInterrupt):
        serve(Notebooks(call.home, call.project, session, call.cwd, os.environ))


@command("context")
@_session
@click.option(
    "--limit", type=click.IntRange(1_000), default=12_000, metavar="N", help="At most N characters."
)
@click.option("--hook", is_flag=True, help="Answer an agent's SessionStart hook. It never fails.")
def context_command(call: Invocation, session: str | None, limit: int, hook: bool) -> None:
    """Print the briefing that an agent gets at its start."""
    if hook:
        _answer_hook(call, session, limit)
        return
    with call.notebook() as book:
        text = _brief(book, session, limit)
    call.report({"briefing": text}, text)


def _brief(book: Book, session_id: str | None, limit: int) -> str:
    from carnet.notebook import sessions
    from carnet.serve import briefing, usage

    book.require_on()
    if session_id:
        book.actor = sessions.find(book, session_id).actor
    given = briefing.briefing(book, limit)
    usage.served(book, given.named)
    return given.text


def _answer_hook(call: Invocation, session_id: str | None, limit: int) -> None:
    from carnet.notebook import sessions
    from carnet.serve.briefing import HOOK_LIMIT
    from carnet.sync import sync

    try:
        conversation = _hook_input().get("session_id")
        with call.open() as book:
            book.timeout = 2
            sync(book, timeout=0)
            text = _brief(book, session_id, min(limit, HOOK_LIMIT))
            output.dump(
                {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": text}},
                indent=None,
            )
            if isinstance(conversation, str):
                sessions.note_conversation(book, book.actor.session, conversation)
    except (NoProject, ProjectOff):
        return  # A lasting hook runs in every folder, and most have no notebook.
    except Exception as error:  # Whatever is wrong here must not stop the agent.
        output.warn(f"carnet: no briefing: {error}")


def _hook_input() -> dict[str, object]:
    with suppress(OSError, ValueError):
        if not os.isatty(0) and select.select([0], [], [], 1)[0]:
            return found if isinstance(found := json.loads(os.read(0, 65_536)), dict) else {}
    return {}
