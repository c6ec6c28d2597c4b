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
from carnet.notebook.review import RIVAL, PendingWrite
from carnet.notes import authors
from carnet.notes.model import Actor, Evidence, Note
from carnet.notes.parse import parse
from carnet.notes.render import render
from carnet.notes.stamp import Stamp
from carnet.sources.outcome import Outcome
from carnet.sources.team import team_git
from carnet.sources.team.team_files import (
    NAMED_ANCESTORS,
    TEAM,
    Lineage,
    digest_of,
    is_id,
    is_numbered,
    present_digest,
    short_hash,
)
from carnet.sources.team.team_folder import Source
from carnet.store import disk
from carnet.store.ledger.team_table import DELETED, Shared

_MARKERS = ("\n<<<<<<< ", "\n=======\n", "\n>>>>>>> ")


def merge(book: Book, source: Source, path: Path, committers: team_git.Committers, outcome: Outcome) -> None:
    """Raises `Refused` for a file that is to be listed."""
    draft = drafts.from_file(path, _actor(book, source))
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
    earlier = tuple(each for each in dict.fromkeys((*earlier, *lineage.after)) if each != lineage.version)
    depth = max(lineage.depth, shared.depth if shared else 0)
    theirs = Shared(note_id, path.name, "", lineage.version, earlier, digest, 0, depth)
    mine = present_digest(book, note, shared)
    is_private = note is not None and note.trashed is None and note.type == "user"
    untouched = mine == shared.digest and _follows(source, shared, lineage) if shared else note is None
    person = committers.of(path.name)
    if person or not lineage.edited:  # Otherwise it was changed by hand, and has not been through git.
        label = authors.via_git("" if book.screen.check(person) else person, stamp.author if stamp else TEAM)
        draft = replace(draft, author=replace(draft.author, label=label))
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
        anchors = Anchors.FROM_STAMP if lineage.edited else evidence
        digest = digest_of(content, evidence)
    admission.admit(draft, book.screen)
    theirs = replace(theirs, name=draft.content.name, digest=digest)
    if untouched and not is_private:
        note = _take(book, draft, anchors, note_id, note, outcome)
        digest = digest_of(replace(book.content(note), name=theirs.name), note.evidence)
        theirs = replace(theirs, digest=digest, revision=note.revision)
    elif mine != digest:
        _ask(book, draft, anchors, note_id, note, outcome)
    book.ledger.team.put(theirs)


def _actor(book: Book, source: Source) -> Actor:
    root = source.repository.root
    is_linked = source.repository.git != source.repository.common
    return Actor(TEAM, root if is_linked else book.project.folders[0], folder=root)


def lineage_of(draft: Draft) -> tuple[Lineage, str, object]:
    """A file's place among the versions, the digest of its text, and the id that it claims."""
    line = parse(draft.text, "").stamp
    digest = digest_of(draft.content, draft.stamp.evidence if draft.stamp else Evidence())
    # A person who resolves a conflict may keep an edit's line, and no text under it.
    is_emptied = line.get("digest", digest) != digest and not draft.content.description
    if not draft.content.body and (is_emptied or line.get("digest") == DELETED):
        digest = DELETED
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
    return (lineage.edited and lineage.depth >= shared.depth) or team_git.has_committed(
        source, shared.version, shared.file
    )


def _is_known(shared: Shared, lineage: Lineage) -> bool:
    if shared.version in lineage.after and shared.version != lineage.version:
        return False  # Two clones put two rivals in opposite orders, and the other has shared its choice.
    beyond_memory = not lineage.edited and lineage.depth <= shared.depth - NAMED_ANCESTORS
    return lineage.version == shared.version or lineage.version in shared.earlier or beyond_memory


def _take(
    book: Book, draft: Draft, anchors: Evidence | Anchors, note_id: str, note: Note | None, outcome: Outcome
) -> Note:
    if note and note.trashed is not None:
        note = trash.restore(book, note, by=replace(draft.author, label=TEAM))
    content = replace(draft.content, name=_free_name(book, draft.content.name, note))
    anchors = anchors if draft.stamp else Anchors.FROM_STAMP
    # Whoever only renames a note, or anchors it anew, does not become its author.
    credit = note.author if note and book.content(note).body == content.body else ""
    stamp = _stamp(book, draft, note_id)
    intent = Intent(note or Target.SAME_NAME, anchors, TEAM, credit=credit, replaces_latest=True, stamp=stamp)
    written = write.write(book, replace(draft, content=content), intent)
    outcome.written.append(written)
    return written.note


def _stamp(book: Book, draft: Draft, note_id: str) -> Stamp:
    now = book.clock()
    stamp = draft.stamp or Stamp(note_id, 1, "", now, now)
    return replace(stamp, id=note_id, revision=1, author=draft.author.label, pinned=False, locked=False)


def _free_name(book: Book, name: str, note: Note | None) -> str:
    """A name that will do until `team_names` has numbered the notes."""
    holder = book.ledger.notes.named(name)
    if holder is None or (note and holder.id == note.id):
        return name
    return note.name if note and is_numbered(note.name, name) else write.untaken_name(book, name)


def _ask(
    book: Book, draft: Draft, anchors: Evidence | Anchors, note_id: str, note: Note | None, outcome: Outcome
) -> None:
    """This side's text stays, and the teammate's waits in Pending."""
    new = draft_evidence.gather(book, draft, Intent(anchors=anchors, stamp=draft.stamp), None)
    # If the note is erased here by the time of a release, it comes back with these dates.
    stamp = vars(_stamp(book, draft, note_id))
    line = {key: stamp[key] for key in ("id", "revision", "author", "created", "updated")}
    path = disk.stage(disk.make_folder(book.layout.scratch), render(new.content, line).encode())
    held = replace(PendingWrite.of(new, note, None, replaces=False), note=note_id).text
    outcome.kept.append(trays.put(book, path, draft.file, draft.author, "pending", RIVAL, held))
