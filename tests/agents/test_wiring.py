"""What `carnet run` hands to each known agent. tests/real_agents has what the real ones make of it."""

import json
import os
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

import pytest

from carnet.agents import launcher
from carnet.agents.setup import register
from carnet.programs import PROGRAMS, codex_hooks, command_line, jsonc, label_of_client
from commands import Carnet
from support import add, settled, snapshot

RECORDER = f"""#!{sys.executable}
import json, os, pathlib, sys
scratch = pathlib.Path(os.environ["CARNET_MEMORY_INBOX"]).parents[1] / "scratch"
files = {{path.name: path.read_text() for path in scratch.rglob("*") if path.is_file()}}
pathlib.Path(sys.argv[0]).with_name("seen").write_text(json.dumps([sys.argv[1:], dict(os.environ), files]))
"""


@dataclass
class Seen:
    arguments: list
    environ: dict
    files: dict
    notices: list
    label: str

    @property
    def inbox(self):
        return self.environ["CARNET_MEMORY_INBOX"]

    @property
    def codex_settings(self):
        pairs = zip(self.arguments, self.arguments[1:], strict=False)
        return tomllib.loads("\n".join(value for flag, value in pairs if flag == "-c"))


@pytest.fixture
def run(book, repo, tmp_path, monkeypatch):
    """Run a recorder under an agent's name."""
    monkeypatch.chdir(repo)

    def run(name, *arguments, label=None, **variables):
        program, notices = settled(tmp_path / "bin" / name, RECORDER), []
        program.chmod(0o755)
        finished = launcher.run(
            book, [str(program), *arguments], label, os.environ | variables, notices.append
        )
        return Seen(*json.loads(program.with_name("seen").read_text()), notices, finished.session.agent)

    return run


def set_up(book, label):
    register.apply(PROGRAMS[label], book.home, os.environ)


@pytest.mark.parametrize("name", ["claude", "codex", "gemini", "opencode", "agent", "copilot"])
def test_the_users_arguments_come_last_and_no_file_is_left(run, name, book, repo, user_home):
    before = snapshot(repo), snapshot(user_home)
    own = ["--model", "mcp", "a prompt", "--", "--bg"]
    assert run(name, *own).arguments[-len(own) :] == own
    assert (snapshot(repo), snapshot(user_home)) == before and not list(book.layout.scratch.glob("*"))


@pytest.mark.parametrize(
    "command",
    [
        ["other", "hello"],
        ["claude", "--version"],
        ["claude", "attach", "7"],
        ["codex", "-m", "x", "login"],
        ["codex", "--remote", "unix://"],
        ["gemini", "--help"],
    ],
)
def test_what_starts_no_conversation_here_gets_only_the_variables(run, command):
    seen = run(*command, label="claude")
    assert (seen.arguments, seen.files, seen.notices) == (command[1:], {}, [])
    assert set(seen.environ) - set(os.environ) == {"CARNET_MEMORY", "CARNET_MEMORY_INBOX"}


def test_a_label_changes_the_author_and_not_the_wiring(run):
    seen = run("claude", label="reviewer")
    assert seen.label == "reviewer" and "mcp.json" in seen.files
    assert run("agent").label == "cursor"


def test_claude_is_allowed_only_our_tools_and_our_folders(run, book):
    seen = run("claude", "a prompt")
    assert all(option.startswith("--") and "=" in option for option in seen.arguments[:-1])
    assert [each.partition("=")[2] for each in seen.arguments if each.startswith("--allowedTools")] == [
        "mcp__carnet",
        f"Read(/{seen.environ['CARNET_MEMORY']}**)",
        f"Read(/{book.layout.views}/**)",
        f"Read(/{seen.inbox}/**)",
        f"Edit(/{seen.inbox}/**)",
    ]
    server = json.loads(seen.files["mcp.json"])["mcpServers"]["carnet"]
    assert server["args"][-2:] == ["--session", Path(seen.inbox).name]


def test_a_registered_hook_is_not_doubled_unless_it_will_not_run(run, book):
    def events(*options):
        return set(json.loads(run("claude", *options).files["plugin.json"])["hooks"])

    every = events()
    set_up(book, "claude")
    assert "PostToolUse" in every and events() == set()
    assert events("--setting-sources=project") == every


