import os
import subprocess
import time
from dataclasses import replace

import pytest

from carnet.notebook import lookup
from carnet.sources.importers import folder
from carnet.store.settings import Settings
from carnet.sync import sync
from carnet.upkeep import export, retention
from support import add, configure, git, make_repo, settled, snapshot, switched_on, verdicts

DAY = 86_400
JAN, FEB, MAR, APR = (1_704_067_200 + 31 * DAY * month for month in range(4))
STRICT = Settings(expire_days=30, expire_aging=True, history_days=30)


def commit_at(repo, when, files):
    for name, text in files.items():
        settled(repo / name, text)
    with pytest.MonkeyPatch.context() as patch:
        for name in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
            patch.setenv(name, f"{when} +0000")
        git(repo, "add", "--all")
        git(repo, "commit", "-q", "--allow-empty", "-m", "Change")
    return git(repo, "rev-parse", "HEAD").strip()


def written_at(path, when, text="Text."):
    os.utime(settled(path, text), (when, when))
    return path.parent


def take(book, source, *, replaces=False):
    found = folder.survey(book, source, "import", trusted=True)
    return folder.take(book, found, replacing=[each.source for each in found if replaces])


def dated(book):
    return {note.name: (note.updated, note.evidence.commit) for note in book.notes()}


@pytest.fixture
def past(repo):
    """The project's commits by date. Two notes are tracked, and one of them was changed."""
    return {
        JAN: commit_at(repo, JAN, {"memory/a.md": "One.", "memory/deep/z é.md": "Z."}),
        FEB: commit_at(repo, FEB, {"memory/a.md": "Second."}),
        MAR: commit_at(repo, MAR, {"db.py": "port = 1\n"}),
        APR: commit_at(repo, APR, {}),
    }


def test_a_tracked_note_gets_the_date_and_the_commit_of_its_text(book, repo, past):
    take(book, repo / "memory")
    assert dated(book) == {"a": (FEB, past[FEB]), "z é": (JAN, past[JAN])}
    assert [(note.name, note.created) for note in book.notes()] == [("a", JAN), ("z é", JAN)]


def test_a_new_file_name_or_other_line_ends_do_not_change_the_date(book, repo):
    first = commit_at(repo, JAN, {"memory/a.md": "One.\nTwo.\n"})
    git(repo, "mv", "memory/a.md", "memory/b.md")
    commit_at(repo, FEB, {})
    settled(repo / "memory/b.md", "One.\r\nTwo.\r\n")
    take(book, repo / "memory")
    assert dated(book) == {"b": (JAN, first)}


def test_a_text_written_in_a_merge_has_the_date_of_the_merge(book, repo, past):
    git(repo, "checkout", "-q", "-b", "side", past[JAN])
    commit_at(repo, MAR, {"other": ""})
    git(repo, "merge", "-q", "--no-commit", past[APR])
    merge = commit_at(repo, APR + DAY, {"memory/a.md": "Three."})
    take(book, repo / "memory")
    assert dated(book)["a"] == (APR + DAY, merge)


@pytest.mark.parametrize("name", ["a", "untracked"])
def test_uncommitted_text_has_the_date_of_its_file(book, repo, past, name):
    take(book, written_at(repo / f"memory/{name}.md", MAR + DAY))
    assert dated(book)[name] == (MAR + DAY, past[MAR])


def test_a_note_of_another_repository_gets_the_projects_commit_of_its_date(book, past, tmp_path):
    commit_at(make_repo(tmp_path / "wiki"), FEB + DAY, {"a.md": "One."})
    take(book, tmp_path / "wiki")
    assert dated(book) == {"a": (FEB + DAY, past[FEB])}


def test_a_date_in_the_future_counts_as_now(book, repo, past):
    before = time.time()
    commit_at(repo, int(before) + 9 * DAY, {"new/tracked.md": "One."})
    take(book, written_at(repo / "new/loose.md", before + 9 * DAY))
    assert [before - 1 < note.updated < time.time() + 1 for note in book.notes()] == [True, True]


