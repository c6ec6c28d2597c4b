"""Gemini CLI: folders can be added for one run, but servers and hooks come only from its settings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from uuid import uuid4

from carnet.programs import gemini_hooks
from carnet.programs.command_line import HOOK, NAME, SERVER, server_table
from carnet.programs.gemini_transcript import transcript
from carnet.programs.model import (
    Chats,
    Entry,
    Launch,
    Naming,
    Program,
    SkillFolders,
    Wiring,
    user_folder,
)

_VALUED = {"-i", "--prompt-interactive", "-m", "--model", "-p", "--prompt", "-r", "--resume"}
_SUBCOMMANDS = {"extension", "extensions", "gemma", "hook", "hooks", "mcp", "models", "skill", "skills"}
_UNNAMED = {
    *("--acp", "--delete-session", "--experimental-acp", "--help", "-h", "--list-extensions", "-l"),
    *("--list-sessions", "--session-file"),
}


def wire(launch: Launch) -> Wiring:
    ready = all(map(launch.registered, (SERVER, *gemini_hooks.groups(launch.hook))))
    notice = "" if ready else "Run `carnet setup gemini` to give Gemini CLI the tools and all the hooks."
    if launch.first_word(_VALUED) in _SUBCOMMANDS:
        return Wiring(notice=notice)  # They refuse options that they do not know.
    # It resolves a link once, at its start. It searches all that it is given, so it gets no view needlessly.
    view = launch.views if launch.has("-w", "--worktree") else launch.view
    # It splits the option at commas, and the first half of a path is somebody else's folder.
    folders = [folder for folder in (view, launch.inbox) if "," not in str(folder)]
    return Wiring([f"--include-directories={folder}" for folder in folders], notice=notice)


def entries(environ: Mapping[str, str], carnet: Sequence[str]) -> list[Entry]:
    settings = user_folder(environ, "GEMINI_CLI_HOME") / ".gemini/settings.json"
    # Without `trust`, a run with -p is not even shown the tools.
    server = {**server_table([*carnet, SERVER]), "trust": True}
    hooks = gemini_hooks.groups([*carnet, HOOK, "gemini"])
    return [Entry(settings, ("mcpServers", NAME), server), *Entry.hooks(settings, hooks)]


def skills(environ: Mapping[str, str]) -> SkillFolders:
    home = user_folder(environ, "GEMINI_CLI_HOME")
    return SkillFolders(home / ".gemini/skills", (home / ".agents/skills",))


def name(launch: Launch) -> Naming:
    """Find or choose the conversation's id. The hook reports it too, but only after `carnet setup`."""
    if launch.first_word(_VALUED) in _SUBCOMMANDS or launch.has(*_UNNAMED):
        return Naming()
    if launch.values("--session-id", "-r", "--resume"):
        return Naming(launch.uuid("--session-id", "-r", "--resume"))
    conversation = str(uuid4())
    return Naming(conversation, [f"--session-id={conversation}"])


PROGRAM = Program(
    "gemini",
    "Gemini CLI",
    ("gemini",),
    "gemini-cli",
    wire,
    entries,
    needs_setup=True,
    skills=skills,
    hooks=gemini_hooks.FORMAT,
    chats=Chats("--resume", name, transcript, variables=("GEMINI_CLI_HOME",)),
)
