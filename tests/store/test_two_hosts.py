"""A host and a container, each with its own mounts, host name and process ids, share one home."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from commands import Carnet
from support import commit, git, make_repo, settled

_UNSHARE = ["unshare", "--map-root-user", "--mount", "--uts", "--pid", "--fork"]
_ENTER = """
set -e
mount --bind "$1" "$2/workspace"
mount --bind "$3/state" "$2/carnet"
mount -t tmpfs tmpfs "$3"
hostname "$4"
cd "$2/$5"
shift 5
exec "$@"
"""


class Container(Carnet):
    """It sees the repository and the home only under `root`, where the host sees two empty folders."""

    def __init__(self, repo, root, name="box", folder="workspace"):
        super().__init__(root, CARNET_HOME=str(root / "carnet"))
        self.place = (repo, root, repo.parent, name, folder)

    def execute(self, *command, stdin=""):
        command = [*_UNSHARE, "sh", "-c", _ENTER, "sh", *map(str, (*self.place, *command))]
        return subprocess.run(command, env=self.environment, input=stdin, capture_output=True, text=True)

    def attempt(self, *arguments, stdin=""):
        return self.execute("carnet", *arguments, stdin=stdin)


@pytest.fixture
def repo(tmp_path):
    repo = make_repo(tmp_path / "host/shop")
    settled(repo / "src/db.py", "port = 1\n")
    commit(repo)
    return repo


@pytest.fixture
def host(repo):
    host = Carnet(repo, CARNET_HOME=str(repo.parent / "state"))
    host("on")
    return host


@pytest.fixture
def box(host, repo, tmp_path):
    for name in ("workspace", "carnet", "fix"):
        (tmp_path / "box" / name).mkdir(parents=True)
    box = Container(repo, tmp_path / "box")
    if not (shutil.which("unshare") and shutil.which("hostname")) or box.execute("true").returncode:
        pytest.skip("this machine gives no namespaces")
    assert "on another host" in box.refuses("on")
    box("on", "--yes")
    return box


def start_agent(side, host):
    """Its view and its inbox, under the host's paths."""
    variables = side.json("env", "--agent", "claude")
    homes = side.variables["CARNET_HOME"], host.variables["CARNET_HOME"]
    return [Path(variables[name].replace(*homes)) for name in ("CARNET_MEMORY", "CARNET_MEMORY_INBOX")]


def notes_in(view):
    return sorted(set(os.listdir(view)) - {"MEMORY.md", "ALL-NOTES.md"})  # noqa: PTH208


def freshness(side):
    return {note["name"]: (note["freshness"], note["files"]) for note in side.json("list")}


def test_both_sides_have_the_project_and_the_same_anchors(host, box, repo):
    host("add", "--name", "Host", "--files", "src/db.py", "The port is 1.")
    box("add", "--name", "Box", "--files", box.cwd / "workspace/src/db.py", "Nothing else is set.")
    assert freshness(host) == freshness(box) == dict.fromkeys(("Host", "Box"), ("fresh", ["src/db.py"]))
    host("on")
    folders = [[each["folders"] for each in side.json("project", "list")] for side in (host, box)]
    assert folders == [[[str(repo)]], [[str(box.cwd / "workspace")]]]
    box("gc", "--yes")
    assert len(host.names()) == 2
    settled(repo / "src/db.py", "port = 22\n")
    box("gc", "--yes")
    assert host.names() == []


def test_neither_side_removes_the_others_view_or_cache_and_both_are_kept_current(host, box, repo):
    host("add", "--name", "port", "--files", "src/db.py", "The port is 1.")
    views = [start_agent(side, host)[0] for side in (host, box)]
    caches = sorted(repo.parent.glob("state/projects/*/checks/*.json"))
    assert len(caches) == 2
    host("add", "--name", "host", "Deploy on Mondays.")
    assert [notes_in(view) for view in views] == [["host.md", "port.md"]] * 2
    box("rm", "host")
    assert [notes_in(view) for view in views] == [["port.md"]] * 2
    assert all(each.exists() for each in caches)


def test_the_host_anchors_what_the_containers_agent_drops(host, box, repo):
    _, inbox = start_agent(Container(repo, box.cwd, folder="workspace/src"), host)
    settled(inbox / "near.md", "---\nfiles: [db.py]\n---\nThe port is 1.")
    settled(inbox / "whole.md", f"---\nfiles: [{box.cwd}/workspace/src/db.py]\n---\nNothing else is set.")
    assert {name: files for name, (_, files) in freshness(host).items()} == {
        "near": ["src/db.py"],
        "whole": ["src/db.py"],
    }


def test_a_worktree_that_only_the_host_sees_is_left_to_the_host(host, box, repo):
    git(repo, "worktree", "add", "-q", "--detach", fix := repo.parent / "fix")
    settled(fix / "src/db.py", "port = 22\n")
    there = Carnet(fix, **host.variables)
    there("add", "--name", "port", "--files", "src/db.py", "The port is 22.")
    there("add", "--name", "wrong", "Deploy on Fridays.")
    assert 'Spared "port"' in box("gc", "--yes")
    view, inbox = start_agent(there, host)
    settled(inbox / "new.md", "---\nfiles: [src/db.py]\n---\nNothing else is set.")
    box("rm", "wrong", "--purge", "--yes")
    assert notes_in(view) == ["port.md"]
    assert "Fridays" not in (view / "MEMORY.md").read_text()
    assert box.names() == ["port"]
    assert "stale" not in [each for each, _ in freshness(there).values()]
    assert notes_in(view) == ["new.md", "port.md"]


def test_the_team_folder_is_written_and_read_from_either_side(host, box, repo):
    box("add", "--name", "port", "--files", "src/db.py", "The port is 1.")
    box("share", "--yes")
    assert [path.name for path in (repo / ".carnet/memory").glob("port*")]
    settled(repo / ".carnet/memory/by-hand.md", "Deploy on Mondays.")
    assert sorted(host.names()) == sorted(box.names()) == ["by-hand", "port"]


def test_two_containers_may_mount_different_projects_at_one_path(host, box, repo):
    blog = make_repo(repo.parent / "blog")
    Carnet(blog, **host.variables)("on")
    other = Container(blog, box.cwd, name="other")
    other("on", "--yes")
    rebuilt = Container(repo, box.cwd, name="rebuilt")
    assert [side.json("on")["name"] for side in (box, other, rebuilt)] == ["shop", "blog", "shop"]


def test_a_move_on_the_host_frees_the_old_path_and_keeps_the_container(host, box, repo):
    host("add", "--name", "port", "The port is 1.")
    moved = Carnet(repo.rename(repo.parent / "store"), **host.variables)
    assert "Re-attach" in moved.refuses("on")
    moved("on", "--yes")
    assert moved.names() == Container(moved.cwd, box.cwd).names() == ["port"]
    assert "carnet on" in Carnet(make_repo(repo), **host.variables).attempt("list").stderr


def test_a_project_recorded_without_its_host_is_not_taken_away_either(host, box, repo):
    (file,) = repo.parent.glob("state/projects/*/project.json")
    record = {k: v for k, v in json.loads(file.read_text()).items() if k not in ("hosts", "same_folders")}
    file.write_text(json.dumps(record))
    assert box.json("on", "--yes")["id"] == host.json("status")["id"]
