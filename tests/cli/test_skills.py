import sys
from pathlib import Path

import pytest

from commands import Carnet
from fake_secrets import fake_key
from skill_samples import bundle, manifest
from support import git, holders, settled
from terminal import Tmux


@pytest.fixture
def deploy(carnet, tmp_path):
    carnet("skill", "add", bundle(tmp_path))


def editor(tmp_path, *changes):
    """Each time that it is opened, it makes the next of those replacements."""
    script = f"""#!{sys.executable}
import pathlib, sys
tally, file = pathlib.Path(sys.argv[0] + ".tally"), pathlib.Path(sys.argv[1])
with tally.open("a") as marks:
    marks.write(".")
for old, new in {changes!r}[len(tally.read_text()) - 1 :][:1]:
    file.write_text(file.read_text().replace(old, new))
"""
    (path := settled(tmp_path / "editor", script)).chmod(0o755)
    return str(path)


def test_skills_are_kept_from_outside_any_project(tmp_path):
    carnet = Carnet(tmp_path)
    assert carnet.json("skill", "list") == []
    assert "trust level markdown_only, for all projects" in carnet("skill", "add", bundle(tmp_path))
    source = bundle(tmp_path, files={"go.sh": "#!/bin/sh\necho \x1b[2J\n"})
    assert "--trust scripts" in carnet.refuses("skill", "add", source, "--yes")
    added = carnet.json("skill", "add", source, "--trust", "scripts")
    assert (added["revision"], added["trust"], added["projects"]) == (2, "scripts", None)
    assert set(added["files"][1]) == {"path", "size", "sha256", "executable"}
    assert "executable" in carnet("skill", "show", "deploy")
    assert carnet("skill", "show", "deploy", "go.sh") == "#!/bin/sh\necho \u241b[2J\n"
    assert "no file" in carnet.refuses("skill", "show", "deploy", "go.sh", "--revision", "1")
    assert "--rollback 2" in carnet("skill", "rm", "deploy")
    assert carnet.names("skill", "list") == [] and carnet.names("skill", "list", "--removed") == ["deploy"]
    carnet("skill", "edit", "deploy", "--rollback", "1")
    history = carnet.json("skill", "show", "deploy", "--history")
    assert [each["action"] for each in history] == ["add", "add", "remove", "rollback"]
    carnet("skill", "rm", "deploy", "--purge")
    assert "There is no skill" in carnet.refuses("skill", "show", "deploy")


def test_a_run_gets_a_chosen_skill_and_writes_nothing_in_the_project(carnet, repo, tmp_path):
    assert carnet.json("skill", "add", bundle(tmp_path), "--project", "shop")["projects"] == ["shop"]
    for name in ("claude", "gemini"):
        settled(tmp_path / name, '#!/bin/sh\ncat "${1#--plugin-dir=}"/skills/*/SKILL.md 2>&1; true').chmod(
            0o755
        )
    assert carnet("run", "--", tmp_path / "claude") == manifest()
    [said] = carnet.run("run", "--", tmp_path / "gemini").stderr.splitlines()
    assert "does not get: deploy" in said and git(repo, "status", "--porcelain", "--ignored") == ""


def test_an_agent_may_read_skills_and_not_change_them(carnet, deploy):
    agent = carnet.session("codex")
    assert agent.json("skill", "show", "deploy")["text"] == manifest()
    assert "Only a person" in agent.refuses("skill", "rm", "deploy")


def test_setup_asks_before_linking_and_a_stored_secret_and_reset_reach_the_links(carnet, deploy, user_home):
    link = user_home / ".codex/skills/deploy"
    assert "+ deploy" in carnet.run("setup", "codex", stdin="n\n", status=1).stdout and not link.is_symlink()
    carnet("setup", "codex", stdin="y\n")
    assert "the skills: deploy" in carnet("secret", "add", "PHRASE", stdin="the checks first")
    assert (link / "SKILL.md").read_text() == manifest(body="Run [erased].\n")
    carnet("reset", "--yes")
    assert not link.is_symlink() and not (user_home / ".local/share/carnet").exists()


def test_the_editor_opens_again_on_a_refused_text(carnet, deploy, tmp_path):
    key = fake_key()
    carnet.having(EDITOR=editor(tmp_path, ("first", f"and more {key}"), (key, "first")))(
        "skill", "edit", "deploy"
    )
    assert carnet.json("skill", "show", "deploy")["text"] == manifest(body="Run the checks and more first.\n")


def test_giving_up_keeps_the_typed_text_without_its_secret(carnet, deploy, tmp_path, user_home):
    key = fake_key()
    said = carnet.having(EDITOR=editor(tmp_path, ("first", f"with {key} first"))).refuses(
        "skill", "edit", "deploy"
    )
    assert Path(said.split()[-1]).read_text() == manifest(body="Run the checks with [erased] first.\n")
    assert key not in said and holders(user_home, key) == []


def test_at_a_terminal_an_edit_that_needs_more_trust_asks(carnet, deploy, repo, tmp_path, user_home):
    with Tmux(user_home, EDITOR=editor(tmp_path, ("first", "!`make`"))) as tmux:
        pane = tmux.open("sh -c 'carnet skill edit deploy --yes; read _'", repo)
        pane.wait_for("[y/N]")
        pane.press("y", "Enter")
        pane.wait_for("is now revision 2")
    assert carnet.json("skill", "show", "deploy")["trust"] == "scripts"
