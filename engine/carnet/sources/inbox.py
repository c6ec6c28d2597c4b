"""Taking in the files that agents leave in their inboxes.

A file is claimed by renaming it to `claimed/<inbox>/<claim>/<its name>`. Its note and its claim are recorded
in one transaction, and only then is the file removed: after a kill, the next pass finishes it, once.
"""

from __future__ import annotations

import os
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from carnet.errors import CarnetError, DiskError, NotText, Refused, ScreenUnavailable, SecretFound, TooMany
from carnet.gate import limits
from carnet.notebook import receipts, sessions, trays
from carnet.notebook.book import Book
from carnet.notes.model import Actor
from carnet.sources.outcome import Outcome
from carnet.sources.settling import looks_temporary, time_to_settle
from carnet.store import disk
from carnet.store.intake_tables import TrayItem

_SUFFIXES = (".md", ".markdown", ".txt", "")
_LOOSE = "-"
"""Stands for the inbox of files left beside the inboxes."""
_DEEPEST = 4
_OVERFLOW = "over"
_OPEN_FILE_RETRY = 0.5


@dataclass(frozen=True)
class Waiting:
    inbox: str
    path: Path
    modified: float


def waiting(book: Book) -> list[Waiting]:
    """The files in the inboxes, oldest first. A running agent's temporary files are its own business."""
    found: list[Waiting] = []
    for entry in disk.entries(book.layout.inboxes):
        if entry.is_dir(follow_symlinks=False):
            found += _files_in(entry.name, entry.path, 1)
        else:
            found += _described(_LOOSE, entry)
    if any(looks_temporary(each.path.name) for each in found):
        live = {session.id for session in book.ledger.sessions.live()}
        found = [each for each in found if not (each.inbox in live and looks_temporary(each.path.name))]
    return sorted(found, key=lambda each: (each.modified, each.path.name))


def pending(book: Book) -> list[tuple[TrayItem, Path]]:
    """The files not yet taken in, as tray items. They have not been screened, so they show no name."""
    files = waiting(book) + [Waiting(c.parent.name, file, 0) for c in _claims(book) for file in _held_by(c)]
    reason = "not taken in yet" if book.project.on else "the project is off"
    authors = {inbox: sessions.author_of(book, inbox) for inbox in {each.inbox for each in files}}
    items = []
    for each in files:
        item_id, author = f"{zlib.crc32(os.fsencode(each.path)):08x}", authors[each.inbox]
        item = TrayItem(
            item_id, "pending", reason, author.label, author.session, each.modified or book.clock()
        )
        items.append((item, each.path))
    return items


def take(book: Book, outcome: Outcome) -> None:
    if not book.project.on or not (_settled(book, outcome) or _claims(book)):
        return
    try:
        book.screen.ready()
        with book.locked():
            _claim(book, _settled(book, outcome), outcome)
            for claim in _claims(book):
                try:
                    _finish(book, claim, outcome)
                except OSError as error:  # Its file name has not been screened.
                    outcome.problem(DiskError(claim.parent, error.strerror or "it failed"))
            if not _claims(book):
                with book.writing():
                    book.ledger.claims.clear()
                disk.remove(book.layout.claimed)
    except ScreenUnavailable as error:
        outcome.problem(error)


def _settled(book: Book, outcome: Outcome) -> list[Waiting]:
    ready = []
    for each in waiting(book):
        with suppress(FileNotFoundError):
            if (seconds := time_to_settle(each.path)) == 0:
                ready.append(each)
            else:
                outcome.wait(seconds or _OPEN_FILE_RETRY)
    return ready


def _claim(book: Book, files: list[Waiting], outcome: Outcome) -> None:
    seen: dict[str, int] = {}
    batch = f"{int(book.clock() * 1000):014d}"
    for number, each in enumerate(files):
        seen[each.inbox] = seen.get(each.inbox, 0) + 1
        verdict = _OVERFLOW if seen[each.inbox] > limits.WAITING_FILES else "in"
        claim = book.layout.claimed / each.inbox / f"{batch}-{number:07d}-{disk.token()}-{verdict}"
        try:
            disk.make_folder(book.layout.claimed)
            claim.mkdir(parents=True)
            each.path.rename(claim / each.path.name)
        except FileNotFoundError:
            continue
        except OSError as error:
            outcome.problem(DiskError(book.layout.inbox(each.inbox), error.strerror or "it failed"))


def _claims(book: Book) -> list[Path]:
    """In the order in which their files were written, whichever inbox they came from."""
    found = [
        Path(claim.path) for inbox in disk.entries(book.layout.claimed) for claim in disk.entries(inbox.path)
    ]
    return sorted(found, key=lambda claim: claim.name)


def _held_by(claim: Path) -> list[Path]:
    return [Path(entry.path) for entry in disk.entries(claim)]


def _finish(book: Book, claim: Path, outcome: Outcome) -> None:
    author = sessions.author_of(book, claim.parent.name)
    for path in _held_by(claim):
        name = path.name
        try:
            receipt = book.ledger.claims.receipt(claim.name) or _write(book, claim, path, author, outcome)
        except Refused as first:
            item, refusal = trays.keep(book, path, name, author, first)
            outcome.kept.append(item)
            receipt = f"{item.tray}: {refusal.reason}. {refusal.advice}"
            if isinstance(refusal, SecretFound) and not refusal.line:
                name = ""
        except ScreenUnavailable:
            raise
        except CarnetError as error:
            outcome.problem(error)
            return
        receipts.add(book, author.session, name, receipt)
    disk.remove(claim)


def _write(book: Book, claim: Path, path: Path, author: Actor, outcome: Outcome) -> str:
    from carnet.gate import drafts
    from carnet.notebook.submitting import with_twins
    from carnet.notebook.writing import write

    if claim.name.endswith(_OVERFLOW):
        raise TooMany(limits.WAITING_FILES)
    draft = drafts.from_file(path, author)
    if path.suffix.lower() not in _SUFFIXES or looks_temporary(path.name):
        raise NotText("not named as a markdown file")
    with book.writing():
        written = write(book, draft)
        book.ledger.claims.put(claim.name, str(written))
    written = with_twins(book, written)
    outcome.written.append(written)
    return str(written)


def _files_in(inbox: str, folder: str, depth: int) -> list[Waiting]:
    found: list[Waiting] = []
    with suppress(PermissionError):
        for entry in disk.entries(folder):
            if entry.is_dir(follow_symlinks=False) and depth < _DEEPEST and not entry.name.startswith("."):
                found += _files_in(inbox, entry.path, depth + 1)
            elif (depth, entry.name) != (1, receipts.FILE):
                found += _described(inbox, entry)
    return found


def _described(inbox: str, entry: os.DirEntry[str]) -> list[Waiting]:
    try:
        return [Waiting(inbox, Path(entry.path), entry.stat(follow_symlinks=False).st_mtime)]
    except FileNotFoundError:
        return []
