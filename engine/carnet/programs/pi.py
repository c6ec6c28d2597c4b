"""Pi: an extension for one run registers the server and gives the briefing."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from carnet.programs.command_line import SERVER, server_table
from carnet.programs.model import NAME, Chats, Entry, Launch, Program, Wiring, user_folder

_SUBCOMMANDS = {"auth", "config", "install", "list", "mcp", "remove", "uninstall", "update"}


def wire(launch: Launch) -> Wiring:
    if next(iter(launch.options), "") in _SUBCOMMANDS:
        return Wiring()
    extension = launch.write_script("carnet.mjs", "pi_extension.mjs", server=_server(launch.server))
    return Wiring(["--extension", str(extension)])


def _server(command: Sequence[str]) -> dict[str, object]:
    # Otherwise the model reaches the tools only from scripts, and the first turn does not wait for them.
    return {**server_table(command), "exposure": "direct"}


def entries(environ: Mapping[str, str], carnet: Sequence[str]) -> list[Entry]:
    file = user_folder(environ, "PI_CODING_AGENT_DIR", ".pi/agent") / "mcp.json"
    return [Entry(SERVER, file, ("mcpServers", NAME), _server([*carnet, *SERVER]))]


PROGRAM = Program(
    "pi",
    "Pi",
    ("pi",),
    "pi",
    wire,
    entries,
    after_setup="It gets the briefing only from `carnet run -- pi`.",
    chats=Chats("--session", variables=("PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR")),
)