def test_a_projects_files_cannot_shadow_the_hook(run, book, repo):
    add(book, "Refunds", "They settle overnight.")
    for module in ("carnet_cli.py", "click.py"):
        (repo / module).write_text("raise SystemExit('shadowed')")
    [group] = json.loads(run("claude").files["plugin.json"])["hooks"]["SessionStart"]
    event = '{"hook_event_name": "SessionStart"}'
    done = subprocess.run(
        group["hooks"][0]["command"], shell=True, input=event, capture_output=True, text=True
    )
    assert "Refunds" in done.stdout


def test_codex_at_a_terminal_keeps_the_users_writable_folders(run, user_home, repo):
    roots = '[sandbox_workspace_write]\nwritable_roots = ["/data", "near"]\n'
    settled(user_home / ".codex/config.toml", roots)
    seen = run("codex", "resume", "--last")
    wanted = ["/data", str(user_home / ".codex/near"), seen.inbox]
    assert seen.codex_settings["sandbox_workspace_write"] == {"writable_roots": wanted}
    assert not any(each.startswith("--add-dir") for each in seen.arguments)
    settled(repo / ".codex/config.toml", roots)
    assert "sandbox_workspace_write" not in run("codex").codex_settings
    for own in (["exec", "go"], ["-s", "workspace-write"]):
        seen = run("codex", *own)
        assert f"--add-dir={seen.inbox}" in seen.arguments


def test_codex_has_the_same_hook_in_every_run_and_is_told_to_trust_it_until_it_has(run, book, user_home):
    first = run("codex")
    assert "trust" in first.notices[0]
    accepted = codex_hooks.hashes("/<session-flags>/config.toml", first.codex_settings["hooks"])

    def run_with(hashes):
        lines = [f'[hooks.state."{key}"]\ntrusted_hash = "{digest}"\n' for key, digest in hashes.items()]
        settled(user_home / ".codex/config.toml", "".join(lines))
        return run("codex")

    second = run_with(accepted)
    assert second.notices == [] and second.codex_settings["hooks"] == first.codex_settings["hooks"]
    assert "trust" in run_with(accepted | {max(accepted): "sha256:older"}).notices[0]
    set_up(book, "codex")
    third = run("codex")
    assert "hooks" not in third.codex_settings and "trust" in third.notices[0]


@pytest.mark.parametrize(("name", "label"), [("gemini", "gemini"), ("agent", "cursor")])
def test_the_missing_step_is_named_until_it_is_done(run, book, name, label):
    [notice] = run(name).notices
    assert f"`carnet setup {label}`" in notice and "\n" not in notice
    set_up(book, label)
    assert run(name).notices == []


def test_the_notice_is_one_line_on_standard_error(repo, tmp_path):
    settled(tmp_path / "gemini", '#!/bin/sh\necho "$@"').chmod(0o755)
    done = Carnet.switched_on(repo).run("run", "--", tmp_path / "gemini", "mcp", "list")
    assert done.stdout == "mcp list\n" and done.stderr.count("\n") == 1 and "setup gemini" in done.stderr


def test_opencode_keeps_the_users_own_content_even_in_a_run_inside_a_run(run):
    own = '{"model": "{env:MODEL}", /* Mine. */ "mcp": {"other": {}}, "plugin": ["mine"],}'
    outer = run("opencode", OPENCODE_CONFIG_CONTENT=own).environ["OPENCODE_CONFIG_CONTENT"]
    seen = run("opencode", OPENCODE_CONFIG_CONTENT=outer)
    content = jsonc.load(seen.environ["OPENCODE_CONFIG_CONTENT"])
    assert content["model"] == "{env:MODEL}" and list(content["mcp"]) == ["other", "carnet"]
    session = Path(seen.inbox).name
    assert command_line.command_in(content["mcp"]["carnet"])[-1] == session
    mine, ours = content["plugin"]
    assert mine == "mine" and session in ours


def test_content_that_cannot_be_parsed_reaches_opencode_as_it_was(run):
    seen = run("opencode", OPENCODE_CONFIG_CONTENT="{oops")
    assert seen.environ["OPENCODE_CONFIG_CONTENT"] == "{oops" and "not valid JSON" in seen.notices[0]


def test_an_agent_that_cannot_be_wired_still_runs(run, book):
    book.layout.scratch.write_text("In the way.")
    seen = run("claude", "a prompt")
    assert seen.arguments == ["a prompt"] and "only the two variables" in seen.notices[0]


def test_an_mcp_client_is_labelled_after_its_agent():
    names = ["claude-code", "codex-mcp-client", "gemini-cli-mcp-client", "opencode", "Cursor", "pi"]
    names += ["copilot-cli", "pixel"]
    assert list(map(label_of_client, names)) == [*PROGRAMS, None]
