"""What one file of the team folder means for the notebook: newer, older, or a rival text."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from carnet.errors import Refused
from carnet.gate import admission, drafts
from carnet.gate.drafts import Draft
from carnet.notebook import draft_evidence, trash, trays, write
from carnet.notebook.book import Book
from carnet.notebook.intent import Anchors, Intent, Target
from carnet.notebook.review import PendingWrite
from carnet.notes.model import Actor, Evidence, Note
from carnet.notes.parse import parse
from carnet.notes.render import render
from carnet.notes.stamp import Stamp
from carnet.sources.outcome import Outcome
from carnet.sources.team.team_folder import (
    NAMED_ANCESTORS,
    Lineage,
    Source,
    digest_of,
    is_id,
    present_digest,
    short_hash,
)
from carnet.store import disk
from carnet.store.ledger.team_table import DELETED, Shared

ACTION = "team"
RIVAL = "changed both here and by a teammate"
_MARKERS = ("\n<<<<<<< ", "\n=======\n", "\n>>>>>>> ")


def merge(book: Book, source: Source, path: Path, outcome: Outcome) -> None:
    """Raises `Refused` for a file that is to be listed."""
    draft = drafts.from_file(path, Actor("team", book.project.folders[0], folder=source.repository.root))
    if draft.size > draft.limit:
        admission.admit(draft, book.screen)
    (lineage, digest, claimed_id), stamp = lineage_of(draft), draft.stamp
    if lineage.edited and all(marker in f"\n{draft.text}" for marker in _MARKERS):
        raise Refused("it holds conflict markers", "Resolve the conflict in git.")
    note_id = _id_of(book, path, claimed_id)
    shared, note = book.ledger.team.get(note_id), book.ledger.notes.get(note_id)
    if shared and _is_known(shared, lineage):
        return
    if hit := book.screen.check(path.name):
        raise admission.refusal(hit, "file name")
    earlier = (*shared.earlier, shared.version) if shared else ()
    earlier = tuple(dict.fromkeys((*earlier, *lineage.after)))
    depth = max(lineage.depth, shared.depth if shared else 0)
    theirs = Shared(note_id, path.name, "", lineage.version, earlier, digest, 0, depth)
    mine = present_digest(book, note, shared)
    is_private = note is not None and note.trashed is None and note.type == "user"
    untouched = mine == shared.digest and _follows(source, shared, lineage) if shared else note is None
    if digest == DELETED:
        if note and untouched and mine != DELETED:
            trash.remove(book, [note], by=draft.author, why="a teammate deleted it")
        book.ledger.team.put(theirs)
        return
    if draft.content.type == "user":
        raise Refused("a note of type user is never shared", "Remove it from the folder.")
    anchors: Evidence | Anchors = Anchors.FROM_FILES
    if stamp:
        content, evidence = source.rebased(draft.content, stamp.evidence, inward=True)
        draft = replace(draft, content=content, stamp=replace(stamp, evidence=evidence))
        draft = replace(draft, author=replace(draft.author, label=stamp.author or "team"))
        anchors = Anchors.FROM_STAMP if lineage.edited else evidence
        digest = digest_of(content, evidence)
    admission.admit(draft, book.screen)
    theirs = replace(theirs, name=draft.content.name, digest=digest)
    if untouched and not is_private:
        note = _take(book, draft, anchors, note_id, note, outcome)
        theirs = replace(theirs, digest=present_digest(book, note, None), revision=note.revision)
    elif mine != digest:
        _ask(book, draft, anchors, note, outcome)
    book.ledger.team.put(theirs)


def lineage_of(draft: Draft) -> tuple[Lineage, str, object]:
    """A file's place among the versions, the digest of its text, and the id that it claims."""
    line = parse(draft.text, "").stamp
    is_deletion = line.get("digest") == DELETED and not draft.content.body
    evidence = draft.stamp.evidence if draft.stamp else Evidence()
    digest = DELETED if is_deletion else digest_of(draft.content, evidence)
    return Lineage.read(line, digest), digest, line.get("id")


def _id_of(book: Book, path: Path, claimed: object) -> str:
    """A file made by hand, or copied from another, is known by its name."""
    shared = book.ledger.team.get(str(claimed)) if is_id(claimed) else None
    is_copy = shared and shared.file != path.name and path.with_name(shared.file).exists()
    return str(claimed) if is_id(claimed) and not is_copy else short_hash(path.name)


def _follows(source: Source, shared: Shared, lineage: Lineage) -> bool:
    """Whether whoever made this version had seen ours."""
    if shared.version in lineage.after or lineage.depth > shared.depth + NAMED_ANCESTORS:
        return True
    # Two hand edits of one version, or a conflict that a person has already resolved in git.
    return (lineage.edited and lineage.depth >= shared.depth) or source.has_committed(
        shared.version, shared.file
    )


def _is_known(shared: Shared, lineage: Lineage) -> bool:
    beyond_memory = not lineage.edited and lineage.depth <= shared.depth - NAMED_ANCESTORS
    return lineage.version == shared.version or lineage.version in shared.earlier or beyond_memory


def _take(
    book: Book, draft: Draft, anchors: Evidence | Anchors, note_id: str, note: Note | None, outcome: Outcome
) -> Note:
    now = book.clock()
    stamp = draft.stamp or Stamp(note_id, 1, draft.author.label, now, now)
    stamp = replace(stamp, id=note_id, revision=1, pinned=False, locked=False)
    if note and note.trashed is not None:
        note = trash.restore(book, note, by=draft.author)
    content = replace(draft.content, name=_claim(book, draft.content.name, note_id, stamp.created))
    anchors = anchors if draft.stamp else Anchors.FROM_STAMP
    intent = Intent(note or Target.SAME_NAME, anchors, ACTION, replaces_latest=True, stamp=stamp)
    written = write.write(book, replace(draft, content=content), intent)
    outcome.written.append(written)
    return written.note


def _claim(book: Book, name: str, note_id: str, created: float) -> str:
    """Of two notes with one name the older keeps it, so that every clone settles the same way."""
    holder = book.ledger.notes.named(name)
    if holder is None or holder.id == note_id:
        return name
    own = book.ledger.notes.get(note_id)
    if (holder.created, holder.id) < (created, note_id) or holder.type == "user":
        return own.name if own and own.name.startswith(name) else write.untaken_name(book, name)
    shared = book.ledger.team.get(holder.id)
    was_shared = shared is not None and present_digest(book, holder, shared) == shared.digest
    content = replace(book.content(holder), name=write.untaken_name(book, name))
    intent = Intent(holder, holder.evidence, "rename", credit=holder.author, replaces_latest=True)
    moved = write.revise(book, content, intent, Actor("team", book.actor.checkout)).note
    if shared and was_shared:  # The number is this side's own business, and nothing to share.
        book.ledger.team.put(
            replace(shared, digest=present_digest(book, moved, None), revision=moved.revision)
        )
    return name


def _ask(book: Book, draft: Draft, anchors: Evidence | Anchors, note: Note | None, outcome: Outcome) -> None:
    """This side's text stays, and the teammate's waits in Pending."""
    new = draft_evidence.gather(book, draft, Intent(anchors=anchors, stamp=draft.stamp), None)
    path = disk.stage(disk.make_folder(book.layout.scratch), render(new.content).encode())
    held = PendingWrite.of(new, note, None, replaces=False).text
    outcome.kept.append(trays.put(book, path, draft.file, draft.author, "pending", RIVAL, held))
