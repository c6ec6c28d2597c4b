"""The read-only folder of notes that `$CARNET_MEMORY` names: one for each checkout where agents work."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from pathlib import Path

from carnet.errors import ScreenUnavailable, WrittenToView
from carnet.notebook import judging, trays
from carnet.notebook.book import Book
from carnet.notebook.judging import Judged
from carnet.notes.model import Actor
from carnet.serve import view_files
from carnet.sources.outcome import Outcome
from carnet.sources.settling import time_to_settle
from carnet.store import backups, disk, listing

KEPT_FOR = 7 * 86_400
"""A view outlives its last session by this long, so that the next one starts at once."""


@dataclass
class _Manifest:
    """Only a cache: what each file was made from, and its signature then."""

    state: str = ""
    tags: dict[str, str] = field(default_factory=dict)
    seen: dict[str, str] = field(default_factory=dict)
    folder: str = ""


_MANIFESTS: dict[Path, tuple[bytes, _Manifest]] = {}
"""Each view's as last parsed."""


def refresh(book: Book, outcome: Outcome | None = None) -> None:
    """Bring every live view level with the notebook, and remove the views of checkouts that are gone."""
    checkouts = _live(book)
    present = {Path(entry.path).with_suffix("") for entry in disk.entries(book.layout.views)}
    if not present - checkouts.keys() and all(_is_level(book, *each) for each in checkouts.items()):
        return
    with book.locked():
        checkouts = _live(book)
        disk.make_folder(book.layout.views)
        for view in present | checkouts.keys():
            if view not in checkouts or not _is_level(book, view, checkouts[view]):
                _rebuild(book, view, checkouts.get(view), outcome or Outcome())


def _live(book: Book) -> dict[Path, Path]:
    since = book.clock() - KEPT_FOR
    checkouts = list(book.ledger.sessions.checkouts(since))
    if backups.restored_at(book.ledger) > since:  # It may have forgotten sessions that still read theirs.
        known = (*book.project.folders, *book.project.worktrees)
        checkouts += [each for each in known if book.layout.view(each).is_dir()]
    return {book.layout.view(checkout): checkout for checkout in checkouts if checkout.is_dir()}


def _state(book: Book, judged: Judged) -> str:
    return f"{book.generation()} {book.ledger.rows_generation()} {judged.token} {book.project.name}"


def _is_level(book: Book, view: Path, checkout: Path) -> bool:
    manifest = _load(view)
    if manifest.state != _state(book, judging.judged(book, checkout)):
        return False
    # In another checkout's view, a file changed in place waits for a pass there, or for the next write.
    if checkout != book.actor.checkout and view.is_dir() and disk.signature_of(view) == manifest.folder:
        return True
    return listing.signatures(view) == manifest.seen


def _load(view: Path) -> _Manifest:
    try:
        data = view.with_suffix(".json").read_bytes()
        if (known := _MANIFESTS.get(view)) is None or known[0] != data:
            stored = json.loads(data)
            known = _MANIFESTS[view] = (
                data,
                _Manifest(stored["state"], dict(stored["tags"]), dict(stored["seen"]), stored["folder"]),
            )
    except (OSError, ValueError, KeyError, TypeError):
        return _Manifest()
    return known[1]


def _rebuild(book: Book, view: Path, checkout: Path | None, outcome: Outcome) -> None:
    """Write the files that differ. Without a checkout, take the view away."""
    if view.is_symlink() or view.is_file():
        view.unlink()
    disk.make_folder(view).chmod(0o700)
    judged = judging.judged(book, checkout) if checkout else Judged([])
    known, wanted = _load(view), view_files.wanted(book, judged) if checkout else {}
    seen, blocked = dict(listing.signatures(view)), set()
    touched = {name for name, _ in seen.items() - known.seen.items()}
    for name in touched | (seen.keys() - wanted.keys()):
        del seen[name]
        if name in touched and not _clear_stranger(book, view / name, outcome):
            blocked.add(name)
        elif name not in wanted:
            (view / name).unlink(missing_ok=True)
    for name, file in wanted.items():
        if (name not in seen or file.tag != known.tags.get(name)) and name not in blocked:
            disk.stage(view, view_files.sealed(file.text(book)), mode=0o400, durable=False).replace(
                view / name
            )
            seen[name] = disk.signature_of(view / name)
    if checkout or blocked:
        view.chmod(0o500)
        tags = {name: file.tag for name, file in wanted.items()}
        folder = disk.signature_of(view)
        is_exact = {entry.name for entry in disk.entries(view)} == seen.keys()
        manifest = _Manifest(_state(book, judged), tags, seen, folder if is_exact else "")
        data = json.dumps(vars(manifest)).encode()
        disk.stage(view.parent, data, durable=False).replace(view.with_suffix(".json"))
        _MANIFESTS[view] = data, manifest
    else:
        disk.remove(view)
        disk.remove(view.with_suffix(".json"))
        _MANIFESTS.pop(view, None)


def _clear_stranger(book: Book, path: Path, outcome: Outcome) -> bool:
    """Keep in Refused whatever was written to the view. Says whether the name is free to write."""
    if path.name.startswith(disk.TEMPORARY) or view_files.is_ours(path):
        return True
    if path.is_file() and not path.stat().st_size and time_to_settle(path) is not None:
        return True  # One of ours that a power cut left empty: there is nothing to keep.
    if (seconds := time_to_settle(path)) != 0:
        outcome.wait(seconds or 0.5)
        return False
    try:
        outcome.kept.append(
            trays.keep(book, path, path.name, _suspect(book, path.parent), WrittenToView())[0]
        )
    except ScreenUnavailable as error:
        outcome.problem(error)
        return False
    return True


def _suspect(book: Book, view: Path) -> Actor:
    readers = [each for each in book.ledger.sessions.live() if book.layout.view(each.checkout) == view]
    return readers[0].actor if len(readers) == 1 else Actor("unknown", book.actor.checkout)
