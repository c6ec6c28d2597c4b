"""Taking in the files that agents leave in their inboxes.

A file is claimed by renaming it to `claimed/<inbox>/<claim>/<its name>`. Its note and its claim are recorded
in one transaction, and only then is the file removed: after a kill, the next pass finishes it, once.
A flood is claimed whole, as one folder, and refused unread.
"""

from __future__ import annotations

import os
import time
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from carnet.errors import CarnetError, DiskError, NotText, Refused, ScreenUnavailable, SecretFound, TooMany
from carnet.gate import limits
from carnet.notebook import other_hosts, receipts, sessions, trays
from carnet.notebook.book import Book
from carnet.notes.model import Actor
from carnet.sources import reserved_inboxes
from carnet.sources.outcome import Outcome
from carnet.store import disk, folder_walk
from carnet.store.model import TrayItem
from carnet.store.open_files import QUIET, looks_temporary, time_to_settle

_SUFFIXES = (".md", ".markdown", ".txt", "")
_LOOSE = "-"
"""Stands for the inbox of files left beside the inboxes."""
_DEEPEST = 4
_OVERFLOW = "over"
_FLOOD = "flood"
_OPEN_FILE_RETRY = 0.5


@dataclass(frozen=True)
class Waiting:
    inbox: str
    file: str
    """A string, since making a `Path` for each file of a flood is slow."""
    name: str
    modified: float

    @property
    def path(self) -> Path:
        return Path(self.file)


def waiting(book: Book) -> list[Waiting]:
    """The files in the inboxes, oldest first. A running agent's temporary files are its own business."""
    found: list[Waiting] = []
    for entry in disk.entries(book.layout.inboxes):
        if entry.is_dir(follow_symlinks=False):
            found += _files_in(entry.name, entry.path, 1)
        else:
            found += _described(_LOOSE, entry)
    if any(looks_temporary(each.name) for each in found):
        live = {session.id for session in book.ledger.sessions.live()}
        found = [each for each in found if not (each.inbox in live and looks_temporary(each.name))]
    return sorted(found, key=lambda each: (each.modified, each.name))


def pending(book: Book) -> list[tuple[TrayItem, Path]]:
    """The files not yet taken in, as tray items. They have not been screened, so they show no name."""
    files = waiting(book)
    files += [
        Waiting(c.parent.name, str(file), file.name, 0) for c in _claims(book) for file in disk.paths(c)
    ]
    reason = "not taken in yet" if book.project.on else "the project is off"
    authors = {inbox: sessions.author_of(book, inbox) for inbox in {each.inbox for each in files}}
    items = []
    for each in files:
        item_id, author = f"{zlib.crc32(os.fsencode(each.file)):08x}", authors[each.inbox]
        item = TrayItem(
            item_id, "pending", reason, author.label, author.session, each.modified or book.clock()
        )
        items.append((item, each.path))
    return items


def take(book: Book, outcome: Outcome) -> None:
    if not book.project.on or not (any(_settled(book, outcome)) or _claims(book)):
        return
    try:
        book.screen.ready()
        _ask_git(book)
        with book.locked():
            _claim(book, list(_settled(book, outcome)), outcome)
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


def _ask_git(book: Book) -> None:
    from carnet.notebook import known_to_git

    paths: dict[str, list[Path]] = {}
    for each in waiting(book):
        paths.setdefault(each.inbox, []).append(Path(each.path))
    for inbox, files in paths.items():
        checkout = sessions.author_of(book, inbox).checkout
        known_to_git.ask_about_files(book, files[: limits.WAITING_FILES], checkout)


