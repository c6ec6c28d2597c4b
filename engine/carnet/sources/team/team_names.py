"""Numbering the notes that have one name in the team folder, so that every clone numbers them alike.

The numbers depend only on which notes there are, and not on the order in which they arrived. They are
never written to the folder.
"""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import replace

from carnet.errors import Refused
from carnet.notebook import kept_back, write
from carnet.notebook.book import Book
from carnet.notebook.intent import Intent
from carnet.notes.model import Actor, Note
from carnet.notes.names import free_name, name_key
from carnet.sources.team.team_files import TEAM, present_digest, shared_name, short_hash
from carnet.store.ledger.team_table import Shared


def due(book: Book) -> dict[str, str]:
    """By id, the new name of each note whose number is not the one that it should have."""
    known, notes = book.ledger.team.every(), book.notes()
    wanted = {note.id: shared_name(book, note, known.get(note.id)) for note in notes}
    if all(wanted[note.id] == note.name for note in notes):
        return {}
    # Until a deletion or a rename is shared, no other note moves up to the name that it has freed.
    freed = {
        name_key(each.name) for each in known.values() if each.name and wanted.get(each.note) != each.name
    }
    kept = kept_back.read(book)
    names: dict[str, str] = {}
    for note in notes:
        is_private = note.type == "user" or (note.id in kept and note.id not in known)
        if is_private or name_key(wanted[note.id]) in freed:
            names[note.id] = note.name
    taken = set(map(name_key, names.values()))
    oldest_first = sorted(notes, key=lambda note: _seniority(note, known.get(note.id)))
    for may_number in (False, True):
        for note in (each for each in oldest_first if each.id not in names):
            if may_number or name_key(wanted[note.id]) not in taken:
                names[note.id] = free_name(wanted[note.id], lambda name: name_key(name) in taken)
                taken.add(name_key(names[note.id]))
    return {note.id: names[note.id] for note in notes if names[note.id] != note.name}


def renumber(book: Book) -> None:
    with book.writing():
        waiting = due(book)
        while waiting:
            free = (
                each for each, name in waiting.items() if _holder(book, name) not in waiting.keys() - {each}
            )
            if note_id := next(free, None):
                _rename(book, note_id, waiting.pop(note_id))
                continue
            # Each waits for the name of another, so one steps aside.
            note_id = _holder(book, next(iter(waiting.values())))
            note = book.ledger.notes.get(note_id)
            name = shared_name(book, note, book.ledger.team.get(note_id)) if note else ""
            aside = free_name(name, lambda each: bool(_holder(book, each)) or each in waiting.values())
            if not _rename(book, note_id, aside):
                del waiting[note_id]


def _seniority(note: Note, shared: Shared | None) -> tuple[float, str]:
    """A file made by hand has no date that all clones agree on, so it counts as the newest."""
    is_by_hand = shared is not None and note.id == short_hash(shared.file)
    return math.inf if is_by_hand else note.created, note.id


def _holder(book: Book, name: str) -> str:
    note = book.ledger.notes.named(name)
    return note.id if note else ""


def _rename(book: Book, note_id: str, name: str) -> bool:
    """False if the name is taken, or the gate refuses the note's text by now."""
    note, shared = book.ledger.notes.get(note_id), book.ledger.team.get(note_id)
    if note is None or _holder(book, name) not in ("", note_id):
        return False
    was_shared = shared is not None and present_digest(book, note, shared) == shared.digest
    intent = Intent(note, note.evidence, "rename", credit=note.author, replaces_latest=True)
    with suppress(Refused):
        content = replace(book.content(note), name=name)
        moved = write.revise(book, content, intent, Actor(TEAM, book.actor.checkout)).note
        if shared and was_shared:
            book.ledger.team.put(replace(shared, revision=moved.revision))
        return True
    return False
