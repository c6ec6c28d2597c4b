"""What a person is told about branches, names that are gone, and notes without anchors."""

import json

import pytest

from cli.test_watching import watching
from commands import Carnet
from support import commit, git, settled


@pytest.fixture
def main(carnet, repo):
    git(repo, "branch", "-M", "main")
    settled(repo / "src/db.py", "PORT = 5432\n")
    settled(repo / "src/old.ts", "export const old = 1\n")
    commit(repo)
    carnet("add", "The port is 5432.", "--name", "Ports", "--files", "src/db.py:1")
    return carnet


@pytest.fixture
def branch(main, repo, tmp_path):
    """A worktree on feat/a, where the port has changed and its note is corrected."""
    git(repo, "worktree", "add", "-q", "-b", "feat/a", tmp_path / "a")
    settled(tmp_path / "a/src/db.py", "PORT = 6000\n")
    settled(tmp_path / "a/src/new.py", "POOL = 3\n")
    commit(tmp_path / "a")
    branch = Carnet(tmp_path / "a")
    branch("add", "The port is 6000.", "--name", "Ports", "--files", "src/db.py:1")
    return branch


def test_lists_name_no_branch_while_there_is_only_one(main):
    main.session("codex")
    assert "main" not in main("list") + main("history", "Ports") + main("diff", "Ports")
    assert " main " not in main("session", "list")
    assert main.json("session", "list")[0]["branch"] == "main"
    with watching(main) as line:
        assert "main" not in line()


def test_a_note_from_unmerged_work_is_marked_and_comes_last(main, branch):
    branch("add", "The port plan.", "--name", "Plan")
    for command in (["list"], ["search", "port", "plan"]):
        assert "(from feat/a, not merged here) The port plan." in main(*command).splitlines()[-1]
    assert "\nfrom feat/a, not merged here\n" in main("show", "Plan")
    assert "not merged" not in branch("list")


def test_an_earlier_revision_points_to_the_later_one(main, branch):
    assert "a later revision (2) is on feat/a" in main("show", "Ports")
    assert "a later revision (2) is on feat/a" in main("list")
    first, second = (line.split()[5:] for line in main("history", "Ports").splitlines())
    assert (first, second) == (["main", "Ports", "(given", "here)"], ["feat/a", "Ports"])
    old, new, *_ = main("diff", "Ports").splitlines()
    assert old.endswith(", on main") and new.endswith(", on feat/a")
    assert "later" not in branch("show", "Ports") and "given" not in branch("history", "Ports")


def test_a_stale_unmerged_note_is_not_called_changed_or_gone(main, branch):
    branch("add", "The pool has 3.", "--name", "Pool", "--files", "src/new.py")
    shown = main("show", "Pool")
    assert "src/new.py (not merged here)" in shown and "until feat/a is merged" in shown
    assert not any(word in shown for word in ("changed", "gone", "verify"))


def test_the_feed_and_the_sessions_name_their_branches(main, branch):
    main.session("codex")
    branch.session("claude")
    rows = [line.split() for line in main("session", "list").splitlines()]
    assert {(row[0].split("-")[0], row[-2]) for row in rows} == {("codex", "main"), ("claude", "feat/a")}
    with watching(main) as line:
        assert line().endswith(" on main)\n") and line().endswith(" on feat/a revised it)\n")
    with watching(main, "--json") as line:
        assert [json.loads(line())["branch"] for _ in range(2)] == ["main", "feat/a"]


def test_a_note_without_anchors_is_unchecked_and_says_what_is_gone(main, repo):
    main("add", "Look in `src/old.ts` first.", "--name", "Start")
    (repo / "src/old.ts").unlink()
    commit(repo)
    for command in (["list"], ["search", "look"], ["show", "Start"]):
        assert "names `src/old.ts`, removed since" in main(*command)
    assert "unchecked: it has no anchors" in main("show", "Start")
    assert "unchecked" not in main("show", "Ports") and main.json("show", "Start")["freshness"] == "fresh"
    said = [each["message"] for each in main.json("doctor")["findings"]]
    assert "Anchored and holding: 1. Unchecked, for lack of anchors: 1." in said
    assert "Naming something that is gone: 1." in said


def test_gc_says_why_it_spares_a_note(main, branch, repo):
    branch("add", "The pool has 3.", "--name", "Pool", "--files", "src/new.py")
    assert f'Spared "Pool": it holds in {branch.cwd}.' in main("gc")
    git(repo, "worktree", "remove", branch.cwd)
    assert 'Spared "Pool": it holds on the trunk, or on a branch with unmerged work.' in main("gc")
    main("pin", "Pool")
    assert 'Spared "Pool": pinned.' in main("gc")


def test_gc_and_a_rule_s_preview_say_that_they_wait_for_a_bisect(main, repo):
    settled(repo / "src/db.py", "PORT = 1\n")
    git(repo, "bisect", "start")
    for command in (["gc"], ["config", "expire_stale", "on", "--dry-run"]):
        assert main(*command).startswith("Nothing is taken while a bisect is under way.\n")
    assert main.names() == ["Ports"]
