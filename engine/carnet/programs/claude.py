"""Claude Code: options name the server and the permissions, and a plugin for one run carries the hooks."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from uuid import uuid4

from carnet.programs import claude_hooks
from carnet.programs.claude_transcript import transcript
from carnet.programs.command_line import HOOK, NAME, SERVER, server_table
from carnet.programs.model import Chats, Entry, Launch, Naming, Program, Wiring, user_folder

# Some of these are known only as the very first argument, so nothing may go before them.
_SUBCOMMANDS = {
    *("accept-program", "agents", "attach", "auth", "auto-mode", "config", "daemon", "doctor", "gateway"),
    *("import", "install", "kill", "logs", "plugin", "plugins", "purge", "rc", "remote-control", "respawn"),
    *("rm", "setup-token", "stop", "ultrareview", "update", "upgrade"),
}
_OUTLIVE_THE_COMMAND = ("--bg", "--background", "--desktop")
_UNNAMED = (*_OUTLIVE_THE_COMMAND, "--cloud", "--no-session-persistence", "--help", "-h")
_CHOOSE_A_CONVERSATION = ("--session-id", "--resume", "--continue", "--from-pr", "--teleport")
_CHOOSE_BY_LETTER = re.compile(r"-[pdv]*[cr]")  # Short options can be joined, as in -pc.


def wire(launch: Launch) -> Wiring:
    first = next(iter(launch.options), "")
    if first in _SUBCOMMANDS or launch.has("--cloud"):
        return Wiring()
    if launch.has(*_OUTLIVE_THE_COMMAND):
        notice = "This Claude Code outlives `carnet run`. Run `carnet setup claude` once to give it memory."
        said = [] if launch.registered(SERVER) else [notice]
        said += ["It gets none of Carnet's skills, which last for one run."] if launch.skills else []
        return Wiring(notice=" ".join(said))
    servers = {"mcpServers": {NAME: server_table(launch.server)}}
    if first == "mcp":
        # `claude mcp list` ignores --mcp-config, but does check a plugin's server.
        return Wiring([] if launch.registered(SERVER) else [_plugin(launch, servers)])
    # Each option takes a list, and would swallow the user's prompt if it were not joined by `=`.
    return Wiring(
        [
            _plugin(launch, {"hooks": _hooks(launch)}),
            # Unlike a plugin's server, this one takes the place of a registered one of the same name.
            f"--mcp-config={launch.write('mcp.json', json.dumps(servers))}",
            f"--allowedTools=mcp__{NAME}",
            f"--allowedTools={_rule('Read', launch.view)}",
            f"--allowedTools={_rule('Read', launch.views)}",
            f"--allowedTools={_rule('Read', launch.inbox)}",
            f"--allowedTools={_rule('Edit', launch.inbox)}",
            *(f"--allowedTools={_rule('Read', folder)}" for folder in _link_skills(launch)),
        ],
        notice=_lacking(launch),
    )


def _lacking(launch: Launch) -> str:
    if launch.has("--safe-mode"):
        return "With --safe-mode, Claude Code gets no tools, no briefing and no pushed notes."
    if launch.has("--bare"):
        return "With --bare, Claude Code runs no hooks, so it gets no briefing and no pushed notes."
    return ""


def _hooks(launch: Launch) -> dict[str, object]:
    """By event, the hooks that the user's settings do not run already."""
    return {
        event: [group]
        for event, group in claude_hooks.groups(launch.hook).items()
        if not (_reads_user_settings(launch) and launch.registered(event))
    }


def _plugin(launch: Launch, contents: Mapping[str, object]) -> str:
    manifest = launch.write("plugin/.claude-plugin/plugin.json", json.dumps({"name": NAME, **contents}))
    return f"--plugin-dir={manifest.parents[1]}"


def _link_skills(launch: Launch) -> list[Path]:
    """Link the skills into the plugin. Returns the folders to allow: both the links and their targets."""
    if not launch.skills:
        return []
    (links := launch.folder / "plugin/skills").mkdir(parents=True)
    for name, folder in launch.skills.items():
        (links / name).symlink_to(folder)
    return [links, *launch.skills.values()]


def _reads_user_settings(launch: Launch) -> bool:
    chosen = launch.values("--setting-sources")
    return not launch.has("--restricted") and (not chosen or "user" in chosen[-1])


def _rule(tool: str, folder: Path) -> str:
    """The rule that allows a tool in a folder: a gitignore pattern, which must hold no round brackets."""
    pattern = re.sub(r"[][*?\\]", r"\\\g<0>", str(folder))
    return f"{tool}(/{re.sub(r'[()]', '?', pattern)}/**)"


def entries(environ: Mapping[str, str], carnet: Sequence[str]) -> list[Entry]:
    state = user_folder(environ, "CLAUDE_CONFIG_DIR") / ".claude.json"
    settings = user_folder(environ, "CLAUDE_CONFIG_DIR", ".claude") / "settings.json"
    server = {"type": "stdio", **server_table([*carnet, SERVER])}
    return [
        Entry(state, ("mcpServers", NAME), server),
        *Entry.hooks(settings, claude_hooks.groups([*carnet, HOOK, "claude"])),
    ]


def name(launch: Launch) -> Naming:
    """Find or choose the conversation's id. The hook reports it too, but hooks can be switched off."""
    if next(iter(launch.options), "") in (*_SUBCOMMANDS, "mcp") or launch.has(*_UNNAMED):
        return Naming()
    if launch.has(*_CHOOSE_A_CONVERSATION) or any(map(_CHOOSE_BY_LETTER.match, launch.options)):
        resumed = "" if launch.has("--fork-session") else launch.uuid("-r", "--resume")
        return Naming(launch.uuid("--session-id") or resumed)
    conversation = str(uuid4())
    return Naming(conversation, [f"--session-id={conversation}"])


PROGRAM = Program(
    "claude",
    "Claude Code",
    ("claude",),
    "claude-code",
    wire,
    entries,
    hooks=claude_hooks.FORMAT,
    chats=Chats("--resume", name, transcript, variables=("CLAUDE_CONFIG_DIR",)),
)
