"""Cursor's CLI: servers come only from its settings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from carnet.agents.programs.model import (
    NAME,
    Entry,
    Launch,
    Program,
    SkillFolders,
    Wiring,
    server_table,
    user_folder,
)
from carnet.agents.programs.starting import SERVER
from carnet.store.home import INBOX_VARIABLE


def wire(launch: Launch) -> Wiring:
    notice = "Run `carnet setup cursor` once to give Cursor the tools."
    return Wiring(notice="" if launch.registered(SERVER) else notice)


def entries(environ: Mapping[str, str], carnet: Sequence[str]) -> list[Entry]:
    server = {**server_table([*carnet, *SERVER]), "env": {INBOX_VARIABLE: f"${{env:{INBOX_VARIABLE}}}"}}
    return [Entry(SERVER, user_folder(environ) / ".cursor/mcp.json", ("mcpServers", NAME), server)]


def skills(environ: Mapping[str, str]) -> SkillFolders:
    return SkillFolders(user_folder(environ) / ".cursor/skills", (user_folder(environ) / ".agents/skills",))


PROGRAM = Program(
    "cursor", "Cursor", ("agent", "cursor-agent"), "cursor", wire, entries, needs_setup=True, skills=skills
)
