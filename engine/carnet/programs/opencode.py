"""OpenCode: a variable adds the server, and a plugin carries the hooks and the permissions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from carnet.programs import command_line, jsonc, script_hooks
from carnet.programs.command_line import NAME, SERVER
from carnet.programs.model import Chats, Entry, Launch, Program, Script, SkillFolders, Wiring, user_folder
from carnet.programs.opencode_transcript import transcript

CONTENT_VARIABLE = "OPENCODE_CONFIG_CONTENT"
_PLUGIN = "carnet-plugin.mjs"
_SCRIPT = Script("opencode_plugin.mjs", lambda environ: _folder(environ) / f"plugins/{NAME}.js")


def wire(launch: Launch) -> Wiring:
    views, folders = [str(launch.view), str(launch.views)], list(map(str, launch.skills.values()))
    script = _SCRIPT.text(launch.hook, server=True, views=views, inbox=str(launch.inbox), skills=folders)
    plugin = launch.write(_PLUGIN, script)
    try:
        content = _added_to(launch.environ.get(CONTENT_VARIABLE, ""), launch.server, plugin)
    except ValueError as error:
        return Wiring(
            notice=f"OpenCode gets no tools and no briefing: cannot add to ${CONTENT_VARIABLE}: {error}."
        )
    notice = "With --pure, OpenCode gets no briefing, no pushed notes and none of Carnet's skills."
    return Wiring(variables={CONTENT_VARIABLE: content}, notice=notice if launch.has("--pure") else "")


def _added_to(content: str, server: Sequence[str], plugin: Path) -> str:
    """The settings with our server and plugin added. They override a server that is already registered."""
    content = jsonc.put(content, ("mcp", NAME), _server(server))
    plugins = jsonc.load(content).get("plugin", [])
    if not isinstance(plugins, list):
        raise ValueError("'plugin' is not a list")
    # A run inside another inherits that one's plugin.
    others = [each for each in plugins if not str(each).endswith(f"/{_PLUGIN}")]
    return jsonc.put(content, ("plugin",), [*others, plugin.as_uri()])


def _server(command: Sequence[str]) -> dict[str, object]:
    return {"type": "local", "command": command_line.verbatim(command)}


def _folder(environ: Mapping[str, str]) -> Path:
    return user_folder(environ, "XDG_CONFIG_HOME", ".config") / "opencode"


def entries(environ: Mapping[str, str], carnet: Sequence[str]) -> list[Entry]:
    # It reads all three. The one that already names the server is the one to change.
    files = [_folder(environ) / name for name in ("opencode.jsonc", "opencode.json", "config.json")]
    file = next(filter(_names_server, files), None) or next(filter(Path.exists, files), files[1])
    return [Entry(file, ("mcp", NAME), _server([*carnet, SERVER]))]


def _names_server(file: Path) -> bool:
    with suppress(OSError, ValueError, TypeError):
        return NAME in jsonc.load(file.read_text(encoding="utf-8-sig")).get("mcp", {})
    return False


def skills(environ: Mapping[str, str]) -> SkillFolders:
    """The folders of the user's own skills. One of ours would hide a skill of the same name there."""
    above = [Path.cwd(), *Path.cwd().parents, user_folder(environ)]
    own = [_folder(environ), *(p / ".opencode" for p in above)]
    shared = [folder / name / "skills" for folder in above for name in (".claude", ".agents")]
    return SkillFolders(others=(*(folder / name for folder in own for name in ("skills", "skill")), *shared))


PROGRAM = Program(
    "opencode",
    "OpenCode",
    ("opencode",),
    "opencode",
    wire,
    entries,
    hooks=script_hooks.FORMAT,
    script=_SCRIPT,
    skills=skills,
    chats=Chats(
        "--session", transcript=transcript, variables=("XDG_DATA_HOME", "OPENCODE_DB"), headless=("run",)
    ),
)
