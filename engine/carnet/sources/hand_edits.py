"""Noticing note files that were edited, added, moved or deleted outside Carnet."""

from __future__ import annotations

import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from carnet.errors import NameTaken, Refused, ScreenUnavailable
from carnet.notebook import checks, trash, trays
from carnet.notebook.book import Book, person
from carnet.notebook.intent import Anchors, Intent, Target
from carnet.notes.model import Evidence, Note
from carnet.notes.stamp import Stamp
from carnet.sources.outcome import Outcome
from carnet.store import backups, disk, folder_cache
from carnet.store.note_files import file_bytes, is_dated_as_written
from carnet.store.open_files import QUIET, looks_temporary, time_to_settle

if TYPE_CHECKING:
    from carnet.gate.drafts import Draft

ACTION = "by hand"


class _LastMatch:
    """The ledger's generation and the files' signatures when they last agreed."""

    def __init__(self, _: Book) -> None:
        self.state: object = None


def take(book: Book, outcome: Outcome) -> None:
    changed, missing = _differences(book)
    if not (changed or missing):
        return
    if missing:  # An editor that saves by renaming leaves the name empty for a moment.
        time.sleep(QUIET)
    if changed:
        from carnet.notebook import known_to_git

        known_to_git.ask_about_files(book, [path for path, _ in changed])
    with book.locked():
        finish_writes(book)
        changed, missing = _differences(book)
        unread = False
        for path, note_id in changed:
            try:
                unread |= not _take_file(book, path, note_id, missing, outcome)
            except FileNotFoundError:
                continue
            except ScreenUnavailable as error:
                outcome.problem(error)
                unread = True
        # A file that has not been read may be a missing note under a new name.
        if not unread and (gone := [note for note in map(book.ledger.notes.get, missing) if note]):
            trash.remove(book, gone, by=person(book.actor.checkout), why="its file was deleted")


def finish_writes(book: Book) -> None:
    """Carry out what a killed process had committed itself to, and clear away what it had not."""
    with book.locked():
        for entry in disk.entries(book.layout.notes):
            if entry.name.startswith(disk.TEMPORARY):
                disk.remove(Path(entry.path))
        if book.ledger.notes.intents():
            with book.writing():
                pass


def _differences(book: Book) -> tuple[list[tuple[Path, str | None]], set[str]]:
    """The files that are not as Carnet left them, each with its note's id, and the notes without a file."""
    present, generation = book.folders.signatures(book.layout.notes), book.ledger.generation()
    if book.cache(_LastMatch).state == (generation, present):
        return [], set()
    recorded = book.ledger.notes.signatures()
    differing = folder_cache.differing(present, recorded)
    ids = {file: note_id for note_id, file, _ in book.ledger.notes.files()} if differing else {}
    changed = [
        (book.layout.notes / name, ids.get(name))
        for name in differing & present.keys()
        if name in ids or name.startswith(disk.TEMPORARY) or _is_note_file(name)
    ]
    missing = {ids[name] for name in differing - present.keys() if name in ids}
    if not (changed or missing):
        book.cache(_LastMatch).state = (generation, present)
    # Known files first, so that a copy never takes the place of its original.
    return sorted(changed, key=lambda each: (not each[1], each[0])), missing


def _is_note_file(name: str) -> bool:
    return name.lower().endswith((".md", ".markdown")) and not looks_temporary(name)


