import os

import pytest

from carnet.errors import BadAnchor
from carnet.evidence.anchors import DIFF_LINES, anchor, code_diff, evidence_for, follow
from carnet.evidence.freshness import FreshnessChecker
from carnet.evidence.tree import Tree
from carnet.notes.model import Evidence
from support import git, make_repo

CART = """\
import decimal as money

def total(items):
    prices = [item.price for item in items]
    return round(sum(prices), 2)

def count(items):
    return len(items)
"""
TOTAL = "".join(CART.splitlines(keepends=True)[2:5])


@pytest.fixture
def cart(code):
    code.write("src/cart.py", CART)
    code.commit()
    return code


@pytest.mark.parametrize(
    "spec",
    [
        "src/cart.py:3-5",
        "./src/cart.py:L3-L5",
        "src/cart.py#L3-L5",
        " `src/cart.py:3-5` ",
        "`src/cart.py`: 3 – 5",
        "src/cart.py (lines 3-5)",
        "@src/../src/cart.py:3-5",
        "cart.py:3-5",
        "{}/src/cart.py:3-5",
    ],
)
def test_a_passage_can_be_written_in_many_ways(cart, spec):
    made = anchor(cart.tree, spec.format(cart.folder), [cart.folder / "src"])
    assert (made.anchor.spec, made.text) == ("src/cart.py:3-5", TOTAL)
    assert made.modified == (cart.folder / "src/cart.py").stat().st_mtime


def test_a_file_really_named_with_a_colon_wins(cart):
    cart.write("src/cart.py:3", "odd\n")
    assert anchor(cart.tree, "src/cart.py:3", []).text == "odd\n"


def test_only_small_text_files_come_with_their_text(plain):
    plain.write("big.txt", "x" * 70_000)
    plain.write("logo.png", b"\0")
    assert anchor(plain.tree, "big.txt", []).text is anchor(plain.tree, "logo.png", []).text is None


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("../outside.txt", "outside the project"),
        ("{}/../outside.txt:1", "outside the project"),
        ("link", "outside the project"),
        (".git/config", "outside the project"),
        ("nothing.py:3", "no such file"),
        ("dangling", "no such file"),
        ("src", "a folder"),
        (".", "a folder"),
        ("pipe", "not a regular file"),
        ("src/cart.py:7-9", "has 8 lines"),
        ("src/cart.py:0", "no line 0"),
        ("src/cart.py:5-3", "reversed"),
        ("src/cart.py:2", "only blank lines"),
        ("logo.png:1", "binary"),
        ("` `", "not a path"),
        (":3", "not a path"),
    ],
)
def test_a_bad_anchor_names_its_cause(cart, spec, cause):
    cart.write("logo.png", b"\0\n")
    cart.write("../outside.txt", "text\n")
    (cart.folder / "link").symlink_to("../outside.txt")
    (cart.folder / "dangling").symlink_to("nothing")
    os.mkfifo(cart.folder / "pipe")
    with pytest.raises(BadAnchor) as error:
        anchor(cart.tree, spec.format(cart.folder), [cart.folder])
    assert cause in error.value.cause


def head(folder):
    return git(folder, "rev-parse", "HEAD").strip()


@pytest.mark.parametrize(("scope", "place"), [("", "hub"), ("api", "hub/api"), ("../docs", "far/docs")])
@pytest.mark.parametrize("linked", ["elsewhere", "hub/.trees/one"])
def test_a_worktree_stands_in_for_its_repository(tmp_path, scope, place, linked):
    folders = [make_repo(tmp_path / "hub"), make_repo(tmp_path / "far/docs")]
    make_repo(tmp_path / "hub/api")
    main, worktree = tmp_path / place, tmp_path / linked
    git(main, "worktree", "add", "-q", worktree)
    git(worktree, "commit", "-q", "--allow-empty", "-m", "Ahead")
    (main / "a.txt").write_text("main\n")
    (worktree / "a.txt").write_text("branch\n")
    there, here = Tree(folders, worktree), Tree(folders, folders[0])
    made = anchor(there, "a.txt", [worktree])
    assert (made.anchor.path, made.text) == (f"{scope}/a.txt".lstrip("/"), "branch\n")
    assert made == anchor(there, made.anchor.path, [])
    assert anchor(here, str(worktree / "a.txt"), []).text == "branch\n"
    assert anchor(there, str(main / "a.txt"), []).text == "main\n"
    for evidence in (evidence_for(there, [made.anchor], tmp_path), evidence_for(there, [], worktree)):
        assert (evidence.commit, evidence.scope) == (head(worktree), scope)
    evidences = [Evidence(head(worktree), scope, (made.anchor,))]
    assert [FreshnessChecker(tree, None).verdicts(evidences, 5)[0].freshness for tree in (there, here)] == [
        "fresh",
        "stale",
    ]


