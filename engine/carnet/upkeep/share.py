"""Writing the notes to the team folder. `plan` shows a person what would be written; `share` writes it."""

from __future__ import annotations

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from carnet.errors import Invalid, Refused
from carnet.notebook import checks, kept_back, lookup, secret_findings, trays
from carnet.notebook.book import Book
from carnet.notebook.review import RIVAL, PendingWrite
from carnet.notes import authors, query
from carnet.notes.model import Actor, Note, not_merged
from carnet.notes.render import render
from carnet.sources.team import team_files, team_folder
from carnet.sources.team.team_files import TEAM, present_digest, shared_name, short_hash
from carnet.sources.team.team_folder import Source
from carnet.store import disk
from carnet.store.ledger.team_table import DELETED, Shared


@dataclass(frozen=True)
class Change:
    note: str
    """The note's id."""
    name: str
    action: Literal["added", "changed", "deleted", "skipped"]
    path: Path
    text: str = ""
    """The file as teammates will get it."""
    reason: str = ""
    shared: Shared | None = None
    was_kept_back: bool = False

    @property
    def key(self) -> str:
        """What it is kept back by."""
        return _key(self.note, is_deletion=self.action == "deleted")


@dataclass(frozen=True)
class Plan:
    source: Source
    """Where the folder is read."""
    target: Source
    """Where the files are written."""
    changes: list[Change]
    kept_back: list[Change]
    """What could go, but a person has chosen to keep back."""
    skipped: list[Change]
    unselected: frozenset[str] = frozenset()
    """The ids of the skipped notes that a filter has left out. They stay back when they could go."""

    @property
    def offered(self) -> list[Change]:
        return sorted([*self.changes, *self.kept_back], key=_order)

    def choosing(self, notes: Collection[str]) -> Plan:
        """Only the notes with these ids go, and the others are kept back."""
        going = [each for each in self.offered if each.note in notes]
        return replace(self, changes=going, kept_back=[e for e in self.offered if e.note not in notes])


def unshared(book: Book) -> int | None:
    """How many notes differ from what was last shared, without those kept back; None if not sharing."""
    if team_folder.source(book) is None:
        return None
    changed = {_key(note, is_deletion=digest == DELETED) for note, digest in _changed_digests(book).items()}
    return len(changed - kept_back.read(book))


def _key(note_id: str, *, is_deletion: bool) -> str:
    return kept_back.deletion_of(note_id) if is_deletion else note_id


def plan(book: Book, *, this_branch: bool = False, here: bool = False, where: str | None = None) -> Plan:
    """What sharing would write.

    With `this_branch`, the folder is read on the present branch from now on. With `here`, the files go to
    the actor's worktree. With `where`, the notes that it selects go, and the others are kept back.
    A note that is kept back already goes only if `where` has a `name:` filter.
    """
    book.require_person("share notes")
    source = None if this_branch else team_folder.source(book)
    source = source or team_folder.proposed(book, this_branch=this_branch)
    planned = _plan(book, source, team_folder.here(book, source) if here else source)
    if where is None:
        return planned
    ids = {note.id for trashed in (False, True) for note in lookup.to_change(book, where, trashed=trashed)}
    live = {note.id for note in book.notes()}
    planned = replace(planned, unselected=frozenset({each.note for each in planned.skipped} & live - ids))
    if not any(term.key == "name" and not term.negated for term in query.exact(where)):
        ids -= {each.note for each in planned.kept_back}
    # No filter selects an erased note, so a deletion that is passed over waits for the next share.
    waiting = [each for each in planned.changes if each.action == "deleted" and each.note not in ids]
    planned = replace(planned, changes=[each for each in planned.changes if each not in waiting])
    passed_over = [replace(each, action="skipped", reason="its deletion is not selected") for each in waiting]
    return replace(planned.choosing(ids), skipped=[*planned.skipped, *passed_over])


def share(book: Book, planned: Plan) -> None:
    """Write just what was planned. The files go before the ledger: after a kill, a pass reads them back."""
    book.require_person("share notes")
    folder = planned.target.folder
    with book.locked():
        if not set(planned.changes) <= set(_plan(book, planned.source, planned.target).offered):
            raise Invalid("The notes or the folder changed meanwhile, so nothing was shared. Share again.")
        _remember_choice(book, planned)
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


def _remember_choice(book: Book, planned: Plan) -> None:
    going = {key for each in planned.changes for key in (each.key, kept_back.deletion_of(each.note))}
    kept_back.change(book, add={each.key for each in planned.kept_back} | planned.unselected, remove=going)


