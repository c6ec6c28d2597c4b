import os
import shutil

import pytest

from carnet.store import disk

CHANGES = {
    "written in place": lambda folder: (folder / "a.md").write_text("longer"),
    "dated back": lambda folder: os.utime(folder / "a.md", (1, 1)),
    "renamed": lambda folder: (folder / "a.md").rename(folder / os.fsdecode(b"\xff.md")),
    "deleted": lambda folder: (folder / "a.md").unlink(),
    "folder gone": shutil.rmtree,
    "folder made again": lambda folder: (shutil.rmtree(folder), folder.mkdir(), (folder / "b.md").touch()),
    "parent swapped": lambda folder: (
        folder.parent.rename(f"{folder.parent}.old"),
        folder.mkdir(parents=True),
    ),
    "queue overrun": lambda folder: [(folder / f"{number}.md").touch() for number in range(9_000)],
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_watched_folder_shows_every_change_at_the_very_next_look(book, tmp_path, change):
    folder = tmp_path / "project/notes"
    folder.mkdir(parents=True)
    (folder / "a.md").write_text("text")
    looks = [book.folders.signatures(folder) for _ in range(10)]
    assert looks[0] is looks[-1]
    CHANGES[change](folder)
    on_disk = {entry.name: disk.signature_of(entry.path) for entry in disk.entries(folder)}
    assert book.folders.signatures(folder) == on_disk != looks[0]
