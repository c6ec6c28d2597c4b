"""The one write path: every new text, from any source, becomes a revision here."""

from __future__ import annotations

from dataclasses import replace
from itertools import count
from pathlib import Path

from carnet.errors import Conflict, NameTaken, NeedsReview, NotebookFull, NotFound
from carnet.gate import limits
from carnet.gate.drafts import Draft, from_content
from carnet.notebook import (
    alternates,
    checks,
    draft_evidence,
    duplicates,
    known_to_git,
    review,
    stored_texts,
    trays,
)
from carnet.notebook.book import Book
from carnet.notebook.derived import with_derived_fields
from carnet.notebook.draft_evidence import Anchored
from carnet.notebook.intent import Anchors, Intent, Origin, Target
from carnet.notebook.review import PendingWrite
from carnet.notebook.written import Written
from carnet.notes.model import DEFAULT_TYPE, Actor, Content, Evidence, Note, Revision
from carnet.notes.names import MAX_NAME, clean_name, free_name, name_key
from carnet.notes.stamp import MOST_ALIASES, Stamp
from carnet.store import disk


def write(book: Book, draft: Draft, intent: Intent | None = None) -> Written:
    """Pass the draft through the gate and store it. On any refusal nothing is stored.

    By default it replaces the note of the same name.
    """
    intent = intent or Intent()
    book.require_writer(draft.author)
    if not book.holds_lock:
        book.screen.ready()  # The slow part, done before others have to wait for the lock.
        known_to_git.ask_about_draft(book, draft)
    if not (intent.replaces_latest or book.ledger.in_transaction):
        check_ahead(book, draft, intent)
    with book.writing():
        # Screened under the lock, so that a secret stored meanwhile is either seen here or swept after.
        stored_texts.admit(book, draft, intent)
        current = _note_to_replace(book, draft, intent)
        new = draft_evidence.gather(book, draft, intent, current)
        if intent.origin:
            new = replace(new, evidence=intent.origin.applied_to(new.evidence))
        # Other texts were written at another time, or keep the evidence that they had.
        is_learned_now = not (intent.replaces_latest or isinstance(intent.anchors, Evidence))
        if is_learned_now and (current is None or new.evidence is not current.evidence):
            new = draft_evidence.with_deleted_paths(book, new, draft.author)
        if intent.target is Target.NEW and (same := same_text_beside(book, new.content)):
            return Written(same, "unchanged")
        if intent.target is Target.RESTATED:
            current = same_text_beside(book, new.content)
            if current is None and intent.base_revision is None:
                current = duplicates.superseded(book, new.content)
            if current:
                current = checks.revision_here(book, current, draft.author.checkout)
                new = _restating(book, new, current)
        remarks = _remarks(book, intent, new, current)
        if current and (book.content(current), current.evidence) == (new.content, new.evidence):
            return Written(current, "unchanged", remarks=remarks)
        kept = _alternates(book, draft, intent, new, current) if current else ()
        if reason := review.reason_to_hold(book, draft.author, current, new.content.name):
            replaces = intent.target is Target.SAME_NAME or isinstance(intent.target, Note)
            held = PendingWrite.of(new, current, kept, replaces=replaces, kind=review.kind_of(intent))
            raise NeedsReview(held.text, reason, held.name, remarks)
        draft_evidence.keep_passages(book, new)
        written = (
            _replace(book, draft, intent, new, current, kept) if current else _add(book, draft, intent, new)
        )
        return replace(written, remarks=remarks)


def write_or_hold(book: Book, draft: Draft, intent: Intent, remarks: tuple[str, ...] = ()) -> Written:
    """Like `write`, but raises `NeedsReview` only once the text is safe in Pending.

    `remarks` are told to the author either way.
    """
    try:
        written = write(book, draft, intent)
    except NeedsReview as waiting:
        trays.hold(book, draft.content, draft.author, waiting.reason, waiting.held)
        if remarks:
            raise NeedsReview(waiting.held, waiting.reason, waiting.name, remarks) from None
        raise
    return replace(written, remarks=written.remarks + remarks)


def revise(book: Book, content: Content, intent: Intent, by: Actor | None = None) -> Written:
    """Write a stored text again, in whichever notebook holds the intent's note."""
    owner = book.owner_of(intent.target) if isinstance(intent.target, Note) else book
    return write_or_hold(owner, from_content(content, by or book.actor), intent)


