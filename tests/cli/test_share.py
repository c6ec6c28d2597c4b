"""`carnet share`: what goes, where it is written, and what the previous release makes of it."""

import json
import shutil
from hashlib import sha256
from pathlib import Path

import pytest

from commands import Carnet
from formats.stored import ARCHIVES, make_shop
from support import commit, git, holders, settled

FOLDER = ".carnet/memory"


@pytest.fixture
def carnet(repo):
    return Carnet.switched_on(repo)


def shared_in(checkout):
    return sorted(path.name.rpartition("-")[0] for path in (checkout / FOLDER).glob("*.md"))


def test_a_note_kept_back_stays_back_until_it_is_selected(carnet, repo):
    carnet("add", "Tabs.", "--name", "Style", "--type", "convention")
    carnet("add", "Try this.", "--name", "Scratch")
    assert "nothing was changed" in carnet.run("share", "--yes", "--where", "name:typo").stderr
    assert carnet.json("share", "--yes", "--where", "type:convention")["kept_back"] == ["Scratch"]
    carnet("add", "Try that.", "--name", "Scratch")
    carnet("add", "Redis.", "--name", "Queue")
    assert carnet.json("status")["unshared"] == 1
    assert 'Kept back: "Scratch"' in carnet("share", "--yes") and shared_in(repo) == ["queue", "style"]
    carnet("share", "--yes", "--where", "name:Scratch")
    carnet("add", "Neither.", "--name", "Scratch")
    assert shared_in(repo) == ["queue", "scratch", "style"] and carnet.json("status")["unshared"] == 1


@pytest.fixture
def style_shared(carnet):
    """The note "Style" is shared, and "Scratch" is kept back."""
    carnet("add", "Tabs.", "--name", "Style", "--type", "convention")
    carnet("add", "Unsaid.", "--name", "Scratch")
    carnet("share", "--yes", "--where", "type:convention")
    return carnet


def test_only_a_filter_by_name_shares_a_note_that_is_kept_back(style_shared, repo):
    style_shared("add", "Redis.", "--name", "Queue")
    for where in ("type:finding", "-name:Queue"):
        assert style_shared.json("share", "--yes", f"--where={where}")["kept_back"] == ["Scratch"]
    assert shared_in(repo) == ["queue", "style"]
    style_shared("share", "--yes", "--where", "name:* type:finding")
    assert shared_in(repo) == ["queue", "scratch", "style"]


@pytest.mark.parametrize("private", ["Scratch", "Habits"])
def test_a_private_text_merged_into_a_shared_note_stays_back(style_shared, repo, private):
    style_shared("add", "Unsaid.", "--name", "Habits", "--type", "user")
    style_shared("merge", "Style", private, "--yes")
    assert "Style" in style_shared.json("share", "--yes")["kept_back"]
    assert holders(repo / FOLDER, "Unsaid") == []


def test_a_note_stays_back_when_the_ledger_is_made_anew(style_shared, repo):
    project = Path(style_shared.json("status")["path"])
    (project / "ledger.sqlite").unlink()
    shutil.rmtree(project / "backups", ignore_errors=True)
    assert style_shared.json("share", "--yes")["kept_back"] == ["Scratch"]
    assert shared_in(repo) == ["style"]


def test_trashing_takes_a_note_from_teammates_and_its_kept_changes_stay_back(style_shared, repo):
    style_shared("merge", "Style", "Scratch", "--yes")
    style_shared("rm", "Style")
    assert style_shared.json("status")["unshared"] == 1
    assert [each["action"] for each in style_shared.json("share", "--yes")["changes"]] == ["deleted"]
    style_shared("restore", "Style")
    assert style_shared.json("share", "--yes")["kept_back"] == ["Style"]
    assert holders(repo / FOLDER, "Unsaid") == []


def test_a_note_that_could_not_go_yet_stays_back_if_the_filter_left_it_out(carnet, repo, tmp_path):
    for name in ("feature", "spike"):
        git(repo, "worktree", "add", "-q", tmp_path / name)
        settled(tmp_path / name / f"{name}.py", "A = 1\n")
        commit(tmp_path / name)
        Carnet(tmp_path / name)("add", f"About {name}.", "--name", name)
    Carnet(tmp_path / "feature")("share", "--here", "--yes", "--where", "name:feature")
    assert carnet.json("share", "--yes")["kept_back"] == ["spike"]


def test_here_writes_this_branchs_notes_into_its_worktree(carnet, repo, tmp_path):
    sides = {}
    for name in ("feature", "other"):
        git(repo, "worktree", "add", "-q", tmp_path / name)
        settled(tmp_path / name / f"{name}.py", "A = 1\n")
        commit(tmp_path / name)
        sides[name] = Carnet(tmp_path / name)
    carnet("add", "On the trunk.", "--name", "Trunk")
    carnet("share", "--yes")
    commit(repo)
    for name, side in sides.items():
        side("add", f"About {name}.", "--name", name)
    changes = sides["feature"].json("share", "--here", "--yes")["changes"]
    assert [(each["name"], each["reason"]) for each in changes] == [
        ("feature", None),
        ("other", "it is from other, not merged here"),
    ]
    assert (shared_in(tmp_path / "feature"), git(repo, "status", "--porcelain")) == (["feature"], "")
    commit(tmp_path / "feature")
    git(repo, "merge", "-q", "--no-edit", "feature")
    assert carnet.json("status")["unshared"] == 1 and len(carnet.json("history", "feature")) == 1


