import pytest

from carnet.errors import BadAnchor
from carnet.evidence.anchors import anchor, evidence_for
from carnet.evidence.specs import places
from carnet.evidence.tree import Tree
from support import git


@pytest.fixture
def worktree(code):
    for path in ("src/db.py", "C#/Program.cs", "my docs/é.md"):
        code.write(path, "main\n")
    code.commit()
    folder = code.folder / ".trees/a"
    git(code.folder, "worktree", "add", "-q", "-b", "feat/a", folder)
    (folder / "src/db.py").write_text("branch\n")
    (folder / "src/new.py").write_text("new\n")
    git(folder, "commit", "-qam", "Change")
    (code.folder.parent / "link").symlink_to(code.folder)
    return folder


@pytest.mark.parametrize(
    ("spec", "path"),
    [
        ("{top}/.trees/a/src/db.py", "src/db.py"),
        (".trees/a/src/new.py", "src/new.py"),
        ("{top}/../link/src/db.py", "src/db.py"),
        ("file://{top}/src/db.py#L1", "src/db.py"),
        ("file://localhost{top}/my%20docs/%C3%A9.md", "my docs/é.md"),
        ("file://{top}/C%23/Program.cs", "C#/Program.cs"),
        ("@src/db.py", "src/db.py"),
        ("src/db.py (lines 1-2)", "src/db.py"),
        ("src/db.py::Pool::close", "src/db.py"),
        ("src/db.py::L2", "src/db.py"),
        ("C#/Program.cs", "C#/Program.cs"),
        ("C#/Program.cs:1", "C#/Program.cs"),
        ("@src/gone.py:3-4", "src/gone.py"),
        ("src/gone.py::name", "src/gone.py"),
        ("src/", "src"),
        (".", ""),
        ("{top}/.trees/a", ""),
    ],
)
def test_a_path_is_read_however_it_is_written(code, worktree, spec, path):
    assert places(code.tree, spec.format(top=code.folder), [code.folder])[0] == path


def test_a_relative_path_is_tried_from_each_base_and_what_exists_comes_first(code, worktree):
    bases = [code.folder / "src", code.folder]
    assert places(code.tree, "src/db.py", bases) == ["src/db.py", "src/src/db.py"]
    assert places(code.tree, "gone.py", bases) == ["src/gone.py", "gone.py"]
    assert places(code.tree, ".", bases) == ["src"]


def test_a_link_in_the_project_means_its_target_too(code, worktree):
    (code.folder / "lib").symlink_to("src")
    assert places(code.tree, "lib/db.py", [code.folder]) == ["lib/db.py", "src/db.py"]


@pytest.mark.parametrize("spec", ["", "/etc/hosts", "../x", "a\0b", "file:///a%00b", "\ud800", "x" * 5000])
def test_what_is_no_path_in_the_project_has_no_place(code, spec):
    assert places(code.tree, spec, [code.folder]) == []


def test_a_path_into_another_worktree_means_that_worktrees_file(code, worktree):
    for spec in (f"{worktree}/src/db.py", ".trees/a/src/db.py", f"{code.folder}/../link/.trees/a/src/db.py"):
        made = anchor(code.tree, spec, [code.folder])
        assert (made.anchor.path, made.text) == ("src/db.py", "branch\n")
    made = anchor(code.tree, f"{worktree}/src/new.py", [])
    evidence = evidence_for(made.tree, [made.anchor], code.folder)
    assert (evidence.commit, evidence.branch) == (git(worktree, "rev-parse", "HEAD").strip(), "feat/a")
    (worktree / "src/db.py").unlink()
    with pytest.raises(BadAnchor, match="no such file"):
        anchor(code.tree, f"{worktree}/src/db.py", [])


def test_from_a_worktree_a_path_into_the_main_folder_means_mains_file_if_there_is_one(code, worktree):
    tree = Tree([code.folder], worktree)
    assert anchor(tree, f"{code.folder}/src/db.py", []).text == "main\n"
    assert anchor(tree, f"{code.folder}/src/new.py", []).text == "new\n"
    assert anchor(tree, "src/db.py", [code.folder]).text == "branch\n"