def _settled(book: Book, outcome: Outcome) -> Iterator[Waiting]:
    ready = Counter[str]()
    files = waiting(book)
    # A note is anchored to its author's code, so the host that can see that code takes it in.
    not_ours = other_hosts.out_of_sight(book) if files else ()
    inboxes = {file.inbox for file in files}
    reserved = {each for each in inboxes if reserved_inboxes.is_for_another_process(book.layout.inbox(each))}
    if reserved:
        outcome.wait(QUIET)
    for each in (file for file in files if file.inbox not in not_ours and file.inbox not in reserved):
        with suppress(FileNotFoundError):
            if ready[each.inbox] > limits.FLOOD:  # It is only moved, and a writer's open file moves with it.
                seconds: float | None = QUIET if 0 <= time.time() - each.modified < QUIET else 0
            else:
                seconds = time_to_settle(each.path)
            if seconds == 0:
                ready[each.inbox] += 1
                yield each
            else:
                outcome.wait(seconds or _OPEN_FILE_RETRY)


def _claim(book: Book, files: list[Waiting], outcome: Outcome) -> None:
    batch = f"{int(book.clock() * 1000):014d}"
    sizes, seen = Counter(each.inbox for each in files), Counter[str]()
    moves: list[tuple[Waiting, str]] = []
    floods: dict[str, str] = {}
    admitted = set[str]()
    for number, each in enumerate(files):
        seen[each.inbox] += 1
        over = seen[each.inbox] > limits.WAITING_FILES
        if not over:
            admitted.add(each.file)
        claim = f"{book.layout.claimed}/{each.inbox}/{batch}-{number:07d}"
        if over and sizes[each.inbox] > limits.FLOOD:
            if each.inbox not in floods:
                floods[each.inbox] = f"{claim}-{disk.token()}-{_FLOOD}/other files"
            below = each.file.removeprefix(str(book.layout.inboxes)).removeprefix(f"/{each.inbox}/")
            moves.append((each, f"{floods[each.inbox]}/{below.lstrip('/')}"))
        else:
            moves.append((each, f"{claim}-{disk.token()}-{_OVERFLOW if over else 'in'}/{each.name}"))
    made = set[str]()
    # What is over the limit goes first, so that none of it is among the oldest after a kill.
    for each, target in sorted(moves, key=lambda move: move[0].file in admitted):
        try:
            if (folder := target.rpartition("/")[0]) not in made:
                disk.make_folder(book.layout.claimed)
                Path(folder).mkdir(parents=True, exist_ok=True)
                made.add(folder)
            os.rename(each.file, target)  # noqa: PTH104
        except FileNotFoundError:
            continue
        except OSError as error:
            outcome.problem(DiskError(book.layout.inbox(each.inbox), error.strerror or "it failed"))


def _claims(book: Book) -> list[Path]:
    """In the order in which their files were written, whichever inbox they came from."""
    found = [claim for inbox in disk.paths(book.layout.claimed) for claim in disk.paths(inbox)]
    return sorted(found, key=lambda claim: claim.name)


def _finish(book: Book, claim: Path, outcome: Outcome) -> None:
    author = sessions.author_of(book, claim.parent.name)
    for path in disk.paths(claim):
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
    from carnet.notebook.intent import Intent, Target
    from carnet.notebook.submit import with_duplicates
    from carnet.notebook.write import write

    if claim.name.endswith(_OVERFLOW):
        raise TooMany(limits.WAITING_FILES)
    if claim.name.endswith(_FLOOD):
        count = sum(not entry.is_folder for entry in folder_walk.bottom_up(path))
        reason = f"too many files waiting (the limit is {limits.WAITING_FILES}): {count:,} are kept unread"
        raise Refused(f"{reason}, in one folder", "Write fewer notes at a time.")
    draft = drafts.from_file(path, author)
    if path.suffix.lower() not in _SUFFIXES or looks_temporary(path.name):
        raise NotText("not named as a markdown file")
    with book.writing():
        sessions.record_if_unknown(book, author)
        written = write(book, draft, Intent(Target.SAME_NAME if draft.is_named else Target.NEW))
        book.ledger.claims.put(claim.name, str(written))
    written = with_duplicates(book, written)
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
        return [Waiting(inbox, entry.path, entry.name, entry.stat(follow_symlinks=False).st_mtime)]
    except FileNotFoundError:
        return []