def backdate(book: Book, note: Note, origin: Origin) -> bool:
    """Give an imported note an earlier date, and the commit of that date, without a new revision.

    Returns False, and does nothing, if the note has changed since it was read.
    """
    with book.writing():
        revision = book.ledger.notes.revision(note.id, note.revision)
        if revision is None or book.ledger.notes.get(note.id) != note:
            return False
        first_import = replace(origin, head=note.evidence.aging_from or note.evidence.commit or origin.head)
        evidence = first_import.applied_to(note.evidence)
        note = replace(note, created=min(note.created, origin.created), imported=note.arrived)
        book.ledger.notes.put(replace(note, updated=origin.updated, evidence=evidence))
        book.ledger.notes.put_revision(note.id, replace(revision, evidence=evidence))
    return True


def same_text_beside(book: Book, content: Content) -> Note | None:
    """The note, of this name or numbered beside it, that has exactly this text."""
    for number in count(1):
        note = book.ledger.notes.named(content.name if number == 1 else f"{content.name} {number}")
        if note is None or book.content(note) == replace(content, name=note.name):
            return note
    raise AssertionError


def require_room(book: Book) -> None:
    if book.ledger.notes.count() >= limits.LIVE_NOTES:
        raise notebook_full(book)


def notebook_full(book: Book) -> NotebookFull:
    stale = sum(note.freshness == "stale" for note in checks.checked_notes(book).notes)
    return NotebookFull(limits.LIVE_NOTES, stale)


def untaken_name(book: Book, name: str) -> str:
    return free_name(name, lambda candidate: book.ledger.notes.named(candidate) is not None)


def check_ahead(book: Book, draft: Draft, intent: Intent) -> None:
    """Look at the code before taking the lock, so that under it the answers come from the cache."""
    if book.ledger.replaced():
        return  # The write opens the new ledger, under the lock.
    note = intent.target if isinstance(intent.target, Note) else book.ledger.notes.named(draft.content.name)
    if note and (note.evidence.anchors or note.alternates):
        checks.checked_notes(book, draft.author.checkout)


def _note_to_replace(book: Book, draft: Draft, intent: Intent) -> Note | None:
    """That note, as its writer's checkout is given it. Raises `Conflict` unless at the base revision."""
    name = draft.content.name
    namesake, base = book.ledger.notes.named(name), intent.base_revision
    current = namesake if intent.target is Target.SAME_NAME else None
    if isinstance(intent.target, Note):
        current = book.ledger.notes.get(intent.target.id)
        if current is None or current.trashed is not None:
            if base is None:
                raise NotFound("note", name, "It has just been removed.")
            current = None
        elif namesake and namesake.id != current.id:
            raise NameTaken(namesake.name)
    if current and not intent.replaces_latest:
        current = checks.revision_here(book, current, draft.author.checkout)
    if base is None or base in ((current.revision, current.latest or current.revision) if current else (0,)):
        return current
    if current is None:
        raise Conflict(name, base, None)
    raise Conflict(current.name, base, current.revision, current.author)


def _restating(book: Book, new: Anchored, older: Note) -> Anchored:
    """An unnamed fact takes the name of the note that it restates, and what it does not give itself."""
    before = book.content(older)
    content = replace(filled_in(new.content, before), name=older.name)
    if before.files and not content.files:
        # Dropping its anchors would make it fresh for ever; renewing them unseen would be no better.
        return replace(new, content=replace(content, files=before.files), evidence=older.evidence)
    return replace(new, content=content)


def filled_in(content: Content, before: Content) -> Content:
    """The content, with the description, type and other frontmatter of `before` where it has none."""
    return replace(
        content,
        description=content.description or before.description,
        type_word=before.type_word if content.type_word == DEFAULT_TYPE else content.type_word,
        extra=content.extra or before.extra,
    )


def _remarks(book: Book, intent: Intent, new: Anchored, current: Note | None) -> tuple[str, ...]:
    remarks = [f"Bad anchor: {fault}" for fault in new.faults]
    if current and intent.target is Target.SAME_NAME:
        before = book.content(current)
        if before.type_word != DEFAULT_TYPE and new.content.type_word == DEFAULT_TYPE:
            remarks.append(f"It dropped the type {before.type_word}: give `type` to keep that")
        if before.description and not new.content.description:
            remarks.append("It dropped the description: give `description` to keep one")
    if current and current.evidence.anchors and intent.anchors is Anchors.FROM_FILES:
        if not new.content.files:
            files = ", ".join(current.files[:3])
            remarks.append(f"It is no longer anchored to {files}: give `files` to keep that")
        elif new.evidence == current.evidence:
            checked = checks.check_note(book, current)
            if checked.freshness == "stale":
                remarks.append(
                    f"It is still withheld as stale ({checked.reason}): give `files` to anchor it anew"
                )
    return tuple(remarks)