def _take_file(book: Book, path: Path, note_id: str | None, missing: set[str], outcome: Outcome) -> bool:
    """Says whether the file was dealt with."""
    from carnet.gate import drafts
    from carnet.notebook.write import untaken_name, write

    note = book.ledger.notes.get(note_id) if note_id else None
    if note and _is_only_touched(book, note, path):
        return True
    if (seconds := time_to_settle(path)) != 0:
        outcome.wait(seconds or QUIET * 5)
        return False
    signature, author = disk.signature_of(path), person(book.actor.checkout)
    try:
        draft = drafts.from_file(path, author)
        if note is None and draft.stamp and draft.stamp.id in missing:
            note = book.ledger.notes.get(draft.stamp.id)
        if note and not draft.is_named:  # Its frontmatter was taken out, not its name.
            draft = replace(draft, content=replace(draft.content, name=note.name))
        with book.writing():
            note = note or (trash.returned(book, draft.stamp.id) if draft.stamp else None)
            intent = replace(_intent(book, draft, note), was_stored=_was_stored(book, draft, path))
            try:
                written = write(book, draft, intent)
            except NameTaken:
                name = untaken_name(book, draft.content.name)
                written = write(book, replace(draft, content=replace(draft.content, name=name)), intent)
            if note and written.outcome == "unchanged" and draft.stamp:
                _follow_pin_and_lock(book, note, draft.stamp)
            _adopt(book, written.note, path, signature, is_copy=not note and written.outcome == "unchanged")
        missing.discard(written.note.id)
        outcome.written.append(written)
    except Refused as refusal:
        outcome.kept.append(trays.keep(book, path, path.name, author, refusal)[0])
        if note:  # Its last good text comes back.
            missing.discard(note.id)
            with book.writing():
                book.ledger.notes.intend(note.id)
    return True


def _intent(book: Book, draft: Draft, note: Note | None) -> Intent:
    """The file holds the note's latest revision, so that is what the edit replaces."""
    anchors = _anchors(book, draft, note)
    if note and anchors is Anchors.FOLLOW and checks.revision_here(book, note).latest:
        anchors = note.evidence  # It is about another branch's code, which cannot be looked at from here.
    is_edit_here = anchors is Anchors.FOLLOW
    return Intent(note or Target.NEW, anchors, ACTION, replaces_latest=not is_edit_here, stamp=draft.stamp)


def _was_stored(book: Book, draft: Draft, path: Path) -> bool:
    """Whether the file is as Carnet wrote it before the ledger was lost. Anyone can type a stamp."""
    from carnet.notebook import secret_findings

    if draft.stamp is None:
        return False
    status, arrived = path.lstat(), max(draft.stamp.updated, draft.stamp.imported or 0)
    if status.st_mtime <= backups.restored_at(book.ledger) and is_dated_as_written(status, arrived):
        return True
    return secret_findings.was_stored(book, draft.text)


def _anchors(book: Book, draft: Draft, note: Note | None) -> Evidence | Anchors:
    stamp, content = draft.stamp, draft.content
    if stamp and (note is None or stamp.revision > note.revision):
        return Anchors.FROM_STAMP
    if note and stamp and stamp.id == note.id:  # An older file may have been put back.
        earlier = book.ledger.notes.revision(note.id, stamp.revision)
        if earlier and (earlier.content.body, earlier.content.files) == (content.body, content.files):
            return earlier.evidence
    return Anchors.FOLLOW


def _is_only_touched(book: Book, note: Note, path: Path) -> bool:
    signature, expected = disk.signature_of(path), file_bytes(note, book.content(note))
    if path.is_symlink() or not path.is_file() or disk.read_regular(path, len(expected) + 1) != expected:
        return False
    with book.writing():
        book.ledger.notes.set_file(note.id, path.name, signature)
    return True


def _follow_pin_and_lock(book: Book, note: Note, stamp: Stamp) -> None:
    """Neither is a revision, so after a backup is restored only the file knows of a recent one."""
    if (stamp.id, stamp.revision) == (note.id, note.revision):
        book.ledger.notes.put(replace(note, pinned=stamp.pinned, locked=stamp.locked))


def _adopt(book: Book, note: Note, path: Path, signature: str, *, is_copy: bool) -> None:
    """The file that was read becomes the note's, to be written again under its right name with its stamp."""
    if is_copy and path != book.path(note) and disk.signature_of(book.path(note)):
        path.unlink()
        return
    book.ledger.notes.set_file(note.id, path.name, signature)
    book.ledger.notes.intend(note.id)
