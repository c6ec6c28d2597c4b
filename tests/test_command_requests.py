"""What every command gets from the one request path."""

import shutil
from pathlib import Path

import pytest

from commands import Carnet


@pytest.fixture
def carnet(repo):
    return Carnet.switched_on(repo)


def test_a_stored_write_succeeds_with_one_warning_when_the_views_cannot_be_written(carnet, repo, tmp_path):
    session = carnet.session("codex")
    session("add", "Deploys go out on Fridays.", "--name", "Deploys")
    session.drop("long.md", b"A long report. " * 400)
    [item] = carnet.json("trays")
    (repo / "ports.py").write_text("PORT = 5432\n")
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "cache.md").write_text("The cache is cleared each night.")
    views = Path(carnet.json("status")["path"], "views")
    for view in views.iterdir():
        view.chmod(0o700)
    shutil.rmtree(views)
    views.write_text("in the way")

    for arguments in (
        ["add", "The port is 5432.", "--name", "Port", "--files", "ports.py"],
        ["edit", "Port"],
        ["rollback", "Port", "1"],
        ["rename", "Port", "Database port"],
        ["verify", "Database port"],
        ["pin", "Database port"],
        ["rm", "Database port"],
        ["restore", "Database port"],
        ["import", tmp_path / "notes"],
        ["trays", "release", item["id"]],
        ["session", "undo", "codex"],
        ["rm", "--purge", "cache"],
        ["gc"],
        ["config", "review", "on"],
        ["project", "rename", "store"],
        ["env"],
    ):
        done = carnet.having(EDITOR="sed -i s/5432/5433/", VISUAL="").run(*arguments)
        [warning] = done.stderr.splitlines()
        assert "views" in warning, arguments
    assert carnet.json("show", "Database port")["pinned"] and "Deploys" not in carnet.names()


def test_a_note_that_gc_trashed_is_listed_in_the_trash_as_stale(carnet, repo):
    (repo / "ports.py").write_text("PORT = 5432\n")
    carnet("add", "The port is 5432.", "--name", "Port", "--files", "ports.py")
    carnet("add", "Deploys go out on Fridays.", "--name", "Deploys")
    (repo / "ports.py").write_text("SOCKET = '/run/db'\n")
    carnet("gc")
    carnet("rm", "Deploys")
    trashed = carnet.json("list", "--trash")
    assert {note["name"]: note["freshness"] for note in trashed} == {"Port": "stale", "Deploys": "fresh"}
    assert carnet.names("list", "--trash", "--freshness", "stale") == ["Port"]


def test_an_agent_is_refused_before_it_is_asked_or_shown_anything(carnet, tmp_path):
    (tmp_path / "deploy.md").write_text("Run make deploy.")
    carnet("skill", "add", tmp_path / "deploy.md")
    carnet("add", "Deploys go out on Fridays.", "--name", "Deploys")
    agent = carnet.session("codex").having(EDITOR=f"touch {tmp_path}/opened", VISUAL="")
    for command in (
        *("on", "off", "clear", "reset", "project delete", "project rename x", "project add-folder ."),
        *("config expire_days 1", "config expire_days 1 --dry-run", "gc", "import", "share", "sql"),
        *("secret add KEY", "secret rm KEY", "secret allow", "meaning on", "setup claude", "watch --all"),
        *("skill edit deploy", "skill show deploy --history", "skill show deploy --revision 1"),
        *("chat", "chat clear", "list --trash", "rm --purge Deploys"),
    ):
        done = agent.run(*command.split(), stdin="y\n", status=1)
        [refusal] = done.stderr.splitlines()
        assert refusal.startswith("Only a person") and not done.stdout, command
    assert not (tmp_path / "opened").exists()


def test_an_agent_can_still_ask_for_the_status_of_a_project_that_is_off(carnet):
    agent = carnet.session("codex")
    carnet("off")
    assert agent.json("status")["on"] is False
    assert "is off" in agent.refuses("list")
