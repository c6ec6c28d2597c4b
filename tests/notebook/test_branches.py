"""Notes on a project whose agents work on branches, in worktrees and in sparse checkouts."""

import os
import subprocess
from unittest import mock

import pytest

from carnet.errors import Conflict, NeedsReview
from carnet.gate import drafts
from carnet.notebook import edits, history, lookup, release, search, submit, trays, verify
from carnet.notebook.book import Book
from carnet.store import projects
from carnet.store.settings import Settings
from carnet.sync import sync
from carnet.upkeep import gc, retention, share, undo
from commands import Carnet
from mcp_client import connected
from support import Agent, add, commit, configure, git, holders, store_secret

OLD, NEW = "def port():\n    return 5432\n", "def port():\n    return 6000\n"


def put(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return path


@pytest.fixture
def main(book, repo):
    git(repo, "branch", "-M", "main")
    put(repo / "src/db.py", OLD)
    put(repo / "README.md", "Shop\n")
    commit(repo)
    add(book, "Ports", "The alpaca port is 5432.", files=["src/db.py:1-2"])
    return book


@pytest.fixture
def branch(main, repo, tmp_path):
    git(repo, "worktree", "add", "-q", "-b", "feat/a", tmp_path / "a")
    with Book.at(main.home, projects.find(main.home, None, tmp_path / "a")) as book:
        yield book


def correct(branch, *, committed=True, files=("src/db.py:1-2",), by=None):
    put(branch.actor.checkout / "src/db.py", NEW)
    add(branch, "Ports", "The bison port is 6000.", files=files, by=by)
    if committed:
        commit(branch.actor.checkout)


def given(book, name="Ports"):
    page = lookup.page(book, lookup.resolve(book, name))
    return page.note.revision, page.note.freshness, page.content.body.split()[1]


def checked(book, name):
    return next(note for note in lookup.notes(book) if note.name == name)


def bring_in(repo, how):
    put(repo / "other.txt", "Main has moved on.")
    commit(repo)
    if how == "merge":
        git(repo, "merge", "-q", "--no-edit", "feat/a")
    elif how == "squash":
        git(repo, "merge", "-q", "--squash", "feat/a")
        commit(repo)
    else:
        git(repo, "cherry-pick", "main..feat/a")


@pytest.mark.parametrize("files", [("src/db.py:1-2",), ()], ids=["anchored", "unanchored"])
@pytest.mark.parametrize("how", ["merge", "squash", "rebase"])
def test_each_checkout_gets_its_own_revision_until_the_work_is_merged(main, branch, repo, how, files):
    correct(branch, committed=False, files=files)
    assert (given(main), given(branch)) == ((1, "fresh", "alpaca"), (2, "fresh", "bison"))
    commit(branch.actor.checkout)
    assert given(main) == (1, "fresh", "alpaca")
    bring_in(repo, how)
    assert given(main) == (2, "fresh", "bison") and not checked(main, "Ports").unmerged


def test_the_revision_that_holds_is_given_by_every_route(main, branch, repo):
    agent = Agent(main, "codex")
    correct(branch)
    carnet = Carnet(repo, CARNET_HOME=str(main.home.root), **agent.environ)
    assert carnet.names("search", "alpaca") == ["Ports"] and carnet.names("search", "bison") == []
    assert [each.name for each in search.search(branch, "bison")] == ["Ports"] and not search.search(
        branch, "alpaca"
    )
    assert "alpaca" in carnet("context") and carnet.json("list")[0]["branch"] == "main"
    assert holders(agent.view, "alpaca") and not holders(agent.view, "bison")
    with connected(carnet) as client:
        assert client("recall_memory", files=["src/db.py"])["notes"][0]["text"] == "The alpaca port is 5432."
        assert client("read_memory", name="Ports")["revision"] == 1
        bring_in(repo, "squash")
        reply = client("search_memory", query="bison")
    assert reply["notes"][0]["branch"] == "feat/a" and "corrected" in reply["notices"][0]


def test_a_text_that_was_corrected_because_it_was_wrong_never_comes_back(main, branch):
    add(branch, "Ports", "The camel port is 5432.", files=["src/db.py:1-2"])
    correct(branch)
    assert given(main) == (2, "fresh", "camel")
    put(branch.actor.checkout / "README.md", "Changed\n")
    add(main, "Readme", "The wrong text.", files=["src/db.py"])
    add(main, "Readme", "The right text.", files=["README.md"])
    put(main.actor.checkout / "README.md", "Changed too\n")
    assert given(main, "Readme") == (2, "stale", "right")


def test_writing_from_the_revision_that_holds_here_is_no_conflict_and_leaves_the_branchs(main, branch, repo):
    correct(branch)
    add(main, "Ports", "The camel port is 5432.", files=["src/db.py:1-2"], base=1)
    assert (given(main), given(branch)) == ((3, "fresh", "camel"), (2, "fresh", "bison"))
    with pytest.raises(Conflict):
        add(main, "Ports", "The dingo port.", base=1)
    edits.rename(main, lookup.named(main, "Ports"), "Database")
    assert (given(main, "Database")[2], given(branch, "Database")[2]) == ("camel", "bison")
    assert branch.content(lookup.named(branch, "Database")).name == "Database"
    bring_in(repo, "merge")
    assert given(main, "Database") == (2, "fresh", "bison")


def test_undoing_the_branchs_session_takes_its_revision_away_there_too(main, branch):
    agent = Agent(branch, "claude")
    correct(branch, by=agent.actor)
    undo.undo(main, agent.record)
    assert (given(main)[1:], given(branch)[1:]) == (("fresh", "alpaca"), ("stale", "alpaca"))


@pytest.mark.parametrize("ending", ["merge", "squash", "rebase", "deleted"])
def test_a_note_from_unmerged_work_is_marked_and_ranks_last_until_the_branch_ends(main, branch, repo, ending):
    add(branch, "Plan", "The alpaca port plan, before any commit.")
    put(branch.actor.checkout / "README.md", "Shop, on a branch\n")
    commit(branch.actor.checkout)
    add(branch, "Spike", "The alpaca port spike: alpaca, alpaca.")
    assert [(n.name, n.unmerged_mark, n.freshness) for n in lookup.notes(main)] == [
        ("Ports", "", "fresh"),
        ("Spike", "from feat/a, not merged here", "fresh"),
        ("Plan", "from feat/a, not merged here", "fresh"),
    ]
    assert search.servable(main, "alpaca spike", 5).notes[0].name == "Ports"
    assert not any(note.unmerged for note in lookup.notes(branch))
    if ending == "deleted":
        git(repo, "worktree", "remove", branch.actor.checkout)
        git(repo, "branch", "-D", "feat/a")
    else:
        bring_in(repo, ending)
        put(repo / "README.md", "Shop, changed again\n")
        commit(repo)
    assert [(note.unmerged, note.freshness) for note in lookup.notes(main)] == [(False, "fresh")] * 3


def test_a_note_from_the_trunk_is_not_marked_on_an_older_branch(main, branch, repo):
    put(repo / "later.py", "X = 1\n")
    commit(repo)
    add(main, "Rule", "Release on Tuesdays.")
    add(main, "Later", "About X.", files=["later.py"])
    assert not checked(branch, "Rule").unmerged
    assert checked(branch, "Later").reason == "from main, not merged here: later.py is only there"


@pytest.mark.parametrize("committed", [True, False])
def test_code_that_only_the_branch_has_is_not_gone_and_its_diff_runs_forwards(main, branch, committed):
    put(branch.actor.checkout / "src/new.py", "NEW = 1\n")
    put(branch.actor.checkout / "src/db.py", NEW)
    add(branch, "New", "It is new.", files=["src/new.py"])
    add(branch, "Changed", "It has changed.", files=["src/db.py:1-2"])
    if committed:
        commit(branch.actor.checkout)
    assert checked(main, "New").reason == "from feat/a, not merged here: src/new.py is only there"
    diffs = [verify.anchor_states(main, checked(main, name))[0].diff for name in ("New", "Changed")]
    assert "+NEW = 1" in diffs[0] and "gone" not in diffs[0]
    assert "-    return 5432\n+    return 6000" in diffs[1]


def commits_at(repo, count, time):
    with mock.patch.dict(os.environ, GIT_AUTHOR_DATE=f"{int(time)} +0000"):
        for _ in range(count):
            commit(repo)


def test_after_a_rebase_a_note_ages_by_the_commits_made_since_it_was_learned(main, branch, repo):
    configure(branch, aging_commits=3)
    work, now = branch.actor.checkout, branch.clock()
    commits_at(repo, 5, now - 3_600)
    put(work / "spike.txt", "Spike")
    commits_at(work, 1, now - 60)
    add(branch, "Spike", "A minute old.")
    git(work, "rebase", "-q", "main")
    commits_at(work, 2, now + 60)
    assert checked(branch, "Spike").freshness == "fresh"
    commits_at(work, 1, now + 60)
    assert checked(branch, "Spike").freshness == "aging"


def trashed_by_gc(book):
    return [each.note.name for each in gc.collect(book, dry_run=True)[0].to_trash]


def test_gc_spares_what_holds_on_a_branch_that_is_not_checked_out(main, branch, repo):
    put(branch.actor.checkout / "src/new.py", "NEW = 1\n")
    add(branch, "New", "It is new.", files=["src/new.py"])
    add(
        branch,
        "Dropped",
        "It was never committed.",
        files=[str(put(branch.actor.checkout / "x.py", "1"))],
    )
    (branch.actor.checkout / "x.py").unlink()
    commit(branch.actor.checkout)
    git(repo, "worktree", "remove", branch.actor.checkout)
    put(repo / "src/db.py", NEW)
    commit(repo)
    assert trashed_by_gc(main) == ["Dropped"]
    git(repo, "branch", "-D", "feat/a")
    assert sorted(trashed_by_gc(main)) == ["Dropped", "New", "Ports"]


def test_gc_on_a_branch_spares_what_holds_on_the_trunk(main, repo):
    git(repo, "switch", "-qc", "feat/b")
    put(repo / "src/db.py", NEW)
    commit(repo)
    assert checked(main, "Ports").freshness == "stale" and trashed_by_gc(main) == []


def test_retention_spares_the_revision_that_another_checkout_is_given(main, branch):
    add(main, "Ports", "The camel port is 5432.", files=["src/db.py:1-2"])
    correct(branch)
    retention.carry_out(
        main, retention.plan(main, Settings(history_days=1), main.clock() + 10**6), main.actor
    )
    assert [each.number for each in history.revisions(main, lookup.named(main, "Ports"))] == [2, 3]


@pytest.mark.parametrize("operation", ["rebase", "merge", "bisect"])
def test_nothing_is_taken_while_git_is_in_the_middle_of_something(main, branch, repo, operation):
    correct(branch)
    put(repo / "src/db.py", "def port():\n    return 7000\n")
    add(main, "Gone", "About a file.", files=[str(put(repo / "gone.py", "1"))])
    (repo / "gone.py").unlink()
    commit(repo)
    assert trashed_by_gc(main) == ["Gone"]
    if operation == "bisect":
        git(repo, "bisect", "start")
    else:
        with pytest.raises(subprocess.CalledProcessError):
            git(branch.actor.checkout, operation, "main")
    plan = retention.plan(main, Settings(expire_stale=True, expire_days=1), main.clock() + 10**6)
    assert not plan and plan.paused == f"a {operation} is under way"


def test_a_file_outside_a_sparse_checkout_is_checked_in_git_and_its_notes_are_spared(main, repo):
    put(repo / "web/app.js", "let a = 1\n")
    commit(repo)
    add(main, "Web", "About the app.", files=["web/app.js"])
    put(repo / "web/app.js", "let a = 2\n")
    commit(repo)
    git(repo, "sparse-checkout", "set", "docs")
    assert not (repo / "src").exists() and given(main) == (1, "fresh", "alpaca")
    assert checked(main, "Web").reason == "web/app.js changed"
    assert not retention.plan(main, Settings(expire_stale=True, expire_days=1), main.clock() + 10**6)


def test_sharing_holds_back_a_text_from_unmerged_work_and_names_no_branch(main, branch, repo):
    share.share(main, share.plan(main))
    [file] = (repo / ".carnet/memory").iterdir()
    assert "branch" not in file.read_text()
    correct(branch)
    assert [each.reason for each in share.plan(main).skipped] == [
        "its latest text is from feat/a, not merged here"
    ]


def test_revisions_the_feed_and_sessions_record_the_branch(main, branch):
    agent = Agent(branch, "claude")
    correct(branch, by=agent.actor)
    note = lookup.named(branch, "Ports")
    assert [each.evidence.branch for each in history.revisions(main, note)] == ["main", "feat/a"]
    assert [event.branch for event in main.ledger.events.latest()] == ["main", "feat/a"]
    assert main.ledger.sessions.get(agent.record.id).branch == "feat/a"


def test_a_secret_in_a_branchs_name_is_not_kept(main, repo):
    git(repo, "switch", "-qc", "fix/plum-harbour-lantern")
    Agent(main, "claude")
    add(main, "Before", "Written before it was stored.")
    store_secret(main, "plum-harbour-lantern")
    sync(main)
    Agent(main, "codex")
    add(main, "After", "Written afterwards.")
    assert not holders(main.home.root, "plum-harbour-lantern") and len(main.notes()) == 3


def switch_and_change(repo, branch="feat/b"):
    git(repo, "switch", "-qc", branch)
    put(repo / "src/db.py", NEW)
    commit(repo)


def test_a_correction_that_is_released_on_another_branch_leaves_that_branch_its_revision(main, repo):
    configure(main, review=True)
    switch_and_change(repo)
    agent = Agent(main, "claude")
    with pytest.raises(NeedsReview):
        submit.add(main, drafts.from_text("The bison port.", agent.actor, name="Ports", files=["src/db.py"]))
    git(repo, "switch", "-q", "main")
    release.release(main, trays.kept(main)[0])
    assert given(main) == (1, "fresh", "alpaca")


def test_an_edit_by_hand_takes_no_branchs_text_away(main, repo):
    def edit(old, new):
        path = main.path(main.notes()[0])
        put(path, path.read_text().replace(old, new))
        sync(main, wait=5)

    switch_and_change(repo)
    edit("alpaca", "bison")
    git(repo, "switch", "-q", "main")
    assert given(main) == (1, "fresh", "alpaca")
    edit("bison", "camel")
    assert given(main) == (1, "fresh", "alpaca")
    git(repo, "switch", "-q", "feat/b")
    assert given(main) == (3, "fresh", "camel")


def test_a_correction_anchored_in_another_worktree_leaves_this_one_its_revision(main, branch):
    add(main, "Ports", "The bison port.", files=[str(put(branch.actor.checkout / "src/db.py", NEW))])
    assert (given(main)[2], given(branch)[2]) == ("alpaca", "bison")


def test_a_verified_text_that_is_then_found_wrong_does_not_come_back(main, branch):
    put(branch.actor.checkout / "src/db.py", NEW)
    verify.verify(branch, lookup.named(branch, "Ports"))
    add(branch, "Ports", "The bison port.", files=["src/db.py:1-2"])
    assert given(main)[1:] == ("stale", "bison")


def test_a_text_without_anchors_gives_way_to_one_whose_code_is_here(main, branch, repo):
    correct(branch, files=())
    git(repo, "worktree", "remove", branch.actor.checkout)
    git(repo, "branch", "-D", "feat/a")
    assert given(main)[2] == "alpaca"


def test_a_busy_branch_does_not_push_out_the_trunks_revision(main, branch):
    for number in range(14):
        put(branch.actor.checkout / "src/db.py", f"def port():\n    return {number}\n")
        add(branch, "Ports", f"The port{number} is new.", files=["src/db.py:1-2"])
    assert given(main)[2] == "alpaca"


def test_merged_work_is_not_marked_again_when_its_branch_goes_on_or_its_name_is_reused(main, repo):
    switch_and_change(repo)
    add(main, "Merged", "At the tip.")
    git(repo, "switch", "-q", "main")
    git(repo, "merge", "-q", "--no-ff", "--no-edit", "feat/b")
    for step in (["switch", "-q", "feat/b"], ["switch", "-qc", "feat/b"]):
        git(repo, *step)
        put(repo / "more.txt", str(step))
        commit(repo)
        git(repo, "switch", "-q", "main")
        assert not checked(main, "Merged").unmerged
        git(repo, "branch", "-D", "feat/b")


def test_a_note_written_before_its_branchs_first_commit_is_not_aged_by_a_rebase(main, branch, repo):
    configure(branch, aging_commits=3)
    commits_at(repo, 5, branch.clock() - 3_600)
    add(branch, "Spike", "A minute old.")
    git(branch.actor.checkout, "rebase", "-q", "main")
    assert checked(branch, "Spike").freshness == "fresh"


def test_in_one_checkout_no_rule_takes_what_the_trunk_or_unmerged_work_needs(main, repo):
    git(repo, "switch", "-qc", "feat/b")
    put(repo / "src/db.py", NEW)
    assert trashed_by_gc(main) == []
    commit(repo)
    add(main, "Anchored", "On the branch.", files=["src/db.py"])
    add(main, "Plain", "On the branch too.")
    for name in ("feat/b", "main"):
        git(repo, "switch", "-q", name)
        plan = retention.plan(main, Settings(expire_days=1), main.clock() + 10**6)
        assert [each.note.name for each in plan.to_trash] == ["Ports"]
