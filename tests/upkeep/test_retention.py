import time

import pytest

from carnet.notebook import edits, trash
from carnet.store.settings import Settings
from carnet.upkeep import retention
from carnet.watch import Watcher
from support import add, bodies, commit, configure, git, history_of, settled
from terminal import wait_until

DAY = 86_400


@pytest.fixture
def stale(book, repo):
    settled(repo / "db.py", "PORT = 5433\n")
    commit(repo)
    note = add(book, "Ports", "It is 5433.", files=["db.py"])
    (repo / "db.py").write_text("PORT = 6000\n")
    return note


def preview(book, days_on=0, **rules):
    planned = retention.plan(book, Settings(**rules), time.time() + days_on * DAY)
    return {each.note.name: each.reason for each in planned.to_trash}


def test_nothing_is_taken_by_default(book, stale):
    assert not retention.plan(book, Settings(), time.time() + 10_000 * DAY)


def test_the_preview_gives_each_notes_reason(book, repo, stale):
    add(book, "Old", "Learned long ago.")
    configure(book, aging_commits=1)
    git(repo, "commit", "-q", "--allow-empty", "-m", "Later")
    assert preview(book, expire_stale=True) == {"Ports": "stale: db.py changed"}
    assert [(name, why[:6]) for name, why in preview(book, expire_aging=True).items()] == [("Old", "aging:")]
    assert preview(book, 29, expire_days=30) == {}
    assert preview(book, 31, expire_days=30) == dict.fromkeys(("Old", "Ports"), "older than 30 days")


def test_a_pinned_note_is_spared(book, stale):
    edits.pin(book, stale)
    assert preview(book, 31, expire_stale=True, expire_days=30) == {}


def test_a_note_that_holds_in_another_checkout_is_spared(book, repo, stale, tmp_path):
    git(repo, "worktree", "add", "-q", tmp_path / "branch")
    assert preview(book, expire_stale=True) == {}
    git(repo, "worktree", "remove", tmp_path / "branch")
    assert list(preview(book, expire_stale=True)) == ["Ports"]


def test_a_moved_folder_does_not_empty_the_notebook(book, repo, stale):
    repo.rename(repo.with_name("elsewhere"))
    assert preview(book, expire_stale=True) == {}


def test_a_note_rewritten_since_the_preview_is_spared(book, stale):
    planned = retention.plan(book, retention.GC, time.time())
    add(book, "Ports", "It is 6000.", files=["db.py"])
    assert not retention.carry_out(book, planned, book.actor)
    assert bodies(book) == {"Ports": "It is 6000."}


def test_the_rules_run_when_a_sync_loop_starts_and_only_move_to_the_trash(book, stale):
    configure(book, expire_stale=True)
    with Watcher(book):
        wait_until(lambda: not bodies(book))
    assert history_of(book, "Ports") == ["It is 5433."]


def test_old_trash_and_revisions_go_by_their_own_rule(book):
    book.clock = lambda: 100 * DAY
    add(book, "Ports", "first")
    add(book, "Ports", "second")
    add(book, "Untouched", "only")
    trash.remove(book, [add(book, "Old trash", "text")])
    book.clock = lambda: 195 * DAY
    add(book, "Ports", "third")
    trash.remove(book, [add(book, "New trash", "text")])
    retention.carry_out(book, retention.plan(book, Settings(history_days=30), 200 * DAY), book.actor)
    assert (history_of(book, "Ports"), history_of(book, "Untouched")) == (["second", "third"], ["only"])
    assert [note.name for note in book.ledger.notes.trash()] == ["New trash"]
