"""What Carnet keeps on disk. Every byte of every file counts toward exactly one part."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from carnet.errors import Invalid, NotFound
from carnet.gate import limits
from carnet.notebook import receipts
from carnet.notebook.book import Book
from carnet.notes.model import Actor
from carnet.store import backups, disk, projects
from carnet.store.home import Home, Layout
from carnet.store.ledger import ledger_sizes
from carnet.store.model import TRAYS
from carnet.store.open_files import looks_temporary

PARTS = {
    "notes": "note",
    "history": "old revision",
    "trash": "note",
    "trays": "file",
    "inboxes": "inbox",
    "views": "view",
    "index": "file",
    "ledger": "file",
    "backups": "file",
    "other": "file",
}
"""A project's parts in the order to show them, each with what its count counts."""


@dataclass(frozen=True)
class Use:
    bytes: int
    count: int


@dataclass(frozen=True)
class Cap:
    used: int
    limit: int


@dataclass(frozen=True)
class ProjectFootprint:
    id: str
    name: str
    bytes: int
    parts: Mapping[str, Use]
    caps: Mapping[str, Cap]
    """Two limits: "notes" for the live notes, and "inbox" for the files that wait in the fullest one."""


@dataclass(frozen=True)
class Footprint:
    path: Path
    bytes: int
    projects: tuple[ProjectFootprint, ...]
    """Largest first."""
    home: Use
    """The files that belong to no project."""


def measure(home: Home, project_id: str | None = None) -> Footprint:
    """All of the home, or only one project. It changes nothing and takes no lock."""
    if project_id:
        one = of_project(home, project_id)
        return Footprint(home.projects / project_id, one.bytes, (one,), Use(0, 0))
    if not home.exists:
        return Footprint(home.root, 0, (), Use(0, 0))
    found = []
    for entry in disk.entries(home.projects):
        with suppress(NotFound):
            found.append(of_project(home, entry.name))
    found.sort(key=lambda project: (-project.bytes, project.name))
    measured = frozenset(str(home.projects / project.id) for project in found)
    rest = [size for _, size in _files(home.root, skipping=measured)]
    total = sum(rest) + sum(project.bytes for project in found)
    return Footprint(home.root, total, tuple(found), Use(sum(rest), len(rest)))


def measure_for(by: Actor, home: Home, project_id: str | None, *, only: bool) -> Footprint:
    """All of the home, or `only` that project. An agent sees just its own, since others may be private."""
    if project_id is None:
        by.require_person("see the storage of other projects")
    return measure(home, project_id if only or by.is_agent else None)


def of_project(home: Home, project_id: str) -> ProjectFootprint:
    try:
        name = projects.load(home, project_id).name
    except Invalid:  # A damaged record frees no space.
        name = project_id
    layout = Layout(home.projects / project_id)
    part_of = _parts_by_name(layout)
    sizes, counts, waiting = Counter[str](), Counter[str](), Counter[str]()
    for path, size in _files(layout.root):
        part = part_of.get(path[0], "other")
        sizes[part] += size
        counts[part] += 1
        if path[0] == layout.inboxes.name and len(path) > 2 and _is_waiting_file(path[-1]):
            waiting[path[1]] += 1
    counts["inboxes"], counts["views"] = _folders_in(layout.inboxes), _folders_in(layout.views)
    if inside := ledger_sizes.read(layout.ledger):
        counts["notes"], counts["history"] = inside.live_notes, inside.old_revisions
        counts["trash"] = inside.trashed_notes
        for part, size in (("history", inside.old_bytes), ("trash", inside.trashed_bytes)):
            sizes[part] = min(size, sizes["ledger"])  # The ledger may have grown since its size was taken.
            sizes["ledger"] -= sizes[part]
    caps = {
        "notes": Cap(counts["notes"], limits.LIVE_NOTES),
        "inbox": Cap(max(waiting.values(), default=0), limits.WAITING_FILES),
    }
    parts = {part: Use(sizes[part], counts[part]) for part in PARTS}
    return ProjectFootprint(project_id, name, sizes.total(), parts, caps)


def compact(book: Book) -> int:
    """Free space without losing a note: older backups, the ledger's empty pages and dead index entries.

    Returns the bytes freed.
    """
    book.require_person("compact the notebook")
    with book.locked():
        before = _bytes_in(book.layout.backups) + book.layout.ledger.stat().st_size
        # The backups go first, because rewriting the ledger needs room; but a damaged ledger needs them all.
        if book.ledger.sound():
            for old in backups.every(book.layout)[1:]:
                old.unlink()
            book.ledger.compact()
        freed = before - _bytes_in(book.layout.backups) - book.layout.ledger.stat().st_size
    return max(0, freed + _compact_index(book))


def _compact_index(book: Book) -> int:
    from carnet.notebook import search
    from carnet.search.words import index
    from carnet.search.words.index_files import IndexFiles

    folder = book.layout.index
    if not (before := _bytes_in(folder)):
        return 0
    search.prepare(book)
    files = IndexFiles(folder)
    if any(part.dead for part in files.load(files.segment_list()).parts):
        index.erase(folder)
        search.prepare(book)
    return before - _bytes_in(folder)


def _parts_by_name(layout: Layout) -> dict[str, str]:
    """The part that each name in a project's folder belongs to."""
    return {
        layout.notes.name: "notes",
        **dict.fromkeys(TRAYS, "trays"),
        layout.inboxes.name: "inboxes",
        layout.claimed.name: "inboxes",
        layout.views.name: "views",
        layout.index.name: "index",
        layout.vectors.name: "index",
        layout.ledger.name: "ledger",
        f"{layout.ledger.name}-journal": "ledger",
        layout.backups.name: "backups",
    }


def _files(root: Path, skipping: frozenset[str] = frozenset()) -> Iterator[tuple[tuple[str, ...], int]]:
    """The path below `root` and the size of each regular file. Links are not followed."""
    folders: list[tuple[str, tuple[str, ...]]] = [(os.fspath(root), ())]
    while folders:
        folder, above = folders.pop()
        with suppress(OSError):  # A folder that cannot be read must not hide the rest.
            for entry in disk.entries(folder):
                with suppress(FileNotFoundError):
                    if entry.is_file(follow_symlinks=False):
                        yield (*above, entry.name), entry.stat(follow_symlinks=False).st_size
                    elif entry.is_dir(follow_symlinks=False) and entry.path not in skipping:
                        folders.append((entry.path, (*above, entry.name)))


def _bytes_in(folder: Path) -> int:
    return sum(size for _, size in _files(folder))


def _folders_in(folder: Path) -> int:
    return sum(entry.is_dir(follow_symlinks=False) for entry in disk.entries(folder))


def _is_waiting_file(name: str) -> bool:
    return name != receipts.FILE and not looks_temporary(name)
