import pytest

from carnet.notebook import erase, trash
from carnet.sources.importers import folder
from carnet.upkeep import clear
from fake_secrets import fake_key
from support import add, bodies, history_of, holders, in_trays, settled, snapshot


@pytest.fixture
def source(tmp_path):
    return rewrite(tmp_path / "old", "One.")


def rewrite(source, body, modified="2025-01-01"):
    settled(source / "a.md", f"---\nname: Ports\nmetadata:\n  modified: {modified}\n---\n{body}")
    return source


def imported(book, source):
    taken = folder.take(book, folder.survey(book, source, "import", trusted=True))
    return {each.file: each.verdict for each in taken}


def test_a_second_import_changes_nothing(book, source):
    originals = snapshot(source)
    assert imported(book, source) == {"a.md": "imported"}
    before = snapshot(book.home.root)
    assert imported(book, source) == {"a.md": "unchanged"}
    assert (snapshot(book.home.root), snapshot(source)) == (before, originals)


def test_a_changed_source_is_a_revision_but_a_new_date_is_not(book, source):
    imported(book, source)
    assert imported(book, rewrite(source, "One.", "2025-06-06")) == {"a.md": "unchanged"}
    assert imported(book, rewrite(source, "Two.")) == {"a.md": "imported"}
    assert history_of(book, "Ports") == ["One.", "Two."]


def test_an_edit_made_here_stays(book, source):
    imported(book, source)
    add(book, "Ports", "Mine.")
    imported(book, source)
    assert bodies(book) == {"Ports": "Mine."}
    imported(book, rewrite(source, "Two."))
    assert bodies(book) == {"Ports": "Mine.", "Ports 2": "Two."}


@pytest.mark.parametrize("delete", [trash.remove, erase.purge])
def test_a_deletion_stays_until_the_notebook_is_cleared(book, source, delete):
    imported(book, source)
    delete(book, book.notes())
    imported(book, source)
    imported(book, rewrite(source, "Two."))
    assert bodies(book) == {}
    clear.clear(book, "shop")
    assert imported(book, source) == {"a.md": "imported"}


@pytest.mark.parametrize(
    ("replaces", "expected"), [(False, {"Ports": "Mine.", "Ports 2": "One."}), (True, {"Ports": "One."})]
)
def test_a_taken_name_is_replaced_only_by_choice(book, source, replaces, expected):
    add(book, "Ports", "Mine.")
    (candidate,) = folder.survey(book, source, "import", trusted=True)
    assert candidate.taken
    folder.take(book, [candidate], replacing=[candidate.source] if replaces else [])
    assert bodies(book) == expected
    (again,) = folder.survey(book, source, "import", trusted=True)
    assert (again.verdict, expected[again.name]) == ("unchanged", "One.")


def test_what_fails_the_gate_is_listed_and_not_kept(book, tmp_path):
    key = fake_key()
    files = {"full": "x" * 32768, "over": "x" * 32769, "binary": "\x00", "key": key, key: "Text."}
    for stem, text in files.items():
        settled(tmp_path / f"mixed/{stem}.md", text)
    assert imported(book, tmp_path / "mixed") == {
        "full.md": "imported",
        "over.md": "refused",
        "binary.md": "refused",
        "key.md": "held_back",
        "(name withheld)": "held_back",
    }
    assert (in_trays(book), holders(book.home.root, key)) == ([], [])
