"""The one write path: every new text, from any source, becomes a revision here."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Literal

from carnet.errors import Conflict, NameTaken, NeedsReview, NotebookFull, NotFound
from carnet.gate import limits
from carnet.gate.admission import admit
from carnet.gate.drafts import Draft, weight
from carnet.notebook import checks, draft_evidence, duplicates
from carnet.notebook.book import Book
from carnet.notebook.review import PendingWrite
from carnet.notes.links import link_targets
from carnet.notes.model import DEFAULT_TYPE, Content, Evidence, Note, Revision
from carnet.notes.names import MAX_NAME, clean_name, file_name, free_name, name_key
from carnet.notes.stamp import MOST_ALIASES
from carnet.notes.text import one_line, printable
from carnet.store import disk

_EXCERPT = 200


@dataclass(frozen=True)
class Written:
    note: Note
    outcome: Literal["added", "replaced", "renewed", "unchanged"]
    replaced: str | None = None
    """The author whose text it replaced."""
    remarks: tuple[str, ...] = ()
    """What its author should know of its anchors."""
    twins: tuple[str, ...] = ()
    """The names of notes that say nearly the same."""

    def __str__(self) -> str:
        name, revision = self.note.name, self.note.revision
        whose = f", replacing {self.replaced}'s text" if self.replaced else ""
        said = {
            "unchanged": f'"{name}" already says this (revision {revision})',
            "renewed": f'"{name}" now rests on the code as it is (revision {revision})',
        }.get(self.outcome, f'saved as "{name}", revision {revision}{whose}')
        remarks = list(self.remarks)
        if self.twins:
            names = " and ".join(f'"{twin}"' for twin in self.twins)
            remarks.append(f"Possible near-duplicate of {names}: reuse a name to correct that note")
        return ". ".join([said, *remarks])


def write(book: Book, draft: Draft) -> Written:
    """Pass the draft through the gate and store it. On any refusal nothing is stored."""
    book.require_writer(draft.author)
    book.screen.ready()  # The slow part, done before others have to wait for the lock.
    with book.writing():
        # Screened under the lock, so that a secret stored meanwhile is either seen here or swept after.
        admit(draft, book.screen)
        current = _note_to_replace(book, draft)
        _check_base(draft, current)
        grounds = draft_evidence.ground(book, draft, current)
        draft = replace(draft, content=grounds.content, evidence=grounds.evidence)
        if not (current or draft.replaces):
            current = same_text_beside(book, draft.content)
            if current and not draft.supersedes:
                return Written(current, "unchanged")
        if draft.supersedes and draft.note is None:
            draft, current = _superseding(book, draft, current)
        remarks = _remarks(book, draft, current, grounds.faults)
        if current and (book.content(current), current.evidence) == (draft.content, draft.evidence):
            return Written(current, "unchanged", remarks=remarks)
        if draft.author.is_agent and book.project.settings.review:
            raise NeedsReview(PendingWrite.of(draft, current).text)
        draft_evidence.keep_passages(book, grounds)
        written = _replace(book, draft, current) if current else _add(book, draft)
        return replace(written, remarks=remarks)


def same_text_beside(book: Book, content: Content) -> Note | None:
    """The note, of this name or numbered beside it, that has exactly this text."""
    for number in count(1):
        note = book.ledger.notes.named(content.name if number == 1 else f"{content.name} {number}")
        if note is None or book.content(note) == replace(content, name=note.name):
            return note
    raise AssertionError


def with_derived_fields(note: Note, content: Content) -> Note:
    """The note with everything that follows from its text."""
    opening = content.body[: 4 * _EXCERPT]
    first, _, rest = opening.partition("\n")
    if first.startswith("#") and name_key(first.strip("# ")) == name_key(content.name):
        opening = rest
    return replace(
        note,
        name=content.name,
        type=content.type,
        description=content.description,
        excerpt=one_line(printable(opening))[:_EXCERPT],
        size=weight(content),
        file=file_name(content.name),
        links=tuple(dict.fromkeys(map(one_line, link_targets(content.body)))),
        files=content.files,
    )


def require_room(book: Book) -> None:
    if book.ledger.notes.count() >= limits.LIVE_NOTES:
        raise NotebookFull(limits.LIVE_NOTES)


def untaken_name(book: Book, name: str) -> str:
    return free_name(name, lambda candidate: book.ledger.notes.named(candidate) is not None)


def _note_to_replace(book: Book, draft: Draft) -> Note | None:
    namesake = book.ledger.notes.named(draft.content.name)
    if draft.note is None:
        return namesake if draft.replaces else None
    note = book.ledger.notes.get(draft.note)
    if note is None or note.trashed is not None:
        if draft.base_revision is not None:
            return None
        raise NotFound("note", draft.content.name, "It has just been removed.")
    if namesake and namesake.id != note.id:
        raise NameTaken(namesake.name)
    return note


def _superseding(book: Book, draft: Draft, same: Note | None) -> tuple[Draft, Note | None]:
    """An unnamed fact takes the name of the note that it restates, and what it does not give itself."""
    older = same or (duplicates.superseded(book, draft.content) if draft.base_revision is None else None)
    if older is None:
        return draft, None
    before, content = book.content(older), draft.content
    content = replace(
        content,
        name=older.name,
        description=content.description or before.description,
        type_word=before.type_word if content.type_word == DEFAULT_TYPE else content.type_word,
        extra=content.extra or before.extra,
    )
    if before.files and not content.files:
        # Dropping its anchors would make it fresh for ever; renewing them unseen would be no better.
        return replace(draft, content=replace(content, files=before.files), evidence=older.evidence), older
    return replace(draft, content=content), older


def _remarks(book: Book, draft: Draft, current: Note | None, faults: tuple[str, ...]) -> tuple[str, ...]:
    remarks = [f"Bad anchor: {fault}" for fault in faults]
    if current and current.evidence.anchors and draft.action == "write":
        if not draft.content.files:
            remarks.append(
                f"It is no longer anchored to {', '.join(current.files[:3])}: give `files` to keep that"
            )
        elif (
            draft.evidence == current.evidence
            and (judged := checks.check_note(book, current)).freshness == "stale"
        ):
            remarks.append(f"It is still withheld as stale ({judged.reason}): give `files` to anchor it anew")
    return tuple(remarks)


def _check_base(draft: Draft, current: Note | None) -> None:
    base = draft.base_revision
    if base is None or base == (current.revision if current else 0):
        return
    if current is None:
        raise Conflict(draft.content.name, base, None)
    raise Conflict(current.name, base, current.revision, current.author)


def _add(book: Book, draft: Draft) -> Written:
    require_room(book)
    content = replace(draft.content, name=untaken_name(book, draft.content.name))
    now, stem = round(book.clock(), 3), clean_name(Path(draft.file).stem)[:MAX_NAME]
    note = Note(
        disk.token(6),
        is_global=book.is_global,
        author=draft.author.label,
        created=now,
        updated=now,
        stem=stem,
    )
    if stamp := draft.stamp if draft.trusted else None:
        note_id = note.id if book.ledger.notes.get(stamp.id) else stamp.id
        note = Note(
            note_id,
            is_global=book.is_global,
            author=stamp.author,
            created=stamp.created,
            updated=stamp.updated,
        )
        note = replace(
            note, revision=stamp.revision, pinned=stamp.pinned, stem=stamp.stem, aliases=stamp.aliases
        )
    note = _store(book, draft, note, content)
    book.record("added", draft.author, note)
    return Written(note, "added")


def _replace(book: Book, draft: Draft, current: Note) -> Written:
    before, content = book.content(current), draft.content
    author = draft.credit or (current.author if content == before else draft.author.label)
    note = replace(current, revision=current.revision + 1, author=author, updated=round(book.clock(), 3))
    stamp = draft.stamp
    if draft.trusted and stamp and stamp.id == current.id and stamp.revision > current.revision:
        # The file knows more than the ledger, which has been restored from a backup.
        note = replace(note, revision=stamp.revision, author=stamp.author, updated=stamp.updated)
        note = replace(note, pinned=stamp.pinned, aliases=stamp.aliases)
    elif name_key(content.name) != name_key(current.name):
        earlier = dict.fromkeys((*note.aliases, current.name))
        aliases = [alias for alias in earlier if name_key(alias) != name_key(content.name)]
        note = replace(note, aliases=tuple(aliases[-MOST_ALIASES:]))
    note = _store(book, draft, note, content)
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
    return Written(note, "replaced", current.author)


def _store(book: Book, draft: Draft, note: Note, content: Content) -> Note:
    evidence = draft.evidence or Evidence()
    note = replace(with_derived_fields(note, content), session=draft.author.session, evidence=evidence)
    book.ledger.notes.put(note)
    by = note.author if draft.trusted and draft.stamp else draft.author.label
    revision = Revision(note.revision, note.updated, by, note.session, draft.action, content, evidence)
    book.ledger.notes.put_revision(note.id, revision)
    return note
