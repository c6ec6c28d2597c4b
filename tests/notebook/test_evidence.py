"""Anchors and freshness, as the notebook uses them. `tests/evidence` has the matching itself."""

import os
import time

import pytest

from carnet.errors import BadAnchor, Withheld
from carnet.gate import drafts
from carnet.notebook import edits, erase, history, lookup, search, trash, verify, write
from carnet.notebook.book import Book
from carnet.sources.importers import folder
from carnet.store import project_setup, projects
from carnet.sync import sync
from carnet.upkeep import export
from carnet.watch import Watcher
from fake_secrets import fake_key
from support import Agent, add, commit, git, holders, make_repo, settled, store_secret, switched_on, verdicts
from terminal import wait_until

CODE = """\
import time

def refresh(token):
    if token.expired():
        return renew(token, retries=3)
    return token

def logout(user):
    user.sessions.clear()
"""
CHANGED = CODE.replace("retries=3", "retries=5")
TEXT = "Refreshing tries thrice."


@pytest.fixture
def code(repo):
    path = settled(repo / "src/auth.py", CODE)
    commit(repo)
    return path


@pytest.fixture
def note(book, code):
    return add(book, "Retries", TEXT, files=["src/auth.py:3-6"], description="How often it renews")


def as_agent(book, session):
    return Book(book.home, book.project, session.actor)


def test_every_note_records_its_commit(book, repo):
    assert add(book, "Plain", "No anchors.").evidence.commit == git(repo, "rev-parse", "HEAD").strip()


def test_a_note_goes_stale_with_its_passage_and_fresh_when_that_is_reverted(book, code, note):
    code.write_text(CODE.replace("clear()", "drop()"))
    assert verdicts(book) == {"Retries": "fresh"}
    code.write_text(CHANGED)
    assert [(n.freshness, n.reason) for n in lookup.notes(book)] == [("stale", "src/auth.py:3-6 changed")]
    code.write_text(CODE)
    assert verdicts(book) == {"Retries": "fresh"}


def test_a_stale_note_leaves_search_and_the_view_and_is_named_with_the_reason(book, code, note, session):
    sync(book)
    assert (session.view / note.file).exists()
    code.write_text(CHANGED)
    sync(book)
    found = search.servable(book, "refreshing", 10)
    assert (found.notes, [(n.name, n.summary) for n in found.withheld]) == ([], [("Retries", "")])
    assert "Retries: src/auth.py:3-6 changed" in (session.view / "MEMORY.md").read_text()
    assert holders(session.view, "thrice") == holders(session.view, "How often") == []


def test_an_agent_reaches_a_stale_text_by_no_route(book, code, note, session):
    code.write_text(CHANGED)
    with as_agent(book, session) as agent:
        for read in (lookup.page, edits.text_of, history.diff):
            with pytest.raises(Withheld, match="changed"):
                read(agent, note)
        assert [each.content.body for each in history.revisions(agent, note)] == [""]
        assert [(n.name, n.summary) for n in lookup.notes(agent)] == [("Retries", "")]
    assert lookup.page(book, note).content.body == TEXT


def test_a_note_is_stale_in_one_worktree_and_fresh_in_another(book, repo, note, session, tmp_path):
    git(repo, "worktree", "add", "-q", tmp_path / "branch")
    (tmp_path / "branch/src/auth.py").write_text(CHANGED)
    with Book.at(book.home, projects.find(book.home, None, tmp_path / "branch")) as there:
        other = Agent(there, "codex")
        assert (verdicts(book), verdicts(there)) == ({"Retries": "fresh"}, {"Retries": "stale"})
    sync(book)
    assert [(each.view / note.file).exists() for each in (session, other)] == [True, False]
    git(repo, "worktree", "remove", "--force", tmp_path / "branch")
    sync(book)
    assert list(book.layout.root.rglob("branch-*")) == []


