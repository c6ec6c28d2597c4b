"""Pi: an extension carries the hooks, and for one run it registers the server."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from carnet.programs import script_hooks
from carnet.programs.command_line import NAME, SERVER, server_table
from carnet.programs.model import Chats, Entry, Launch, Program, Script, Wiring, user_folder

_SUBCOMMANDS = {"auth", "config", "install", "list", "mcp", "remove", "uninstall", "update"}
_SCRIPT = Script("pi_extension.mjs", lambda environ: _folder(environ) / f"extensions/{NAME}.js")


def wire(launch: Launch) -> Wiring:
    if next(iter(launch.options), "") in _SUBCOMMANDS:
        return Wiring()
    extension = launch.write("carnet.mjs", _SCRIPT.text(launch.hook, server=_server(launch.server)))
    return Wiring(["--extension", str(extension)])


def _server(command: Sequence[str]) -> dict[str, object]:
    # Otherwise the model reaches the tools only from scripts, and the first turn does not wait for them.
    return {**server_table(command), "exposure": "direct"}


def _folder(environ: Mapping[str, str]) -> Path:
    return user_folder(environ, "PI_CODING_AGENT_DIR", ".pi/agent")


def entries(environ: Mapping[str, str], carnet: Sequence[str]) -> list[Entry]:
    return [Entry(_folder(environ) / "mcp.json", ("mcpServers", NAME), _server([*carnet, SERVER]))]


PROGRAM = Program(
    "pi",
    "Pi",
    ("pi",),
    "pi",
    wire,
    entries,
    hooks=script_hooks.FORMAT,
    script=_SCRIPT,
    chats=Chats("--session", variables=("PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR")),
)
