import json
import os
import subprocess
import sys

import pytest

from carnet.agents.setup import register
from carnet.agents.setup.config_file import UnusableSettings
from carnet.programs import PROGRAMS, command_line
from carnet.store.home import Home
from commands import Carnet
from support import settled, snapshot

PRIVATE = "only-the-user-may-see-this"
OTHER = {"command": "other", "env": {"KEY": PRIVATE}}
HOOKS = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": f"greet {PRIVATE}"}]}]}}
USERS_FILES = {
    "claude": {
        ".claude.json": json.dumps({"z": 1.50, "mcpServers": {"other": OTHER}, "a": "é"}, indent=2),
        ".claude/settings.json": json.dumps(HOOKS, indent=4) + "\n",
    },
    "codex": {
        ".codex/config.toml": f'# Mine.\nmodel = "x"\n\n[mcp_servers.other]\ntoken = "{PRIVATE}" # Keep.\n',
        ".codex/hooks.json": json.dumps(HOOKS),
    },
    "gemini": {".gemini/settings.json": f'// Mine.\n{{\n  "key": "{PRIVATE}" /* Keep. */\n}}\n'},
    "opencode": {
        ".config/opencode/opencode.jsonc": f'{{\n\t"mcp": {{\n\t\t"other": "{PRIVATE}",\n\t}},\n}}\n'
    },
    "pi": {".pi/agent/mcp.json": json.dumps({"mcpServers": {"other": OTHER}}, indent=2)},
    "cursor": {
        ".cursor/mcp.json": f'{{\n  "mcpServers": {{}},\n  "key": "{PRIVATE}"\n}}\n',
        ".cursor/hooks.json": json.dumps({"version": 1, "hooks": {"sessionStart": [{"command": "greet"}]}}),
    },
    "copilot": {".copilot/mcp-config.json": json.dumps({"mcpServers": {"other": OTHER}}, indent=2)},
}
every_agent = pytest.mark.parametrize("label", PROGRAMS)


def set_up(label, home, undo=False):
    return register.apply(PROGRAMS[label], home, os.environ, undo=undo)


def standing(label, home):
    return next(each for each in register.survey(home, os.environ) if each.label == label)


def contents(folder):
    return {path: data for path, (data, _) in snapshot(folder).items()}


@every_agent
@pytest.mark.parametrize(
    "style", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["lf", "crlf"]
)
def test_setup_only_adds_and_undo_gives_back_every_byte(label, style, home, user_home):
    for name, text in USERS_FILES[label].items():
        settled(user_home / name, style(text)).chmod(0o640)
    before = contents(user_home)
    changes = set_up(label, home)
    assert standing(label, home).registered and {change.file for change in changes} >= set(before)
    for path, old in before.items():
        rest = iter(path.read_bytes())
        assert all(byte in rest for byte in old) and path.stat().st_mode & 0o777 == 0o640
        assert b"\r" not in old or b"\n" not in path.read_bytes().replace(b"\r\n", b"")
    written = snapshot(user_home)
    assert set_up(label, home) == [] and snapshot(user_home) == written
    changes += set_up(label, home, undo=True)
    assert contents(user_home) == before and set_up(label, home, undo=True) == []
    assert not any(PRIVATE in change.diff for change in changes)


@every_agent
def test_files_made_by_setup_are_private_and_go_with_undo(label, home, user_home):
    assert all(change.file.stat().st_mode & 0o777 == 0o600 for change in set_up(label, home))
    set_up(label, home, undo=True)
    assert contents(user_home) == {}


@pytest.mark.parametrize(
    ("label", "variable", "files"),
    [
        ("claude", "CLAUDE_CONFIG_DIR", [".claude.json", "settings.json"]),
        ("codex", "CODEX_HOME", ["config.toml", "hooks.json"]),
        ("gemini", "GEMINI_CLI_HOME", [".gemini/settings.json"]),
        ("opencode", "XDG_CONFIG_HOME", ["opencode/opencode.json", "opencode/plugins/carnet.js"]),
    ],
)
def test_a_moved_settings_folder_is_honoured(label, variable, files, home, user_home, monkeypatch):
    monkeypatch.setenv(variable, str(user_home / "moved"))
    set_up(label, home)
    assert set(contents(user_home)) == {user_home / "moved" / file for file in files}