@pytest.mark.parametrize("bare", [".git", ".bare", "app.git"])
def test_a_bare_repository_shares_and_reads_in_a_worktree(repo, tmp_path, bare):
    top, trunk = tmp_path / "proj", git(repo, "branch", "--show-current").strip()
    git(repo, "clone", "-q", "--bare", repo, top / bare)
    if bare == ".bare":
        settled(top / ".git", "gitdir: ./.bare\n")
    git(top / bare, "worktree", "add", "-q", top / "main", trunk)
    git(top / bare, "worktree", "add", "-q", top / "feature")
    main, feature = Carnet.switched_on(top / "main"), Carnet(top / "feature")
    main("add", "Redis.", "--name", "Queue")
    feature("share", "--yes")
    assert git(top / "main", "status", "--short") == "?? .carnet/\n" and not (top / ".carnet").exists()
    settled(top / "main" / FOLDER / "ports.md", "# Ports\nOn 5433.")
    assert sorted(feature.names()) == ["Ports", "Queue"]
    feature("add", "Tabs.", "--name", "Style")
    feature("share", "--here", "--yes")
    assert shared_in(top / "feature") == ["style"]


@pytest.fixture
def shop_of_format_1(tmp_path):
    """A checkout with a team folder that the first release wrote."""
    shop = make_shop(tmp_path / "old shop")
    shutil.copytree(ARCHIVES / "team-1", shop / FOLDER)
    commit(shop)
    return shop


def test_a_folder_of_the_first_release_is_read_whole_even_on_a_detached_head(shop_of_format_1):
    git(shop_of_format_1, "checkout", "-q", "--detach")
    carnet = Carnet.switched_on(shop_of_format_1)
    assert {note["name"]: note["files"] for note in carnet.json("list")} == {
        "Database": ["src/db.py:1-2"],
        "部署": [],
    }
    assert carnet.json("show", "Ports")["body"] == "The database is on 5433."
    status = carnet.json("status")
    assert (status["problems"], status["unshared"], carnet.json("trays")) == ([], 0, [])
    assert carnet.json("share", "--yes")["changes"] == []


def test_a_script_gets_the_author_that_the_first_release_gave_and_the_teammate_apart(shop_of_format_1):
    git(shop_of_format_1, "commit", "-q", "--amend", "--no-edit", "--author", "Tester (work) <t@example.com>")
    carnet = Carnet.switched_on(shop_of_format_1)
    carnet("add", "Mine.", "--name", "Own")
    assert "by Tester [work] (claude) via git" in carnet("show", "Database")
    for name in ("Database", "Own"):
        records = [carnet.json("show", name), *carnet.json("history", name)]
        for view in ("notes", "revisions"):
            records += carnet.json("sql", f"SELECT * FROM {view} WHERE name = '{name}'")
        ((author, sharer),) = {(each["author"], each["shared_by"]) for each in records}
        assert (author, sharer) == (("claude", "Tester [work]") if name == "Database" else (author, None))


def is_whole_in_format_1(text):
    """The first release's rule: a file is as `share` wrote it if its text and anchors have its digest."""
    (written,) = (each for each in text.split("\n") if each.startswith("carnet: "))
    line = json.loads(written.removeprefix("carnet: "))
    if line["digest"] == "deleted":
        return text == f"---\n{written}\n---\n"
    evidence = {key: line[key] for key in ("commit", "scope", "anchors", "caveat") if key in line}
    text = text.replace(written, f"carnet: {json.dumps(evidence, ensure_ascii=False)}")
    needed = {"id", "revision", "author", "created", "updated", "version", "after"}
    return needed <= line.keys() and sha256(text.encode()).hexdigest()[:12] == line["digest"]


def test_the_first_release_would_read_our_files_whole(shop_of_format_1, tmp_path):
    carnet, folder = Carnet.switched_on(shop_of_format_1), shop_of_format_1 / FOLDER
    assert [is_whole_in_format_1(path.read_text()) for path in folder.iterdir()] == [True] * 3
    settled(tmp_path / "vault/ops/deploy.md", "---\ntags: [ops]\naliases: [Ship]\n---\nOn Tuesdays.")
    carnet("import", tmp_path / "vault")
    (shop_of_format_1 / "src/retry.py").unlink()
    carnet("add", "src/retry.py is gone.", "--name", "Retries", "--files", "src/db.py", "--trigger", "make")
    carnet("lock", "Retries")
    carnet("rm", "部署")
    carnet("share", "--yes")
    assert [is_whole_in_format_1(path.read_text()) for path in folder.iterdir()] == [True] * 5