def _plan(book: Book, source: Source, target: Source) -> Plan:
    target.require_no_links()
    differing, known = _changed_digests(book), book.ledger.team.every()
    is_elsewhere = target.folder != source.folder
    reasons = _from_other_branches(book) if is_elsewhere else {}
    reasons |= dict.fromkeys(_with_pending_rival(book), "a teammate's text for it waits in Pending")
    secrets = secret_findings.undecided(book)
    changes = []
    for note_id in {**known, **differing}:
        note, shared = book.ledger.notes.get(note_id), known.get(note_id)
        if note_id in differing:
            coming = _next_version(book, note_id, note, shared, differing[note_id])
        elif is_elsewhere and _is_in(source, known[note_id]):
            continue  # The branch gets it with its next merge, which a second copy would conflict with.
        else:
            coming = known[note_id]
        if change := _change(book, target, note, shared, coming, reasons.get(note_id, "")):
            changes.append(_held_for_secret(change, secrets[note_id]) if note_id in secrets else change)
    kept = kept_back.read(book)
    changes = sorted((replace(each, was_kept_back=each.key in kept) for each in changes), key=_order)
    offered, skipped = ([c for c in changes if (c.action == "skipped") == skip] for skip in (False, True))
    going = {each.note for each in offered if not each.was_kept_back}
    return Plan(source, target, offered, [], skipped).choosing(going)


def _held_for_secret(change: Change, finding: secret_findings.Finding) -> Change:
    """A deletion has no text, so it goes. The name, and the file's name with it, may hold the value."""
    if change.action == "deleted":
        return change
    path = change.path if finding.name == change.name else change.path.parent
    return Change(change.note, finding.name, "skipped", path, reason=f"{finding.reason}: settle it in Tidy")


def _order(change: Change) -> tuple[str, str]:
    return change.action, change.name.casefold()


def _from_other_branches(book: Book) -> dict[str, str]:
    return {note.id: f"it is {note.unmerged_mark}" for note in lookup.notes(book) if note.unmerged}


def _is_in(source: Source, shared: Shared) -> bool:
    with suppress(Refused):
        return _version_at(source.folder / shared.file) == shared.version
    return False


def _published_author(note: Note | None) -> str:
    """The agent CLI that wrote the note. Any other label could be a person's name, such as their login."""
    from carnet.programs import PROGRAMS

    first_word = re.split(r"[\W_]", authors.writer_in(note.author if note else "").lower())[0]
    return first_word if first_word in PROGRAMS else authors.TEAMMATE


def _changed_digests(book: Book) -> dict[str, str]:
    """By id, the present digest of each note that has changed since it was last shared."""
    known, live = book.ledger.team.every(), {note.id: note for note in book.notes()}
    digests = {each: present_digest(book, live.get(each), known.get(each)) for each in {**known, **live}}
    return {
        each: now
        for each, now in digests.items()
        if now != (known[each].digest if each in known else DELETED)
    }


def _with_pending_rival(book: Book) -> set[str]:
    return {PendingWrite.read(item.held).note or "" for item in trays.kept(book) if item.reason == RIVAL}


def _next_version(book: Book, note_id: str, note: Note | None, shared: Shared | None, digest: str) -> Shared:
    name, revision = (
        (shared_name(book, note, shared), note.revision) if note and digest != DELETED else ("", 0)
    )
    if shared is None:
        # With the id in it, two people's notes of one name are two files.
        file = f"{note.file.removesuffix('.md').partition('--')[0] if note else 'note'}-{note_id}.md"
        return Shared(note_id, file, name, short_hash(note_id + digest), (), digest, revision, 1)
    version, earlier = short_hash(shared.version + digest), (*shared.earlier, shared.version)
    return Shared(note_id, shared.file, name, version, earlier, digest, revision, shared.depth + 1)


def _change(
    book: Book, source: Source, note: Note | None, shared: Shared | None, coming: Shared, held_for: str
) -> Change | None:
    path = source.folder / coming.file
    change = Change(coming.note, note.name if note else coming.file, "skipped", path)
    if held_for:
        return replace(change, reason=held_for)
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
    if there:  # A file names only its latest ancestors, and must name the one that it replaces.
        coming = replace(coming, earlier=(*(each for each in coming.earlier if each != there), there))
    text = team_files.file_bytes(book, source, note, coming, _published_author(note)).decode()
    if note and coming.digest != DELETED and (hit := book.screen.check_stored(render(book.content(note)))):
        return replace(change, reason=f"possible secret ({hit.rule})")
    if coming.digest == DELETED:
        return replace(change, action="deleted", text=text, shared=coming)
    return replace(change, action="changed" if there else "added", text=text, shared=coming)


def _version_at(path: Path) -> str | None:
    from carnet.gate import drafts
    from carnet.sources.team.team_merge import lineage_of

    if not disk.signature_of(path):
        return None
    return lineage_of(drafts.from_file(path, Actor(TEAM, path)))[0].version