def test_a_linked_file_is_written_through_its_link(home, user_home):
    target = settled(user_home / "dotfiles/mcp.json", "{}")
    (user_home / ".cursor").mkdir()
    (user_home / ".cursor/mcp.json").symlink_to("../dotfiles/mcp.json")
    set_up("cursor", home)
    assert (user_home / ".cursor/mcp.json").is_symlink() and "carnet_cli" in target.read_text()


@pytest.mark.parametrize(
    ("label", "file", "data", "cause"),
    [
        ("claude", ".claude/settings.json", f'{{"key": "{PRIVATE}" "b"}}', "not valid JSON .line 1"),
        (
            "claude",
            ".claude/settings.json",
            '{"hooks": {"SessionStart": {}}}',
            "'SessionStart' is not a list",
        ),
        ("codex", ".codex/config.toml", f"[{PRIVATE}]\n[{PRIVATE}]\n", "not valid TOML .line 2"),
        ("codex", ".codex/config.toml", "mcp_servers = 3\n", "'mcp_servers' is not a table"),
        ("gemini", ".gemini/settings.json", "[]", "not a JSON object"),
        ("gemini", ".gemini/settings.json", "{}".encode("utf-16"), "not UTF-8"),
        ("pi", ".pi/agent/extensions/carnet.js", "// Mine.", "is not Carnet's"),
        ("cursor", ".cursor/mcp.json", '{"mcpServers": null}', "'mcpServers' is not an object"),
        ("cursor", ".cursor/mcp.json", json.dumps({"mcpServers": {"carnet": OTHER}}), "is not Carnet's"),
    ],
)
def test_one_unusable_file_leaves_every_file_untouched(label, file, data, cause, home, user_home):
    settled(user_home / file, data)
    before = snapshot(user_home)
    with pytest.raises(UnusableSettings, match=cause) as refusal:
        set_up(label, home)
    assert file in str(refusal.value) and PRIVATE not in str(refusal.value)
    assert snapshot(user_home) == before


def test_a_read_only_file_is_not_replaced(home, user_home):
    settled(user_home / ".cursor/mcp.json", "{}").chmod(0o444)
    with pytest.raises(UnusableSettings, match="read-only"):
        set_up("cursor", home)


def test_a_persons_own_registration_counts_and_is_never_changed(home, user_home):
    own = {"mcpServers": {"carnet": {"command": "carnet", "args": ["mcp"]}}}
    settled(user_home / ".cursor/mcp.json", json.dumps(own))
    changes = set_up("cursor", home) + set_up("cursor", home, undo=True)
    assert {change.file.name for change in changes} == {"hooks.json"}
    assert standing("cursor", home).registered


def test_a_persons_broken_hook_is_reported_without_its_variables(home, user_home):
    hook = {"type": "command", "command": f"KEY={PRIVATE} /gone/carnet context --hook"}
    settled(user_home / ".claude/settings.json", json.dumps({"hooks": {"SessionStart": [{"hooks": [hook]}]}}))
    assert "starts /gone/carnet, which is gone. Take that entry out" in standing("claude", home).problem


def test_undo_keeps_what_was_added_beside_our_entries_and_shows_no_value_of_theirs(home, user_home):
    set_up("gemini", home)
    path = user_home / ".gemini/settings.json"
    settings = json.loads(path.read_text())
    settings["mcpServers"]["carnet"]["env"] = {"KEY": PRIVATE}
    settings["mcpServers"]["other"] = OTHER
    settings["hooks"]["SessionStart"][0]["hooks"] += HOOKS["hooks"]["SessionStart"][0]["hooks"]
    path.write_text(json.dumps(settings, indent=2))
    shown = "\n".join(change.diff for change in set_up("gemini", home, undo=True))
    assert json.loads(path.read_text()) == {"mcpServers": {"other": OTHER}, **HOOKS}
    assert '- "env": "(not shown)"' in shown and PRIVATE not in shown


