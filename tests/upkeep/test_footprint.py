import random

import pytest

from carnet.errors import PersonOnly
from carnet.notebook import search, trash
from carnet.store import backups
from carnet.sync import sync
from carnet.upkeep.footprint import Cap, Use, compact, measure, of_project
from support import add, history_of, make_repo, snapshot, switched_on


def on_disk(root):
    return sum(path.stat().st_size for path in root.rglob("*") if path.is_file() and not path.is_symlink())


def parts(book):
    return of_project(book.home, book.project.id).parts


def prose(seed):
    return " ".join(f"w{number}" for number in random.Random(seed).sample(range(100_000), 2_000))


def test_the_parts_add_up_to_the_files_on_disk(book, home, session, tmp_path):
    add(book, "kept", "first")
    add(book, "kept", "second")
    trash.remove(book, [add(book, "gone", "third")])
    session.drop("large.md", "x " * 5_000)
    sync(book)
    search.prepare(book)
    session.drop("waiting.md", "Not taken in yet.")
    for path in (book.layout.root / "later" / "file", home.projects / ".deleted-1" / "left"):
        path.parent.mkdir()
        path.write_text("12345")
    (book.layout.root / "link").symlink_to(tmp_path)
    switched_on(home, make_repo(tmp_path / "small")).close()

    before = snapshot(home.root)
    found = measure(home)
    assert snapshot(home.root) == before
    assert [project.name for project in found.projects] == ["shop", "small"]
    assert found.bytes == on_disk(home.root) == found.home.bytes + sum(p.bytes for p in found.projects)
    shop = found.projects[0]
    assert shop.bytes == on_disk(book.layout.root) == sum(use.bytes for use in shop.parts.values())
    assert all(use.bytes > 0 and use.count > 0 for use in shop.parts.values())
    assert shop.parts["trays"] == Use(10_000, 1)
    assert shop.caps == {"notes": Cap(1, 1_000), "inbox": Cap(1, 20)}


def test_old_revisions_are_history_until_their_note_goes_to_the_trash(book):
    for text in ("é" * 5_000, "b" * 7_000, "c" * 3_000):
        add(book, "note", text)
    history = parts(book)["history"]
    assert history.count == 2 and 17_000 <= history.bytes < 18_000
    trash.remove(book, book.notes())
    after = parts(book)
    assert after["history"] == after["notes"] == Use(0, 0)
    assert after["trash"].count == 1 and 20_000 <= after["trash"].bytes < 21_000


def test_a_damaged_project_is_measured_and_left_as_it_is(book, home):
    add(book, "note", "text")
    book.layout.ledger.write_bytes(b"garbage " * 100)
    (book.layout.root / "project.json").write_text("{")
    (project,) = measure(home).projects
    assert (project.name, project.parts["ledger"]) == (book.project.id, Use(800, 1))
    assert project.parts["notes"].count == 1


def test_compacting_frees_what_it_says_and_loses_nothing(book, home):
    for number in range(4):
        add(book, f"note {number}", prose(number))
    search.prepare(book)
    add(book, "note 0", "Shorter now.")
    search.prepare(book)
    with book.locked():
        for now in (1, 2, 3):
            backups.make(book.layout, book.ledger, now)
    with book.writing():
        book.ledger.set_fact("bulk", "x" * 100_000)
        book.ledger.set_fact("bulk", "")
    newest, before, size = backups.every(book.layout)[0], parts(book), on_disk(home.root)

    assert compact(book) == size - on_disk(home.root)
    after = parts(book)
    assert {part for part in after if after[part].bytes < before[part].bytes} == {
        "ledger",
        "backups",
        "index",
    }
    assert backups.every(book.layout) == [newest]
    assert [text.strip() for text in history_of(book, "note 0")] == [prose(0), "Shorter now."]
    assert [note.name for note in search.search(book, "shorter")] == ["note 0"]
    assert compact(book) == 0


def test_only_a_person_compacts(book, session):
    book.actor = session.actor
    with pytest.raises(PersonOnly):
        compact(book)
