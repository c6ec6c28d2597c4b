"""`--where` on the bulk commands, and `retype`."""

import os
import pty
import subprocess

import carnet as api
from support import commit, git


def write(repo, *names, **options):
    with api.open(repo) as notebook:
        for name in names:
            notebook.add(f"All about {name}.", name=name, **options)


def commit_files(repo, files):
    for name, text in files.items():
        (repo / name).parent.mkdir(exist_ok=True)
        (repo / name).write_text(text)
    commit(repo)


def test_one_filter_serves_every_bulk_command(carnet, repo, tmp_path):
    write(repo, "log-1", "log-2", type="lesson")
    write(repo, "logs")
    logs = ("--where", "name:log-*")
    assert carnet.names("list", *logs, "--sort", "name") == ["log-1", "log-2"]
    assert carnet.names("list", *logs, "--where", "-log-1", "--type", "finding") == ["log-2"]
    assert carnet.names("search", "about", "--where", "-type:lesson") == ["logs"]
    assert [each["pinned"] for each in carnet.json("pin", *logs)] == [True, True]
    assert carnet.json("pin", "log-1", "--off") == {"name": "log-1", "pinned": False}
    assert carnet.json("export", tmp_path / "out", "--where", "is:pinned")["notes"] == 1
    assert len(carnet.json("rm", *logs)) == 2 and carnet.names() == ["logs"]
    assert carnet.names("list", "--trash", "--where", '"about log-2"') == ["log-2"]
    assert len(carnet.json("restore", "--where", "type:lesson")) == 2
    assert carnet.json("rm", "--where", "name:log") == []


def test_a_doubtful_selection_changes_nothing(carnet, repo):
    write(repo, "one")
    assert "empty" in carnet.refuses("rm", "--where", "")
    assert "nmae: is not a filter" in carnet.refuses("rm", "--where", "-nmae:one")
    assert "not both" in carnet.refuses("rm", "one", "--where", "one", status=2)
    assert "NAME" in carnet.refuses("rm", status=2)
    assert "--yes" in carnet.refuses("rm", "--purge", "--where", "one")
    assert carnet.names() == ["one"]


def test_trashing_more_than_twenty_by_a_filter_asks_first(carnet, repo):
    write(repo, *(f"log-{number}" for number in range(21)))
    assert "--yes" in carnet.refuses("rm", "--where", "name:log-*")
    ours, theirs = pty.openpty()
    asking = carnet.start("rm", "--where", "name:log-*", stdin=theirs, stderr=subprocess.PIPE)
    os.write(ours, b"n\n")
    said = asking.communicate(timeout=60)[1]
    os.close(ours)
    os.close(theirs)
    assert "and 11 more" in said and "Move 21 notes to the trash?" in said
    assert len(carnet.names()) == 21
    assert len(carnet.json("rm", "--where", "name:log-*", "--yes")) == 21


def test_retyping_keeps_the_author_and_does_not_make_a_stale_note_fresh(carnet, repo):
    commit_files(repo, {"a.py": "limit = compute(1)\n"})
    carnet.session("codex")("add", "The limit.", "--name", "limit", "--type", "lesson", "--files", "a.py")
    (repo / "a.py").write_text("other = 2\n")
    assert "is now of type pitfall" in carnet("retype", "gotcha", "--where", "type:lesson")
    note = carnet.json("show", "limit")
    assert (note["type"], note["author"], note["freshness"]) == ("pitfall", "codex", "stale")
    assert carnet.json("retype", "pitfall", "limit")[0]["outcome"] == "unchanged"
    assert "pitfal" in carnet.refuses("retype", "pitfal", "limit", status=2)


def test_an_agent_cannot_probe_a_stale_note_and_its_retype_waits_for_review(carnet, repo):
    commit_files(repo, {"a.py": "limit = compute(1)\n"})
    carnet("add", "Zanzibar.", "--name", "limit", "--files", "a.py")
    write(repo, "plain")
    (repo / "a.py").write_text("other = 2\n")
    agent = carnet.session("codex")
    assert carnet.names("list", "--where", "zanzibar") == ["limit"]
    assert agent.names("list", "--where", "zanzibar") == []
    carnet("config", "review", "on")
    assert agent.json("retype", "decision", "plain")[0]["outcome"] == "pending"
    assert carnet.names("list", "--type", "decision") == []


def test_verifying_many_goes_on_past_one_that_fails(carnet, repo):
    commit_files(repo, {"a.py": "a = compute(1)\n", "b.py": "b = compute(2)\n"})
    for name in "ab":
        carnet("add", f"About {name}.", "--name", name, "--files", f"{name}.py")
    (repo / "a.py").write_text("a = compute(3)\n")
    (repo / "b.py").unlink()
    assert 'Left "b" as it was' in carnet.refuses("verify", "--where", "is:stale")
    assert carnet.names("list", "--where", "is:stale") == ["b"]


def test_notes_are_selected_by_branch_and_by_what_is_gone_and_sorted_by_use(carnet, repo):
    commit_files(repo, {"src/old.py": "def old_way():\n    return 1\n"})
    carnet("add", "See `src/old.py`.", "--name", "first")
    git(repo, "switch", "-qc", "feat/new")
    git(repo, "rm", "-q", "src/old.py")
    git(repo, "commit", "-qm", "Remove it")
    write(repo, "second")
    assert carnet.names("list", "--where", "branch:feat/*") == ["second"]
    carnet.session("codex")("show", "first")
    assert carnet.names("list", "--sort", "use") == ["first", "second"]
    assert carnet.names("list", "--where", "is:unused") == ["second"]
    carnet("lock", "first")
    assert carnet.json("show", "first")["locked"] and "first (locked)" in carnet("list")
    assert carnet.names("rm", "--where", "is:gone") == ["first"]