@every_agent
def test_a_command_that_is_gone_is_reported_and_setup_mends_it(label, home, user_home, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", str(user_home / "old/python"))
        set_up(label, home)
    found = standing(label, home)
    assert found.registered and "which is gone" in found.problem and f"carnet setup {label}" in found.problem
    set_up(label, home)
    assert standing(label, home).registered and not standing(label, home).problem
    assert not any(b"old/python" in data for data in contents(user_home).values())


@pytest.mark.parametrize("is_upgraded", [True, False])
def test_a_start_hook_in_the_older_form_serves_until_setup_upgrades_it_in_place(home, user_home, is_upgraded):
    def older(*words):
        return command_line.carnet("--home", str(home.root), *words)

    hook = {"hooks": [command_line.hook_table(older("context", "--hook"))]}
    settings = {
        "mcpServers": {"carnet": command_line.server_table(older("mcp"))},
        "hooks": {"SessionStart": [hook, *HOOKS["hooks"]["SessionStart"]]},
    }
    path = settled(user_home / ".gemini/settings.json", json.dumps(settings, indent=2))
    assert register.Registration(PROGRAMS["gemini"], home, os.environ).serves("SessionStart")
    assert standing("gemini", home).is_outdated and not standing("gemini", home).problem
    if is_upgraded:
        set_up("gemini", home)
        ours, _ = json.loads(path.read_text())["hooks"]["SessionStart"]
        assert ours["hooks"][0]["command"].endswith(" hook gemini")
        assert not standing("gemini", home).is_outdated
    set_up("gemini", home, undo=True)
    assert json.loads(path.read_text()) == HOOKS


def test_the_survey_only_reads_and_reports_what_it_cannot_parse(home, user_home, monkeypatch):
    settled(user_home / "bin/agent", "").chmod(0o755)
    settled(user_home / ".codex/config.toml", "=")
    monkeypatch.setenv("PATH", str(user_home / "bin"))
    before = snapshot(user_home)
    found = register.survey(home, os.environ)
    assert [each.label for each in found if each.on_path] == ["cursor"]
    assert [each.label for each in found if each.problem] == ["codex"]
    assert not any(each.registered for each in found) and snapshot(user_home) == before


def test_the_home_is_named_only_where_it_is_not_the_usual_one(home):
    assert "--home" not in set_up("cursor", Home.find(None, {}))[0].diff
    assert not standing("cursor", home).problem
    assert str(home.root) in set_up("cursor", home)[0].diff
    assert "another Carnet home" in standing("cursor", Home.find(None, {})).problem


def test_a_path_stays_text_in_a_server_and_in_a_hook():
    command = ("printf", "%s", """it's "$HOME" ${HOME} {env:HOME} `id` \\n é""")
    server, line = command_line.verbatim(command), command_line.shell_line(command)
    for ready in (server, ["sh", "-c", line]):
        assert subprocess.run(ready, capture_output=True, text=True).stdout == command[2]
        assert not any(sign in ready[2] for sign in ("$H", "${", "{env"))
    assert (
        command_line.command_in({"command": server}) == command_line.command_in({"command": line}) == command
    )


def test_the_command_shows_the_change_and_asks(repo, user_home):
    carnet = Carnet(repo)
    declined = carnet.run("setup", "cursor", stdin="n\n", status=1)
    assert '+ "command"' in declined.stdout and contents(user_home) == {}
    assert "next start" in carnet("setup", "cursor", stdin="y\n")
    assert carnet.json("setup", "cursor") == {"agent": "cursor", "changes": []}
    *_, change, _ = carnet.json("setup", "cursor", "--undo", "--yes")["changes"]
    assert change["file"] == str(user_home / ".cursor/mcp.json") and '- "command"' in change["diff"]


def test_an_agent_may_not_run_setup_even_with_another_home(repo, user_home):
    agent = Carnet.switched_on(repo).session("codex")
    assert "Only a person" in agent.refuses("setup", "cursor", "--yes", "--home", user_home / "other")
    assert not (user_home / ".cursor").exists()
