"""The note files: making them match the ledger's intents.

A change stages its files, commits its intent, and then renames them into place. So a full disk stops it
before anything is recorded, and after a kill the intent says what is left to do.
"""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from carnet.notes.model import Content, Note
from carnet.notes.names import MAX_NAME, file_name
from carnet.notes.render import render
from carnet.notes.stamp import stamp_line
from carnet.store import disk
from carnet.store.ledger.database import Ledger

# Our files are dated a little early, so that an edit in the same clock tick still changes the signature.
_BACKDATING = 2.0
_STAMP = re.compile(rb'^carnet: \{"id": "([0-9a-f]{12})"(?:.*?"revision": (\d{1,9}))?', re.MULTILINE)
_HEAD = 128 * 1024


@dataclass(frozen=True)
class _Staged:
    note: str
    file: str | None = None
    data: bytes = b""
    temporary: Path | None = None


def file_bytes(note: Note, content: Content) -> bytes:
    return render(content, stamp_line(note)).encode()


def is_dated_as_written(status: os.stat_result, arrived: float) -> bool:
    """Whether a note's file has the early date that Carnet gives it, and that any edit replaces.

    That is just before the file was put in place or, in a copy that kept dates, before its text arrived.
    """
    before_placed, before_arrived = status.st_ctime - status.st_mtime, arrived - status.st_mtime
    return _BACKDATING / 2 < before_placed < 2 * _BACKDATING or 0 < before_arrived < 2 * _BACKDATING


def follow_files(folder: Path, ledger: Ledger, now: float) -> None:
    """Tell a restored ledger which file is whose by now, and trash the notes that have none any more.

    Only stamps are read here. The texts meet the gate in the next pass.
    """
    names = [entry.name for entry in disk.entries(folder) if entry.name.endswith(".md")]
    stamps = {name: _stamp(folder / name) for name in sorted(names) if not name.startswith(".")}
    ids = {name: note_id for name, (note_id, _) in stamps.items()}
    moved_to = {note_id: name for name, note_id in ids.items()}
    for note in ledger.notes.live():
        file = note.file if ids.get(note.file) in (note.id, "") else moved_to.get(note.id)
        recorded = ledger.notes.file(note.id)
        if file is None:
            ledger.notes.put(replace(note, trashed=now, trashed_by="carnet"))
        elif file != note.file and stamps[file][1] > note.revision:
            # Renamed since. Until its file is read it must not hold a name that may be another's by now.
            name = f"{note.id} {note.name}"[:MAX_NAME]
            ledger.notes.put(replace(note, name=name, file=file_name(name)))
        ledger.notes.settle(note.id, file, recorded[1] if recorded and recorded[0] == file else "")
    for note_id in ledger.notes.intents():
        ledger.notes.settle(note_id, None, "")


def _stamp(path: Path) -> tuple[str, int]:
    """The id and the revision."""
    with suppress(OSError):
        if path.is_file() and (found := _STAMP.search(disk.read_regular(path, _HEAD))):
            return found[1].decode(), int(found[2] or 0)
    return "", 0


class Staging:
    def __init__(self, folder: Path, ledger: Ledger) -> None:
        self._folder = folder
        self._ledger = ledger
        self._staged: list[_Staged] = []

    def prepare(self, content_of: Callable[[Note], Content]) -> bool:
        """Before the commit. Says whether any note changed."""
        for note_id in self._ledger.notes.intents():
            note = self._ledger.notes.get(note_id)
            if note is None or note.trashed is not None:
                self._staged.append(_Staged(note_id))
                continue
            data = file_bytes(note, content_of(note))
            temporary = disk.stage(disk.make_folder(self._folder), data)
            self._staged.append(_Staged(note_id, note.file, data, temporary))
            os.utime(temporary, (time.time() - _BACKDATING,) * 2)
        return bool(self._staged)

    def discard(self) -> None:
        for staged in self._staged:
            if staged.temporary:
                staged.temporary.unlink(missing_ok=True)

    def install(self) -> None:
        """After the commit."""
        if not self._staged:
            return
        notes = self._ledger.notes
        previous = {staged.note: found for staged in self._staged if (found := notes.file(staged.note))}
        expected = dict(previous.values())
        wanted = {staged.file for staged in self._staged}
        for staged in self._staged:
            if staged.file and staged.temporary:
                self._keep_hand_edit(staged.file, expected.get(staged.file), staged.data)
                staged.temporary.replace(self._folder / staged.file)
        for file in expected.keys() - wanted:
            self._keep_hand_edit(file, expected[file], None)
            (self._folder / file).unlink(missing_ok=True)
        disk.sync_folder(disk.make_folder(self._folder))
        with self._ledger.transaction():
            for staged in self._staged:
                signature = disk.signature_of(self._folder / staged.file) if staged.file else ""
                notes.settle(staged.note, staged.file, signature)

    def _keep_hand_edit(self, file: str, expected: str | None, coming: bytes | None) -> None:
        """Move an edit by hand that no pass has seen out of the way. The next pass takes it in."""
        path = self._folder / file
        if disk.signature_of(path) in ("", expected):
            return
        if coming and path.is_file() and not path.is_symlink() and path.read_bytes() == coming:
            return
        path.rename(self._folder / f"{path.stem[:100]}-{disk.token(2)}.md")
