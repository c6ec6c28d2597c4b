"""Cursor's CLI: servers and hooks come only from its settings."""

from __future__ import annotations

import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from carnet.programs import cursor_hooks
from carnet.programs.command_line import HOOK, NAME, SERVER, server_table
from carnet.programs.model import (
    UUID,
    Chats,
    Entry,
    Launch,
    Naming,
    Program,
    SkillFolders,
    Wiring,
    user_folder,
)
from carnet.store.home import INBOX_VARIABLE

_VALUED = {"--api-key", "--mode", "--model", "--output-format", "--sandbox", "--workspace"}
_SUBCOMMANDS = {
    *("about", "acp", "create-chat", "generate-rule", "help", "install-shell-integration", "login", "logout"),
    *("ls", "mcp", "models", "resume", "rule", "status", "uninstall-shell-integration", "update", "whoami"),
}


def wire(launch: Launch) -> Wiring:
    ready = all(map(launch.registered, (SERVER, *cursor_hooks.hooks(launch.hook))))
    return Wiring(notice="" if ready else "Run `carnet setup cursor` to give Cursor the tools and the hooks.")


def entries(environ: Mapping[str, str], carnet: Sequence[str]) -> list[Entry]:
    server = {**server_table([*carnet, SERVER]), "env": {INBOX_VARIABLE: f"${{env:{INBOX_VARIABLE}}}"}}
    folder, hooks = user_folder(environ) / ".cursor", cursor_hooks.hooks([*carnet, HOOK, "cursor"])
    return [
        Entry(folder / "mcp.json", ("mcpServers", NAME), server),
        *Entry.hooks(folder / "hooks.json", hooks, beside={"version": 1}),
    ]


def skills(environ: Mapping[str, str]) -> SkillFolders:
    return SkillFolders(user_folder(environ) / ".cursor/skills", (user_folder(environ) / ".agents/skills",))


def name(launch: Launch) -> Naming:
    """Find the conversation's id. No option sets a new one, so have Cursor make an empty chat to resume."""
    if launch.has("--resume"):
        return Naming(launch.uuid("--resume"))
    if launch.first_word(_VALUED) in _SUBCOMMANDS or launch.has(
        "--continue", "--help", "-h", "--list-models"
    ):
        return Naming()
    found = shutil.which(launch.program, path=launch.environ.get("PATH"))
    # `agent` may be anybody's program, which must not be run an extra time.
    if not found or "cursor-agent" not in Path(found).resolve().parts:
        return Naming()
    try:
        made = subprocess.run(
            [found, "create-chat"], env=launch.environ, input=b"", capture_output=True, timeout=10, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return Naming()
    conversation = made.stdout.decode(errors="replace").strip()
    return Naming(conversation, [f"--resume={conversation}"]) if UUID.fullmatch(conversation) else Naming()


PROGRAM = Program(
    "cursor",
    "Cursor",
    ("agent", "cursor-agent"),
    "cursor",
    wire,
    entries,
    needs_setup=True,
    skills=skills,
    hooks=cursor_hooks.FORMAT,
    chats=Chats("--resume", name),
)
