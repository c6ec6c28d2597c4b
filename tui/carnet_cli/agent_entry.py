"""Commands that agents' programs start: the MCP server, the briefing, and hooks."""

from __future__ import annotations

import os
import select
from contextlib import suppress

import click

from carnet.errors import NoProject, ProjectOff
from carnet.notes.text import json_object
from carnet_cli import output
from carnet_cli.invocation import Invocation, command

_INPUT_TIMEOUT = 2.0
"""A hook stops reading an input that stays open and silent for this many seconds."""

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

    with suppress(KeyboardInterrupt):
        serve(call.home, call.project, session, call.cwd)


@command("context")
@_session
@click.option(
    "--limit", type=click.IntRange(1_000), default=12_000, metavar="N", help="At most N characters."
)
@click.option("--hook", is_flag=True, help="Answer an agent's SessionStart hook. It never fails.")
def context_command(call: Invocation, session: str | None, limit: int, hook: bool) -> None:
    """Print the briefing that an agent gets at its start."""
    if hook:
        _answer_start(call, session, limit)
        return
    with call.request(session=session) as request:
        text = request.briefing(limit)
    call.report({"briefing": text}, text)


@command("hook", json=False)
@click.argument("agent", default="", metavar="AGENT")
@_session
def hook_command(call: Invocation, agent: str, session: str | None) -> None:
    """Answer one of an agent's hook events.

    It reads the event on standard input, and answers in that agent's format: with the briefing at a start,
    and later with the notes that bear on a file, a command, an error or a prompt. AGENT is claude, codex,
    gemini, opencode, pi, copilot or cursor. On any fault it prints nothing and exits with 0.
    """
    with suppress(Exception):  # Whatever is wrong here must not disturb the agent.
        data = _hook_input()
        from carnet.hooks.answer import reply
        from carnet.programs import PROGRAMS

        event = PROGRAMS[agent].hooks.event(data)
        with call.open(session, event.cwd) as book:
            if text := reply(book, agent, event):
                click.echo(text)


def _answer_start(call: Invocation, session: str | None, limit: int) -> None:
    """Like `carnet hook`, but any input counts as a start, and a fault is told on standard error."""
    from carnet.hooks.answer import answer
    from carnet.programs.hook_events import common_event, common_reply

    try:
        event = common_event({**_hook_input(), "hook_event_name": "SessionStart"})
        with call.open(session, event.cwd) as book:
            output.dump(common_reply(event, answer(book, event, output.warn, limit)), indent=None)
    except (NoProject, ProjectOff):
        return  # A lasting hook runs in every folder, and most have no notebook.
    except Exception as error:  # Whatever is wrong here must not stop the agent.
        output.warn(f"carnet: no briefing: {error}")


def _hook_input() -> dict[str, object]:
    """The JSON object on standard input, which is read to its end. Empty if there is none."""
    data = bytearray()
    with suppress(OSError):
        while not os.isatty(0) and select.select([0], [], [], _INPUT_TIMEOUT)[0]:
            if not (piece := os.read(0, 1 << 20)):
                break
            data += piece
    return json_object(data.decode(errors="replace")) or {}
