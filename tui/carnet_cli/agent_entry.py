"""Commands that agents' programs start: the MCP server, and the briefing."""

from __future__ import annotations

import json
import os
import select
from contextlib import suppress

import click

from carnet.errors import NoProject, ProjectOff
from carnet_cli import output
from carnet_cli.invocation import Invocation, command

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
    from carnet.mcp.server import serve
    from carnet.request.connection import Connection

    with suppress(KeyboardInterrupt):
        serve(Connection(call.home, call.project, session, call.cwd, os.environ))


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
    with call.request(session=session) as request:
        text = request.briefing(limit)
    call.report({"briefing": text}, text)


def _answer_hook(call: Invocation, session: str | None, limit: int) -> None:
    from carnet import hooks

    try:
        event = _hook_input()
        with call.open(session) as book:
            output.dump(hooks.session_start(book, event, limit, output.warn), indent=None)
    except (NoProject, ProjectOff):
        return  # A lasting hook runs in every folder, and most have no notebook.
    except Exception as error:  # Whatever is wrong here must not stop the agent.
        output.warn(f"carnet: no briefing: {error}")


def _hook_input() -> dict[str, object]:
    with suppress(OSError, ValueError):
        if not os.isatty(0) and select.select([0], [], [], 1)[0]:
            return found if isinstance(found := json.loads(os.read(0, 65_536)), dict) else {}
    return {}