def test_a_running_loop_keeps_the_view_true(book, code, note, session):
    with Watcher(book):
        wait_until((session.view / note.file).exists)
        code.write_text(CHANGED)
        wait_until(lambda: not (session.view / note.file).exists())


def test_readers_are_told_where_a_moved_passage_is_now(book, code, note, session):
    code.write_text("# Moved down.\n\n" + CODE)
    sync(book)
    assert lookup.notes(book)[0].files == ("src/auth.py:5-8",)
    assert "src/auth.py:5-8" in (session.view / note.file).read_text()


def test_verify_follows_changed_code_and_leaves_the_text_its_authors(book, code, session):
    note = add(book, "Retries", TEXT, files=["src/auth.py:3-6"], by=session.actor)
    code.write_text("# Moved down.\n\n" + CHANGED)
    (exhibit,) = verify.anchor_states(book, note)
    assert "-        return renew(token, retries=3)\n+        return renew(token, retries=5)" in exhibit.diff
    renewed = verify.verify(book, note).note
    assert (renewed.files, renewed.author, renewed.revision) == (("src/auth.py:5-8",), "claude", 2)
    assert verdicts(book) == {"Retries": "fresh"}


def test_verify_needs_to_be_told_where_vanished_code_is(book, repo, code, note):
    code.unlink()
    with pytest.raises(BadAnchor, match="gone"):
        verify.verify(book, note)
    settled(repo / "tokens.py", "RETRIES = 3\n")
    assert verify.verify(book, note, ["tokens.py"]).note.files == ("tokens.py",)


def test_only_rewriting_renews_a_stale_note(book, code, note):
    code.write_text(CHANGED)
    note = edits.rename(book, note, "Renewals").note
    note = edits.save(book, note, edits.text_of(book, note).replace("finding", "pitfall")).note
    note = trash.restore(book, trash.remove(book, [note])[0])
    assert verdicts(book) == {"Renewals": "stale"}
    note = edits.save(book, note, edits.text_of(book, note).replace("thrice", "five times")).note
    assert verdicts(book) == {"Renewals": "fresh"}
    history.rollback(book, note, 1)
    assert verdicts(book) == {"Renewals": "stale"}


def test_writing_the_same_text_again_renews_it(book, code, note):
    code.write_text(CHANGED)
    again = add(book, "Retries", TEXT, files=["src/auth.py:3-6"], description="How often it renews")
    assert (again.revision, verdicts(book)) == (2, {"Retries": "fresh"})


@pytest.mark.parametrize("spec", ["../outside.py", "src/auth.py:90-99", "src/absent.py"])
def test_a_bad_anchor_refuses_a_direct_write_but_not_an_inbox_note(book, code, session, spec):
    with pytest.raises(BadAnchor):
        add(book, "Direct", TEXT, files=[spec])
    session.drop("note.md", f"---\nname: Dropped\nfiles: [{spec}, src/auth.py]\n---\n{TEXT}")
    sync(book)
    (note,) = book.notes()
    assert (note.files, len(note.evidence.anchors)) == ((spec, "src/auth.py"), 1)
    assert f"Bad anchor: {spec}" in session.receipts()
    assert verdicts(book) == {"Dropped": "aging"}


def test_an_inbox_note_whose_file_was_deleted_before_its_intake_is_stale(book, code, session):
    session.drop("note.md", f"---\nname: Late\nfiles: [src/auth.py:3-6]\n---\n{TEXT}")
    code.unlink()
    sync(book)
    assert verdicts(book) == {"Late": "stale"}


def test_leaving_out_files_does_not_make_a_stale_text_fresh(book, code, note):
    code.write_text(CHANGED)
    said = write.write(book, drafts.from_text(TEXT, book.actor, name="Retries"))
    assert "still withheld" in str(said) and verdicts(book) == {"Retries": "stale"}
    said = write.write(book, drafts.from_text("Five times now.", book.actor, name="Retries"))
    assert "no longer anchored" in str(said) and verdicts(book) == {"Retries": "fresh"}