def test_a_project_that_is_part_of_a_repository_follows_renames_in_a_worktree(cart, tmp_path):
    git(cart.folder, "worktree", "add", "-q", tmp_path / "other")
    tree = Tree([cart.folder / "src"], tmp_path / "other")
    made = anchor(tree, "cart.py:3-5", [tmp_path / "other"])
    evidence = evidence_for(tree, [made.anchor], tmp_path)
    git(tmp_path / "other", "mv", "src/cart.py", "src/basket.py")
    assert follow(tree, evidence, made.anchor, None) == "basket.py:3-5"


def test_the_commit_is_read_without_a_process(code, plain, work):
    git(code.folder, "pack-refs", "--all")
    commit = head(code.folder)
    work.clear()
    assert code.learn().commit == commit
    assert plain.learn().commit == ""
    assert work == []
    git(plain.folder, "init", "-q")
    assert plain.learn().commit == ""


@pytest.mark.parametrize("kept", [TOTAL, None])
def test_a_changed_passage_is_followed_and_shown(cart, kept):
    evidence = cart.learn("src/cart.py:3-5")
    about = (cart.tree, evidence, evidence.anchors[0], kept)
    assert (follow(*about), code_diff(*about)) == ("src/cart.py:3-5", "")
    cart.write("src/cart.py", "# Carts\n" + CART.replace("    return round", "    log(1)\n    return floor"))
    assert follow(*about) == "src/cart.py:4-7"
    assert code_diff(*about).splitlines()[2:] == [
        "@@ -3,3 +4,4 @@",
        " def total(items):",
        "     prices = [item.price for item in items]",
        "-    return round(sum(prices), 2)",
        "+    log(1)",
        "+    return floor(sum(prices), 2)",
    ]
    cart.move("src/cart.py", "basket.py")
    assert follow(*about) == "basket.py:4-7"
    cart.write("basket.py", CART.replace(TOTAL, ""))
    assert follow(*about) is None
    assert "-def total(items):" in code_diff(*about)


def test_an_edited_line_is_followed_rather_than_its_copy(plain):
    text = "[web]\ntimeout = 30\n[jobs]\ntimeout = 30\n"
    plain.write("a.toml", text)
    evidence = plain.learn("a.toml:2")
    plain.write("a.toml", text.replace("30", "60", 1))
    assert follow(plain.tree, evidence, evidence.anchors[0], "timeout = 30\n") == "a.toml:2"


def test_a_whole_file_is_followed_when_renamed_and_edited(cart):
    evidence = cart.learn("src/cart.py")
    (cart.folder / "src/cart.py").unlink()
    assert follow(cart.tree, evidence, evidence.anchors[0], None) is None
    cart.write("basket.py", CART + "x = 1\n")
    assert follow(cart.tree, evidence, evidence.anchors[0], None) == "basket.py"


def test_gits_text_is_not_shown_for_what_was_never_committed(cart):
    cart.write("src/cart.py", "x = 1\n")
    evidence = cart.learn("src/cart.py")
    cart.write("src/cart.py", "x = 2\n")
    assert code_diff(cart.tree, evidence, evidence.anchors[0], None).startswith("No diff")


def test_a_long_diff_is_cut_short(cart):
    evidence = cart.learn("src/cart.py")
    cart.write("src/cart.py", ("x" * 2000 + "\n") * 2000)
    lines = code_diff(cart.tree, evidence, evidence.anchors[0], None).splitlines()
    assert len(lines) == DIFF_LINES + 1
    assert max(map(len, lines)) < 600
