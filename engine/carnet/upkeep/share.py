"""Writing the notes to the team folder. `plan` shows a person what would be written; `share` writes it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from carnet.errors import Invalid, Refused
from carnet.notebook import checks, trays
from carnet.notebook.book import Book
from carnet.notes.model import Actor, Note, not_merged
from carnet.notes.render import render
from carnet.sources.team import team_folder
from carnet.sources.team.team_folder import Source, present_digest, short_hash
from carnet.store import disk
from carnet.store.ledger.team_table import DELETED, Shared


@dataclass(frozen=True)
class Change:
    name: str
    action: Literal["added", "changed", "deleted", "skipped"]
    path: Path
    text: str = ""
    """The file as teammates will get it."""
    reason: str = ""
    shared: Shared | None = None


@dataclass(frozen=True)
class Plan:
    source: Source
    changes: list[Change]
    skipped: list[Change]


def unshared(book: Book) -> int | None:
    """How many notes differ from what was last shared; None if the project does not share."""
    return len(_changed_digests(book)) if team_folder.source(book) else None


def plan(book: Book, *, here: bool = False) -> Plan:
    """What sharing would write. With `here`, the team folder is read on the present branch from now on."""
    book.require_person("share notes")
    source = team_folder.proposed(book) if here else team_folder.source(book) or team_folder.proposed(book)
    source.require_no_links()
    differing, known, undecided = _changed_digests(book), book.ledger.team.every(), _with_pending_rival(book)
    changes = []
    for note_id in {**known, **differing}:
        note, shared = book.ledger.notes.get(note_id), known.get(note_id)
        coming = (
            _next_version(note_id, note, shared, differing[note_id])
            if note_id in differing
            else known[note_id]
        )
        if change := _change(book, source, note, shared, coming, note_id in undecided):
            changes.append(change)
    changes.sort(key=lambda change: (change.action, change.name.casefold()))
    return Plan(
        source, [c for c in changes if c.action != "skipped"], [c for c in changes if c.action == "skipped"]
    )


def share(book: Book, planned: Plan) -> None:
    """Write just what was planned. The files go before the ledger: after a kill, a pass reads them back."""
    book.require_person("share notes")
    folder = planned.source.folder
    with book.locked():
        planned.source.require_no_links()
        if [
            change for change in _replanned(book, planned).changes if change in planned.changes
        ] != planned.changes:
            raise Invalid("The notes or the folder changed meanwhile, so nothing was shared. Share again.")
        team_folder.start(book, planned.source)
        for entry in disk.entries(folder):
            if entry.name.startswith(disk.TEMPORARY):
                disk.remove(Path(entry.path))
        for change in planned.changes:
            folder.mkdir(parents=True, exist_ok=True)
            disk.stage(folder, change.text.encode(), mode=0o666).replace(change.path)
        if planned.changes:
            disk.sync_folder(folder)
        with book.writing():
            for change in planned.changes:
                if change.shared:
                    book.ledger.team.put(change.shared)


def _replanned(book: Book, planned: Plan) -> Plan:
    return plan(book, here=planned.source != team_folder.source(book))


def _changed_digests(book: Book) -> dict[str, str]:
    """By id, the present digest of each note that has changed since it was last shared."""
    known, live = book.ledger.team.every(), {note.id: note for note in book.notes()}
    digests = {each: present_digest(book, live.get(each), known.get(each)) for each in {**known, **live}}
    return {
        each: now
        for each, now in digests.items()
        if now != (known[each].digest if each in known else DELETED)
    }


def _with_pending_rival(book: Book) -> set[str | None]:
    from carnet.notebook.review import PendingWrite
    from carnet.sources.team.team_merge import RIVAL

    return {PendingWrite.read(item.held).note for item in trays.kept(book) if item.reason == RIVAL}


def _next_version(note_id: str, note: Note | None, shared: Shared | None, digest: str) -> Shared:
    name, revision = (note.name, note.revision) if note and digest != DELETED else ("", 0)
    if shared is None:
        # With the id in it, two people's notes of one name are two files.
        file = f"{note.file.removesuffix('.md').partition('--')[0] if note else 'note'}-{note_id}.md"
        return Shared(note_id, file, name, short_hash(note_id + digest), (), digest, revision, 1)
    version, earlier = short_hash(shared.version + digest), (*shared.earlier, shared.version)
    return Shared(note_id, shared.file, name, version, earlier, digest, revision, shared.depth + 1)


def _change(
    book: Book, source: Source, note: Note | None, shared: Shared | None, coming: Shared, undecided: bool
) -> Change | None:
    path = source.folder / coming.file
    change = Change(note.name if note else coming.file, "skipped", path)
    if undecided:
        return replace(change, reason="a teammate's text for it waits in Pending")
    if note and note.alternates and checks.revision_here(book, note, source.repository.root).latest:
        return replace(
            change, reason=f"its latest text is {not_merged(note.evidence.branch or 'other code')}"
        )
    try:
        there = _version_at(path)
    except Refused as refusal:
        return replace(change, reason=f"its file cannot be replaced: {refusal.reason}")
    if there == coming.version or (there is None and coming == shared and coming.digest == DELETED):
        return None
    if there is not None and there not in coming.earlier:
        return replace(change, reason="its file holds changes that have not been taken in")
    text = team_folder.file_bytes(book, source, note, coming).decode()
    if note and coming.digest != DELETED and (hit := book.screen.check(render(book.content(note)))):
        return replace(change, reason=f"possible secret ({hit.rule})")
    if coming.digest == DELETED:
        return replace(change, action="deleted", text=text, shared=coming)
    return replace(change, action="changed" if there else "added", text=text, shared=coming)


def _version_at(path: Path) -> str | None:
    from carnet.gate import drafts
    from carnet.sources.team.team_merge import lineage_of

    if not disk.signature_of(path):
        return None
    return lineage_of(drafts.from_file(path, Actor("team", path)))[0].version