def test_an_old_file_put_back_by_hand_brings_its_old_anchors(book, code, note):
    old = book.path(note).read_bytes()
    code.write_text(CHANGED)
    add(book, "Retries", "Five times now.", files=["src/auth.py:3-6"])
    settled(book.path(note), old)
    sync(book)
    assert verdicts(book) == {"Retries": "stale"}


def test_anchors_hold_after_an_added_folder_is_renamed_and_re_attached(book, tmp_path):
    path = settled(make_repo(tmp_path / "lib") / "auth.py", CODE)
    book.project = project_setup.add_folder(book.home, book.project.id, path.parent)
    add(book, "Retries", TEXT, files=[f"{path}:3-6"])
    book.project = project_setup.reattach(
        book.home, book.project.id, path.parent, path.parent.rename(tmp_path / "lib2")
    )
    assert verdicts(book) == {"Retries": "fresh"}


def test_an_inbox_note_whose_file_changed_before_its_intake_is_aging(book, code, session):
    session.drop("note.md", f"---\nname: Late\nfiles: [src/auth.py]\n---\n{TEXT}")
    code.write_text(CHANGED)
    sync(book)
    assert lookup.notes(book)[0].reason == "src/auth.py changed between the note's writing and its intake"
    assert "(finding, aging)" in (session.view / "MEMORY.md").read_text()


def test_a_note_ages_once_its_commit_is_far_enough_behind(book, repo, note):
    book.project = projects.configure(book.home, book.project.id, aging_commits=2)
    commit(repo)
    assert verdicts(book) == {"Retries": "fresh"}
    commit(repo)
    assert verdicts(book) == {"Retries": "aging"}


def test_hashes_work_outside_git(home, tmp_path):
    path = settled(tmp_path / "plain/auth.py", CODE)
    with switched_on(home, path.parent) as book:
        assert add(book, "Retries", TEXT, files=["auth.py:3-6"]).evidence.commit == ""
        path.write_text(CHANGED)
        assert verdicts(book) == {"Retries": "stale"}


def test_a_hubs_notes_are_filtered_by_sub_repository(home, tmp_path):
    for name in ("api", "web"):
        settled(make_repo(tmp_path / "hub" / name) / "auth.py", CODE)
    with switched_on(home, tmp_path / "hub") as book:
        for name in ("api", "web"):
            add(book, f"About {name}", TEXT, files=[f"{name}/auth.py"])
        assert [note.name for note in lookup.notes(book, lookup.Filter(scope="web/"))] == ["About web"]


def test_anchors_travel_with_an_export(book, repo, note, tmp_path):
    export.write(export.files(book, [note], tmp_path / "out"))
    clone = tmp_path / "clone"
    git(tmp_path, "clone", "-q", repo, clone)
    (clone / "src/auth.py").write_text(CHANGED)
    with switched_on(book.home, clone) as other:
        folder.take(other, folder.survey(other, tmp_path / "out", "someone", trusted=True))
        assert verdicts(other) == {"Retries": "stale"}


def test_anchors_survive_the_loss_of_the_ledger(book, code, note):
    code.write_text(CHANGED)
    book.layout.ledger.unlink()
    os.utime(book.path(note), (time.time() - 60,) * 2)
    sync(book)
    assert verdicts(book) == {"Retries": "stale"}


def test_anchored_code_with_a_secret_is_not_kept(book, repo):
    key, later = fake_key(), "plum-" + os.urandom(6).hex()
    settled(repo / "settings.py", f'KEY = "{key}"\nWORD = "{later}"\n')
    add(book, "Settings", "They are in one file.", files=["settings.py:1", "settings.py:2"])
    assert holders(book.home.root, key) == [] != holders(book.home.root, later)
    store_secret(book, later)
    sync(book)
    assert holders(book.home.root, later) == []


def test_purging_a_note_erases_its_passages(book, note):
    assert holders(book.home.root, "retries=3")
    erase.purge(book, [note])
    assert holders(book.home.root, "retries=3") == []
