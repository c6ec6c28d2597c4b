"""Anchors by name, and suggestions of them, by each way of writing a note."""

import subprocess
import sys

import pytest

from carnet.gate import drafts
from carnet.notebook import submit, verify
from carnet.sync import sync
from support import add, git, verdicts

CODE = "class Pool:\n    def close(self):\n        return 1\n\n    def open_all(self):\n        return 2\n"


@pytest.fixture(autouse=True)
def source(repo):
    (repo / "db.py").write_text(CODE)
    git(repo, "add", "db.py")
    git(repo, "commit", "-qm", "Add a pool")
    return repo / "db.py"


def reply(book, text, files=()):
    return str(submit.add(book, drafts.from_text(text, book.actor, files=files)))


def test_a_note_anchored_by_name_goes_stale_with_that_definition_alone(book, source):
    note = add(book, "Closing", "It returns one.", files=["db.py::Pool.close"])
    assert note.files == ("db.py:2-3",)
    source.write_text(CODE.replace("return 2", "return 22"))
    assert verdicts(book) == {"Closing": "fresh"}
    source.write_text(CODE.replace("return 1", "return 11"))
    assert verdicts(book) == {"Closing": "stale"}
    assert verify.verify(book, note, ["db.py::open_all"]).note.files == ("db.py:5-6",)


def test_a_receipt_has_the_candidates_and_the_suggestion(book, session):
    session.drop("a.md", "---\nname: A\nfiles: [db.py::Pool::close, db.py::clos]\n---\nOne.")
    session.drop("b.md", "---\nname: B\n---\nNever call open_all in db.py twice.")
    sync(book)
    assert "choose from db.py::Pool.close" in session.receipts()
    assert "`files: [db.py::Pool.open_all]`" in session.receipts()
    assert {note.name: note.files for note in book.notes()} == {"A": ("db.py:2-3", "db.py::clos"), "B": ()}


@pytest.mark.parametrize(
    ("text", "files"),
    [
        ("In `db.py`, `Pool` leaks unless close() is called.", []),
        ("See db.py::Pool.close.", []),
        ("`Pool.close` leaks.", ["db.py"]),
    ],
)
def test_a_note_that_names_a_definition_is_offered_its_passage(book, text, files):
    assert "`files: [db.py::Pool.close]`" in reply(book, text, files)


@pytest.mark.parametrize(
    ("text", "files"),
    [
        ("Always close db.py first.", []),
        ("`close` in gone.py leaks.", []),
        ("`close` in db.py.", ["db.py:1"]),
    ],
)
def test_nothing_is_suggested_for_plain_words_or_a_note_with_a_passage(book, text, files):
    assert "files:" not in reply(book, text, files)


def test_a_note_that_names_no_file_does_not_import_pygments(book, repo, home):
    script = "import carnet, sys; carnet.open(home=sys.argv[1]).add('`close` leaks.')\n"
    script += "print('pygments' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", script, home.root], cwd=repo, capture_output=True, text=True)
    assert done.stdout == "False\n", done.stderr


def test_a_note_on_another_worktrees_file_is_from_that_branch(book, repo, tmp_path):
    git(repo, "worktree", "add", "-q", "-b", "feat/a", tmp_path / "a")
    (tmp_path / "a/new.py").write_text(CODE)
    note = add(book, "New", "Only there.", files=[f"{tmp_path}/a/new.py::close"])
    assert (note.files, note.evidence.branch) == (("new.py:2-3",), "feat/a")
