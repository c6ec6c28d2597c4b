from dataclasses import replace

from carnet.notebook import edits, lookup
from carnet.sources.importers import folder
from carnet.upkeep import export
from support import add, make_repo, settled, switched_on


def whole(book):
    """The notes, without what tells when and where they came in."""
    notes = [replace(note, evidence=replace(note.evidence, aging_from="")) for note in book.notes()]
    return {note.name: (replace(note, session="", imported=None), book.content(note)) for note in notes}


def test_export_then_import_gives_the_same_notes(book, session, tmp_path):
    edits.pin(book, add(book, "C++: tips", "---\nowner: ops\n---\nSee [[old]].", by=session.actor))
    settled(book.actor.checkout / "a.py", "one = 1\ntwo = 2\n")
    edits.rename(book, add(book, "Old", "Text.", type_word="gotcha", files=["a.py:1-2"]), "MEMORY")
    add(book, "Full", "x" * 32768)
    export.write(export.files(book, lookup.notes(book), tmp_path / "out"))
    with switched_on(book.home, make_repo(tmp_path / "copy")) as copy:
        folder.take(copy, folder.survey(copy, tmp_path / "out", "import", trusted=True))
        assert whole(copy) == whole(book)


def test_only_a_file_with_other_text_is_in_the_way(book, tmp_path):
    add(book, "Ports", "Use 8080.")
    target = tmp_path / "all.md"
    planned = export.files(book, lookup.notes(book), target)
    export.write(planned)
    assert "## Ports" in target.read_text()
    assert export.in_the_way(planned) == []
    target.write_text("Mine.")
    assert export.in_the_way(planned) == [target]
