"""The read-only folder of notes that `$CARNET_MEMORY` names: one for each checkout where agents work."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Container
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from carnet.errors import Refused, ScreenUnavailable, WrittenToView
from carnet.notebook import judging, trays
from carnet.notebook.book import Book
from carnet.notebook.judging import Judged
from carnet.notes.graph import Graph
from carnet.notes.model import Actor, Note
from carnet.notes.render import render
from carnet.serve import contents, team_memory
from carnet.sources.outcome import Outcome
from carnet.sources.settling import time_to_settle
from carnet.store import disk

KEPT_FOR = 7 * 86_400
"""A view outlives its last session by this long, so that the next one starts at once."""

# Each file carries a checksum of itself, so ours can be told from a stranger's with no record at all.
_SEAL = "carnet-view:"
_BLANK = "0" * 12
_ROOM_FOR_ROWS = 200_000


@dataclass
class _Manifest:
    """Only a cache: what each file was made from, and its signature then."""

    state: str = ""
    files: dict[str, list[str]] = field(default_factory=dict)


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
    checkouts = book.ledger.sessions.checkouts(book.clock() - KEPT_FOR)
    return {book.layout.view(checkout): checkout for checkout in checkouts if checkout.is_dir()}


def _state(book: Book, judged: Judged) -> str:
    return f"{book.generation()} {book.ledger.rows_generation()} {judged.token} {book.project.name}"


def _is_level(book: Book, view: Path, checkout: Path) -> bool:
    manifest = _load(view)
    return manifest.state == _state(book, judging.judged(book, checkout)) and _signatures(view) == {
        name: signature for name, (_, signature) in manifest.files.items()
    }


def _signatures(view: Path) -> dict[str, str]:
    try:
        return {entry.name: disk.signature(entry.stat(follow_symlinks=False)) for entry in disk.entries(view)}
    except FileNotFoundError:  # Another process is at work on it.
        return {}


def _load(view: Path) -> _Manifest:
    try:
        stored = json.loads(view.with_suffix(".json").read_bytes())
        return _Manifest(
            stored["state"], {name: [tag, seen] for name, (tag, seen) in stored["files"].items()}
        )
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return _Manifest()


def _rebuild(book: Book, view: Path, checkout: Path | None, outcome: Outcome) -> None:
    """Write the files that differ. Without a checkout, take the view away."""
    if view.is_symlink() or view.is_file():
        view.unlink()
    disk.make_folder(view).chmod(0o700)
    judged = judging.judged(book, checkout) if checkout else Judged([])
    known, wanted = _load(view).files, _wanted(book, judged) if checkout else {}
    manifest, blocked = _Manifest(_state(book, judged)), set()
    for name, signature in _signatures(view).items():
        tag, seen = known.get(name, ("", ""))
        if seen != signature and not _clear_stranger(book, view / name, outcome):
            blocked.add(name)
        elif name not in wanted:
            (view / name).unlink(missing_ok=True)
        elif seen == signature and tag == wanted[name][0]:
            manifest.files[name] = [tag, signature]
    for name, (tag, text) in wanted.items():
        if name not in manifest.files and name not in blocked:
            disk.stage(view, _sealed(text()), mode=0o400, durable=False).replace(view / name)
            manifest.files[name] = [tag, disk.signature_of(view / name)]
    if checkout or blocked:
        view.chmod(0o500)
        disk.stage(view.parent, json.dumps(vars(manifest)).encode(), durable=False).replace(
            view.with_suffix(".json")
        )
    else:
        disk.remove(view)
        disk.remove(view.with_suffix(".json"))


def _wanted(book: Book, judged: Judged) -> dict[str, tuple[str, Callable[[], str]]]:
    """By file name: a tag that changes when its text does, and how to make the text. The index comes last."""
    notes, graph = sorted(judged.notes, key=lambda note: not note.pinned), book.graph()
    served = {note.file: note for note in notes if note.freshness != "stale"}
    wanted = {file: _note_file(book, note, graph, served) for file, note in served.items()}
    seal = f"<!-- {_SEAL}{_BLANK} -->\n"
    if has_rows := book.ledger.rows.any_open():
        tag = book.ledger.rows_generation()
        wanted[contents.OPEN_ROWS] = (tag, lambda: f"{team_memory.block(book, _ROOM_FOR_ROWS).text}\n{seal}")
    for name, text in (
        (contents.FULL_LIST, contents.full_list(book.project.name, notes) + seal),
        (contents.INDEX, contents.index(book.project.name, notes, has_rows=has_rows) + seal),
    ):
        wanted[name] = (_digest(text.encode()), text.__str__)
    return wanted


def _note_file(book: Book, note: Note, graph: Graph, served: Container[str]) -> tuple[str, Callable[[], str]]:
    # All that a view adds is on the stamp's line, which the gate drops if an agent sends the file back.
    stamp: dict[str, object] = {"author": note.author, "revision": note.revision}
    if note.is_global:
        stamp["global"] = True
    if note.reason:
        stamp |= {"freshness": note.freshness, "reason": note.reason}
    if links := {
        to: found.file for to in note.links if (found := graph.resolve(to)) and found.file in served
    }:
        stamp["links"] = links
    tag = _digest(f"{note.id} {note.updated} {note.files} {stamp}".encode())
    return tag, lambda: render(
        replace(book.content(note), files=note.files), {**stamp, "seal": _SEAL + _BLANK}
    )


def _sealed(text: str) -> bytes:
    data = text.encode()
    return data.replace(f"{_SEAL}{_BLANK}".encode(), f"{_SEAL}{_digest(data)}".encode())


def _is_ours(path: Path) -> bool:
    from carnet.gate import drafts

    with suppress(Refused):
        data = drafts.read(path)
        for part in data.split(_SEAL.encode())[1:4]:
            seal = part[: len(_BLANK)]
            if _digest(data.replace(_SEAL.encode() + seal, f"{_SEAL}{_BLANK}".encode())).encode() == seal:
                return True
    return False


def _clear_stranger(book: Book, path: Path, outcome: Outcome) -> bool:
    """Keep in Refused whatever was written to the view. Says whether the name is free to write."""
    if path.name.startswith(disk.TEMPORARY) or _is_ours(path):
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


def _digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=len(_BLANK) // 2).hexdigest()
