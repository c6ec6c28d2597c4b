"""Codex: `-c` options add the server, the hooks and a writable folder."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from carnet.programs import codex_hooks, command_line
from carnet.programs.codex_transcript import traces, transcript
from carnet.programs.command_line import HOOK, NAME, SERVER, server_table
from carnet.programs.model import Chats, Entry, Launch, Program, SkillFolders, Wiring, user_folder
from carnet.programs.transcripts import table
from carnet.store.home import INBOX_VARIABLE

_VALUED = {
    *("-a", "--ask-for-approval", "-c", "--config", "-C", "--cd", "-i", "--image", "-m", "--model"),
    *("-p", "--profile", "-s", "--sandbox", "--add-dir", "--disable", "--enable", "--local-provider"),
}
_HEADLESS = {"exec", "e", "review"}
_INSPECTING = {"mcp", "debug", "doctor"}
_UNWIRED = {
    *("a", "app", "app-server", "apply", "archive", "cloud", "completion", "delete", "exec-server"),
    *("agents", "features", "help", "login", "logout", "mcp-server", "migrate-nfs-db", "migrate-rollouts"),
    *("plugin", "queue", "remote-control", "sandbox", "unarchive", "update"),
}
_GRACE = "mcp_optional_startup_grace_ms"
_OPTIONS_SOURCE = "/<session-flags>/config.toml"
_TRUST = (
    "Codex skips Carnet's hooks, which give the briefing and pushed notes, until you trust each new or "
    "changed one: accept them when Codex asks, or in /hooks."
)


def wire(launch: Launch) -> Wiring:
    word = launch.first_word(_VALUED)
    if word in _UNWIRED or launch.has("--cloud", "--remote"):
        return Wiring()
    # Key by key, so that a registered server is redirected and not doubled.
    server = {**server_table(launch.server), "default_tools_approval_mode": "approve"}
    options = [part for key, value in server.items() for part in _set(f"mcp_servers.{NAME}.{key}", value)]
    if word in _INSPECTING:
        return Wiring(options)
    layers = _user_layers(launch)
    if not any(_GRACE in layer for layer in layers):
        options += _set(_GRACE, 10_000)  # Or the first turn starts before the tools are listed.
    options += _inbox_access(launch, word, layers)
    # Trust is given to a hook's text, so these name no session: they find it by the variables.
    every = codex_hooks.groups(command_line.carnet(HOOK, "codex"))
    hooks = {event: [group] for event, group in every.items() if not launch.registered(event)}
    options += [part for event, groups in hooks.items() for part in _set(f"hooks.{event}", groups)]
    trusted = launch.has("--dangerously-bypass-hook-trust") or _trusts_all(launch, layers, hooks)
    return Wiring(options, notice="" if trusted else _TRUST)


def _inbox_access(launch: Launch, word: str, layers: Sequence[Mapping[str, Any]]) -> list[str]:
    """The options that let Codex write to the inbox. `--add-dir` would end a read-only terminal session."""
    if word in _HEADLESS or launch.has("--add-dir") or "workspace-write" in launch.values("-s", "--sandbox"):
        return [f"--add-dir={launch.inbox}"]
    if _project_sets_roots(launch):
        return []  # The setting would replace the project's list, and only Codex knows if that is trusted.
    roots: list[object] = []
    for layer in layers:
        if isinstance(found := table(layer.get("sandbox_workspace_write")).get("writable_roots"), list):
            roots = found
    kept = [root if root.startswith("~") else str(_home(launch.environ) / root) for root in map(str, roots)]
    return _set("sandbox_workspace_write.writable_roots", [*kept, str(launch.inbox)])


def _project_sets_roots(launch: Launch) -> bool:
    start = Path(*launch.values("-C", "--cd")[-1:]).resolve()
    folders = {folder / ".codex" for folder in (start, *start.parents)} - {_home(launch.environ).resolve()}
    layers = (_read(folder / "config.toml") for folder in folders)
    return any("writable_roots" in table(layer.get("sandbox_workspace_write")) for layer in layers)


def _trusts_all(launch: Launch, layers: Sequence[Mapping[str, Any]], added: Mapping[str, Any]) -> bool:
    """Whether the user has accepted each of Carnet's hooks as it is now, those from `carnet setup` too."""
    file = _home(launch.environ).resolve() / "hooks.json"
    wanted = codex_hooks.hashes(_OPTIONS_SOURCE, added)
    with suppress(OSError, ValueError):
        wanted |= codex_hooks.hashes(str(file), table(table(json.loads(file.read_bytes())).get("hooks")))
    accepted = {
        key: table(state).get("trusted_hash")
        for layer in layers
        for key, state in table(table(layer.get("hooks")).get("state")).items()
    }
    return all(accepted.get(key) == digest for key, digest in wanted.items())


def _user_layers(launch: Launch) -> list[dict[str, Any]]:
    """The contents of the settings files that our `-c` options override, lowest precedence first."""
    home = _home(launch.environ)
    profiles = [home / f"{name}.config.toml" for name in launch.values("-p", "--profile")]
    return [_read(path) for path in (Path("/etc/codex/config.toml"), home / "config.toml", *profiles)]


def _read(path: Path) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError):
        return {}  # Codex reports a broken file itself.


def _set(key: str, value: object) -> list[str]:
    return ["-c", f"{key}={_toml(value)}"]


def _toml(value: object) -> str:
    """The value as inline TOML. JSON's strings and numbers are TOML, if they have no surrogate escapes."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{key}={_toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def _home(environ: Mapping[str, str]) -> Path:
    return user_folder(environ, "CODEX_HOME", ".codex")


def entries(environ: Mapping[str, str], carnet: Sequence[str]) -> list[Entry]:
    # Codex passes a server only the variables that it is told to.
    server = {**server_table([*carnet, SERVER]), "env_vars": [INBOX_VARIABLE]}
    return [
        Entry(_home(environ) / "config.toml", ("mcp_servers", NAME), server),
        *Entry.hooks(_home(environ) / "hooks.json", codex_hooks.groups([*carnet, HOOK, "codex"])),
    ]


def skills(environ: Mapping[str, str]) -> SkillFolders:
    # Not in ~/.agents/skills, where other agents would find the links without having been set up.
    return SkillFolders(_home(environ) / "skills", (user_folder(environ) / ".agents/skills",))


PROGRAM = Program(
    "codex",
    "Codex",
    ("codex",),
    "codex",
    wire,
    entries,
    after_setup=_TRUST,
    skills=skills,
    hooks=codex_hooks.FORMAT,
    chats=Chats(
        "resume", transcript=transcript, traces=traces, variables=("CODEX_HOME",), headless=("exec", "e")
    ),
)