def test_old_notes_age_and_expire_from_the_import_even_after_a_lost_ledger(book, repo, past):
    commit_at(repo, APR, {"memory/anchored.md": "---\nfiles: [db.py]\n---\nOne."})
    (repo / "db.py").touch()
    configure(book, aging_commits=2)
    take(book, repo / "memory")
    before = {note.name: (note.updated, note.imported, note.evidence) for note in book.notes()}
    book.layout.ledger.unlink()
    sync(book, wait=2)
    assert {note.name: (note.updated, note.imported, note.evidence) for note in book.notes()} == before
    assert not retention.plan(book, STRICT, time.time())
    assert len(retention.plan(book, STRICT, time.time() + 31 * DAY).to_trash) == 3
    commit_at(repo, APR, {})
    commit_at(repo, APR, {})
    assert set(verdicts(book).values()) == {"aging"}


def test_the_text_that_an_old_file_replaces_stays_in_the_history(book, tmp_path):
    add(book, "a", "Mine.")
    take(book, written_at(tmp_path / "old/a.md", JAN), replaces=True)
    assert dated(book)["a"][0] == JAN
    assert not retention.plan(book, STRICT, time.time())


def test_an_old_export_keeps_its_dates_and_does_not_expire_at_once(book, repo, past, tmp_path):
    book.clock = lambda: APR
    export.write(export.files(book, [add(book, "a", "One.")], tmp_path / "out"))
    commit_at(repo, APR + DAY, {})
    git(tmp_path, "clone", "-q", repo, "clone")
    with switched_on(book.home, tmp_path / "clone") as other:
        configure(other, aging_commits=1)
        take(other, tmp_path / "out")
        assert dated(other) == {"a": (APR, past[APR])}
        assert not retention.plan(other, STRICT, time.time())


def test_an_import_on_a_branch_is_not_unmerged_work(book, repo, past):
    git(repo, "checkout", "-q", "-b", "feat")
    commit_at(repo, APR + DAY, {"feature.py": ""})
    take(book, repo / "memory")
    git(repo, "checkout", "-q", "-")
    assert [(note.evidence.branch, note.unmerged) for note in lookup.notes(book)] == [("", False)] * 2


def test_deepening_a_shallow_clone_and_importing_again_corrects_the_dates(home, repo, past, tmp_path):
    git(tmp_path, "clone", "-q", "--depth=2", f"file://{repo}", clone := tmp_path / "clone")
    with switched_on(home, clone) as book:
        take(book, clone / "memory")
        assert set(dated(book).values()) == {(MAR, past[MAR])}
        git(clone, "fetch", "-q", "--unshallow")
        take(book, clone / "memory")
        assert dated(book) == {"a": (FEB, past[FEB]), "z é": (JAN, past[JAN])}


def test_importing_again_dates_what_format_1_imported_and_spares_an_edited_note(book, repo, past):
    take(book, repo / "memory")
    then = round(time.time() - 5 * DAY)
    with book.writing():
        for note in book.notes():
            evidence = replace(note.evidence, commit=past[MAR], aging_from="")
            book.ledger.notes.put(replace(note, created=then, updated=then, imported=None, evidence=evidence))
    edited = add(book, "z é", "Mine.")
    assert [each.redated for each in take(book, repo / "memory")] == [True, False]
    note = book.ledger.notes.named("a")
    assert (note.revision, note.created, note.updated, note.arrived) == (1, JAN, FEB, then)
    assert (note.evidence.commit, note.evidence.aging_from) == (past[FEB], past[MAR])
    assert book.ledger.notes.get(edited.id).updated == edited.updated
    before = snapshot(book.layout.notes)
    assert not any(each.redated for each in take(book, repo / "memory"))
    assert snapshot(book.layout.notes) == before


def test_a_note_written_here_keeps_its_date_when_a_file_says_the_same(book, tmp_path):
    note = add(book, "a", "Text.")
    assert [each.verdict for each in take(book, written_at(tmp_path / "old/a.md", JAN))] == ["unchanged"]
    assert dated(book)["a"][0] == note.updated


def test_git_is_asked_twice_for_a_folder_and_never_under_the_lock(book, repo, past, monkeypatch):
    for number in range(5):
        written_at(repo / f"memory/loose{number}.md", MAR, f"Text {number}.")
    writing, real = [], subprocess.run
    monkeypatch.setattr(
        subprocess, "run", lambda *a, **k: writing.append(book.ledger.in_transaction) or real(*a, **k)
    )
    take(book, repo / "memory")
    assert writing == [False, False]
