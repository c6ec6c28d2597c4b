"""GitHub Copilot CLI: options name the server and the folders, and a plugin for one run carries the hooks."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from carnet.programs import copilot_hooks
from carnet.programs.command_line import HOOK, NAME, SERVER, server_table
from carnet.programs.model import Chats, Entry, Launch, Program, Wiring, user_folder

_SUBCOMMANDS = {
    *("app", "completion", "config", "help", "init", "instruction", "login", "lsp", "mcp", "memories"),
    *("plugin", "sandbox", "sessions", "skill", "update", "version", "workflow"),
}
_VERSION = {"version": 1}


def wire(launch: Launch) -> Wiring:
    if next(iter(launch.options), "") in _SUBCOMMANDS or launch.has("--connect"):
        return Wiring()
    every = copilot_hooks.hooks(launch.hook)
    hooks = {event: [hook] for event, hook in every.items() if not launch.registered(event)}
    launch.write("plugin/hooks.json", json.dumps({**_VERSION, "hooks": hooks}))
    manifest = launch.write("plugin/plugin.json", json.dumps({"name": NAME}))
    servers = launch.write("mcp.json", json.dumps({"mcpServers": {NAME: _server(launch.server)}}))
    return Wiring(
        [
            f"--plugin-dir={manifest.parent}",
            f"--allow-tool={NAME}",
            f"--additional-mcp-config=@{servers}",
            *(f"--add-dir={folder}" for folder in (launch.view, launch.inbox)),
        ]
    )


def _server(command: Sequence[str]) -> dict[str, object]:
    return {"type": "local", **server_table(command), "tools": ["*"]}


def _home(environ: Mapping[str, str]) -> Path:
    return user_folder(environ, "COPILOT_HOME", ".copilot")


def entries(environ: Mapping[str, str], carnet: Sequence[str]) -> list[Entry]:
    hooks = copilot_hooks.hooks([*carnet, HOOK, "copilot"])
    return [
        Entry(_home(environ) / "mcp-config.json", ("mcpServers", NAME), _server([*carnet, SERVER])),
        *Entry.hooks(_home(environ) / f"hooks/{NAME}.json", hooks, beside=_VERSION),
    ]


PROGRAM = Program(
    "copilot",
    "GitHub Copilot CLI",
    ("copilot",),
    "copilot",
    wire,
    entries,
    hooks=copilot_hooks.FORMAT,
    chats=Chats("--resume", variables=("COPILOT_HOME",)),
)