def _add(book: Book, draft: Draft, intent: Intent, new: Anchored) -> Written:
    require_room(book)
    content = replace(new.content, name=untaken_name(book, new.content.name))
    now, stem = round(book.clock(), 3), clean_name(Path(draft.file).stem)[:MAX_NAME]
    origin = intent.origin or Origin(now, now)
    stamp = intent.stamp or Stamp("", 1, draft.author.label, origin.created, origin.updated, stem=stem)
    note = Note(
        stamp.id if stamp.id and not book.ledger.notes.get(stamp.id) else disk.token(6),
        revision=stamp.revision,
        author=stamp.author,
        created=stamp.created,
        updated=stamp.updated,
        pinned=stamp.pinned,
        stem=stamp.stem,
        aliases=stamp.aliases,
        is_global=book.is_global,
        imported=stamp.imported,
        locked=stamp.locked,
        paths=stamp.paths,
    )
    note = _store(book, draft.author, intent, note, replace(new, content=content))
    book.record("added", draft.author, note)
    return Written(note, "added")


def _alternates(book: Book, draft: Draft, intent: Intent, new: Anchored, current: Note) -> tuple[int, ...]:
    """Which earlier revisions stay in use on other branches."""
    if intent.alternates is not None:
        return intent.alternates
    latest = book.ledger.notes.get(current.id) or current
    if intent.replaces_latest or not (latest.evidence.anchors or latest.alternates):
        return latest.alternates
    checkout = new.checkout or draft.author.checkout
    revisions, replaced = (
        checks.revisions_here(book, latest, checkout),
        checks.revision_here(book, latest, checkout),
    )
    return alternates.to_keep(book, revisions, replaced, new.content.body, new.evidence)


def _replace(
    book: Book, draft: Draft, intent: Intent, new: Anchored, current: Note, kept: tuple[int, ...]
) -> Written:
    before, content = book.content(current), new.content
    author = intent.credit or (current.author if content == before else draft.author.label)
    note = book.ledger.notes.get(current.id) or current
    note = replace(note, revision=note.revision + 1, author=author, updated=round(book.clock(), 3))
    note = replace(note, alternates=kept, imported=None)
    if origin := intent.origin:
        note = replace(note, created=min(note.created, origin.created), updated=origin.updated)
    stamp = intent.stamp
    if stamp and stamp.id == current.id and stamp.revision > current.revision:
        # The file knows more than the ledger, which has been restored from a backup.
        note = replace(note, revision=stamp.revision, author=stamp.author, updated=stamp.updated)
        note = replace(note, pinned=stamp.pinned, locked=stamp.locked)
        note = replace(note, aliases=stamp.aliases, paths=stamp.paths, imported=stamp.imported)
    elif name_key(content.name) != name_key(current.name):
        earlier = dict.fromkeys((*note.aliases, current.name))
        aliases = [alias for alias in earlier if name_key(alias) != name_key(content.name)]
        note = replace(note, aliases=tuple(aliases[-MOST_ALIASES:]))
    note = _store(book, draft.author, intent, note, new)
    if (
        replace(before, files=content.files) == content
        and note.evidence != current.evidence
        and (content.files or not before.files)
    ):
        book.record("verified", draft.author, note)
        return Written(note, "renewed")
    if replace(before, name=content.name) == content:
        book.record("renamed", draft.author, note, before.name)
        return Written(note, "replaced")
    book.record("replaced", draft.author, note, current.author)
    if note.pinned and draft.author.is_agent:
        book.record("overwritten", draft.author, note, "replaced")
    return Written(note, "replaced", current.author)


def _store(book: Book, by: Actor, intent: Intent, note: Note, new: Anchored) -> Note:
    note = replace(with_derived_fields(note, new.content), session=by.session, evidence=new.evidence)
    if intent.origin:
        note = replace(note, imported=round(book.clock(), 3))
    book.ledger.notes.put(note)
    author = note.author if intent.stamp else by.label
    revision = Revision(
        note.revision, note.arrived, author, by.session, intent.action, new.content, new.evidence
    )
    book.ledger.notes.put_revision(note.id, revision)
    return note
