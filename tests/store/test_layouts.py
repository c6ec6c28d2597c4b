"""Worktrees of repositories whose git folder is somewhere else, and settings given to git by variables."""

import os

import pytest

from carnet.evidence import git as carnet_git
from carnet.notebook import checks
from carnet.notebook.book import Book
from carnet.store import project_setup, projects
from carnet.upkeep import retention
from support import add, commit, git, make_repo, settled, switched_on, verdicts


def with_code(repo):
    settled(repo / "db.py", "port = 1\n")
    commit(repo)
    return repo


def submodule_in(outer, tmp_path, path="vendor/libs/db #1"):
    source = with_code(make_repo(tmp_path / "source"))
    git(outer, "-c", "protocol.file.allow=always", "submodule", "add", "-q", source, path)
    commit(outer)
    return outer / path


def separate(folder, tmp_path):
    git(tmp_path, "init", "-q", f"--separate-git-dir={tmp_path / 'store.git'}", folder)
    return with_code(folder)


@pytest.fixture(params=["submodule", "submodule alone", "in a worktree", "separate", "separate in a hub"])
def layout(request, repo, tmp_path):
    """The project's folder, a worktree of a repository in it, and the anchor path of that one's file."""
    if request.param == "separate":
        inner = project = separate(tmp_path / "app", tmp_path)
    elif request.param == "separate in a hub":
        inner, project = separate(tmp_path / "hub/app", tmp_path), tmp_path / "hub"
    else:
        inner = submodule_in(repo, tmp_path)
        project = inner if request.param == "submodule alone" else repo
    path = str((inner / "db.py").relative_to(project))
    if request.param == "in a worktree":
        git(repo, "worktree", "add", "-q", side := tmp_path / "side")
        git(side, "-c", "protocol.file.allow=always", "submodule", "update", "-q", "--init")
        inner = side / inner.relative_to(repo)
    git(inner, "worktree", "add", "-q", tmp_path / "fix")
    return project, tmp_path / "fix", path


def test_the_worktree_belongs_to_the_project_and_gc_spares_what_holds_there(home, layout):
    project, worktree, path = layout
    with switched_on(home, project) as book:
        place = projects.find(home, None, worktree)
        assert (place.project.id, place.checkout) == (book.project.id, worktree)
        settled(worktree / "db.py", "port = 22\n")
        with Book.at(home, place) as there:
            assert add(there, "Port", "It is 22.", files=["db.py"]).files == (path,)
            assert verdicts(there) == {"Port": "fresh"}
        assert verdicts(book) == {"Port": "stale"}
        assert worktree in checks.checkouts(book)
        assert not retention.plan(book, retention.GC, book.clock())


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("kind", ["submodule", "separate"])
def test_switching_on_in_both_checkouts_makes_one_project(home, repo, tmp_path, kind, order):
    main = submodule_in(repo, tmp_path) if kind == "submodule" else separate(tmp_path / "app", tmp_path)
    git(main, "worktree", "add", "-q", tmp_path / "fix")
    first, second = [main, tmp_path / "fix"][::order]
    with switched_on(home, first) as book:
        add(book, "Port", "It is 1.", files=["db.py"])
    assert project_setup.switch_on(home, second).id == book.project.id
    with switched_on(home, second) as other:
        assert verdicts(other) == {"Port": "fresh"}


@pytest.mark.parametrize("way", ["COUNT", "PARAMETERS", "GLOBAL", "SYSTEM"])
def test_safe_directory_is_honoured_from_variables(repo, tmp_path, monkeypatch, way):
    if os.getuid():
        pytest.skip("only root can give a repository to another user")
    with_code(repo)
    os.chown(repo, 4321, 4321)
    assert carnet_git.files(repo) == []
    file = settled(tmp_path / "gitconfig", f"[safe]\ndirectory = {repo}\n")
    variables = {
        "COUNT": {"COUNT": 1, "KEY_0": "safe.directory", "VALUE_0": repo},
        "PARAMETERS": {"PARAMETERS": f"'safe.directory={repo}'"},
        "GLOBAL": {"GLOBAL": file},
        "SYSTEM": {"SYSTEM": file, "NOSYSTEM": 0},
    }
    for name, value in variables[way].items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", str(value))
    assert carnet_git.files(repo) == ["db.py"]


def test_variables_that_redirect_git_are_dropped(home, repo, tmp_path, monkeypatch):
    first = git(with_code(repo), "rev-list", "--max-parents=0", "HEAD").strip()
    other = make_repo(tmp_path / "other")
    monkeypatch.setenv("GIT_DIR", str(other / ".git"))
    monkeypatch.setenv("GIT_OBJECT_DIRECTORY", str(other / ".git/objects"))
    assert carnet_git.last_commits(repo, "HEAD", 9)[-1][0] == first
    assert f"commit:{first}" in project_setup.switch_on(home, repo).marks[str(repo)]
