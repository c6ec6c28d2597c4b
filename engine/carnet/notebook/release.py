"""A person correcting a tray item, or letting it in. It passes the gate again, with a person's limit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import unified_diff

from carnet.errors import CarnetError, Conflict, Invalid, Refused, SecretFound, TooLarge
from carnet.gate import admission, drafts, limits
from carnet.gate.drafts import Draft
from carnet.gate.secrets.fingerprints import Fingerprints
from carnet.notebook import alternates, dismissals, receipts, trash, trays
from carnet.notebook.book import Book, Progress
from carnet.notebook.intent import Intent, Target
from carnet.notebook.review import RIVAL, PendingWrite
from carnet.notebook.write import filled_in, untaken_name, write
from carnet.notebook.written import Written
from carnet.notes import three_way
from carnet.notes.model import Actor, Content, Evidence, Note
from carnet.notes.names import name_key
from carnet.notes.parse import parse
from carnet.notes.render import render
from carnet.notes.stamp import Stamp
from carnet.store import disk
from carnet.store.ledger.intake_tables import Imported
from carnet.store.model import TrayItem

_MOST_ALLOWED = 100
_CONTEXT = 5
"""How many unchanged lines a diff shows on each side of a change."""


@dataclass(frozen=True)
class Removed:
    """The result of accepting a removal."""

    name: str

    def __str__(self) -> str:
        return f'"{self.name}" is in the trash'


Released = Written | Removed


def release(book: Book, item: TrayItem, *, overrule: bool = False) -> Released:
    """The note stays its author's. If the gate still refuses, the file stays in a tray.

    A change that waited for review is a `Conflict` if its note has changed since, unless `overrule`.
    An edit is combined with that change where the two do not overlap.
    """
    book.require_person("release a tray item")
    session = book.ledger.sessions.get(item.session)
    author = Actor(item.agent, book.actor.checkout, item.session)
    if session and session.checkout.is_dir():
        author = replace(session.actor, is_agent=False)
    with book.locked():
        item = trays.find(book, item.id)
        path = trays.path_of(book, item)
        try:
            draft = drafts.from_file(path, author, name=item.file)
            intent = Intent(Target.SAME_NAME if draft.is_named else Target.NEW, action="release")
            released = _accept(book, item, draft, overrule) if item.held else write(book, draft, intent)
        except SecretFound as refusal:
            if item.tray != "quarantine":
                trays.keep(book, path, item.file, author, refusal)
                trays.reconcile(book)
            raise
        trays.drop(book, item)
    receipts.add(book, item.session, item.file, f"released by {book.actor.label}: {released}")
    return released


def release_each(
    book: Book, items: Sequence[TrayItem], progress: Progress | None = None
) -> list[tuple[TrayItem, Released | CarnetError]]:
    """Release the items, oldest first. One that fails stays in its tray, and holds up no other."""
    book.require_person("release a tray item")
    outcomes: list[tuple[TrayItem, Released | CarnetError]] = []
    for item in sorted(items, key=lambda item: item.time):
        try:
            outcomes.append((item, release(book, item)))
        except CarnetError as error:
            outcomes.append((item, error))
        if progress:
            progress(len(outcomes), len(items))
    return outcomes


def preview(book: Book, item: TrayItem) -> str | None:
    """The item's text or, if it would change a note, the diff. None for what may not be shown."""
    book.require_person("read a tray item")
    text = trays.text_of(book, item)
    if text is None or not item.held:
        return text
    held = PendingWrite.read(item.held)
    if (current := _replaced_by(book, held)) is None:
        return f'"{held.name}" has been removed already.' if held.kind == "removal" else text
    after = []
    if held.kind != "removal":
        held, content = _up_to_date(book, held, parse(text, "").content, current)
        after = render(content).splitlines()
    if held.written_over in current.alternates:
        wanted = (current.id, held.written_over)
        current = next((n for n in alternates.of_live_notes(book) if (n.id, n.revision) == wanted), current)
    before = render(book.content(current)).splitlines()
    labels = (f"revision {current.revision}, {current.author}", f"pending, {item.agent}")
    if before == after:
        return f"The text stays as it is, and is anchored to the code as {item.agent} saw it.\n\n{text}"
    return "\n".join(unified_diff(before, after, *labels, lineterm="", n=_CONTEXT))


def _replaced_by(book: Book, held: PendingWrite) -> Note | None:
    note = book.ledger.notes.get(held.note) if held.note else None
    if note and note.trashed is None:
        return note
    return book.ledger.notes.named(held.name) if held.replaces else None


def _up_to_date(
    book: Book, held: PendingWrite, content: Content, current: Note | None
) -> tuple[PendingWrite, Content]:
    """What accepting would store. An edit is moved onto the note's current revision, if it can be."""
    content = held.apply(content)
    if current is None or current.id != held.note:
        return held, content
    if held.kind == "restatement":
        return held, filled_in(content, book.content(current))
    base = book.ledger.notes.revision(current.id, held.revision)
    if held.kind != "edit" or held.is_based_on(current) or not base or held.written_over:
        return held, content
    if base.number in current.alternates:  # The later text is about another branch's code.
        return held, content
    try:
        evidence = three_way.value(base.evidence, held.evidence, current.evidence)
        combined = three_way.content(base.content, content, book.content(current))
    except three_way.Overlap:
        return held, content
    return replace(held, evidence=evidence, revision=current.revision, alternates=None), combined


def _accept(book: Book, item: TrayItem, draft: Draft, overrule: bool) -> Released:
    held = PendingWrite.read(item.held)
    current = _replaced_by(book, held)
    if current is None and held.kind == "removal":
        return Removed(held.name)
    moved, content = _up_to_date(book, held, draft.content, current)
    # A teammate's text may have arrived for a note that was in the trash already.
    if not (overrule or moved.is_based_on(current) or (current is None and not held.replaces)):
        if current:
            raise Conflict(current.name, held.revision, current.revision, current.author)
        raise Conflict(held.name, held.revision, None)
    with book.writing():
        later = _later_texts(book, item, held)
        released: Released
        if current and held.kind == "removal":
            for removed in trash.remove(book, [current], by=draft.author, why="a person accepted that"):
                seen = dismissals.suggestion_id("overwritten", [removed], dismissals.removal(removed))
                dismissals.dismiss(book, seen, [removed])  # Tidy need not ask about it again.
            released, note, revision, kept = Removed(current.name), None, 0, None
        elif item.reason == RIVAL and held.note:
            return _accept_teammates(book, replace(draft, content=content), held.note, held.evidence)
        else:
            draft = replace(draft, content=content, size=drafts.weight(content))
            released = write(book, draft, moved.intent(current))
            note, revision, kept = released.note.id, released.note.revision, released.note.alternates
            if held.source:
                book.ledger.imports.put(held.source, Imported(held.digest, note, revision))
        # What they were written in ignorance of must still be asked about.
        if held.is_based_on(current):
            for each, other in later:
                followed = replace(other, note=note, revision=revision, alternates=kept)
                book.ledger.trays.put(replace(each, held=followed.text))
    return released


def _accept_teammates(book: Book, draft: Draft, note_id: str, evidence: Evidence) -> Written:
    """The text goes to the note that it was written for, even one that has been removed here.

    As a new note it would reach teammates as a second one.
    """
    note, name = book.ledger.notes.get(note_id), draft.content.name
    if note and note.trashed is not None:
        note = trash.restore(book, note, by=replace(draft.author, label="team"))
    holder = book.ledger.notes.named(name)
    if holder and holder.id != note_id:
        name = note.name if note and note.name.startswith(name) else untaken_name(book, name)
    content = replace(draft.content, name=name)
    stamp = None
    if note is None:
        now = book.clock()
        stamp = replace(draft.stamp or Stamp("", 1, draft.author.label, now, now), id=note_id)
    intent = Intent(note or Target.SAME_NAME, evidence, "release", replaces_latest=True, stamp=stamp)
    return write(book, replace(draft, content=content, size=drafts.weight(content)), intent)


def _later_texts(book: Book, item: TrayItem, held: PendingWrite) -> list[tuple[TrayItem, PendingWrite]]:
    """The same session's later writes and removals of that note, which are meant to replace this one."""
    found = []
    for later in (each for each in trays.proposed_by(book, item.session) if each.time > item.time):
        other = PendingWrite.read(later.held)
        is_same_note = held.note or (other.replaces and name_key(other.name) == name_key(held.name))
        if (
            other.kind != "edit"
            and is_same_note
            and (other.note, other.revision) == (held.note, held.revision)
        ):
            found.append((later, other))
    return found


def allow(book: Book, item: TrayItem) -> Released:
    """Declare the one value that put this item in Quarantine harmless, and release the item.

    If the screen was only unsure, that goes for every unexplained string in the item.
    """
    book.require_person("allow a value past the secret screen")
    if item.tray != "quarantine":
        raise Invalid(f"{item.id} is not in Quarantine. `carnet trays release {item.id}` lets it in.")
    if found := admission.hit_in_file(trays.path_of(book, item), "", book.screen):
        if found[0].stored:
            raise Invalid(f"It holds the {found[0].rule}, which is never allowed. Write it again without it.")
        Fingerprints(book.home.secrets).allow(found[0].value)
        if found[0].is_unsure:
            _allow_unexplained(book, item)
    try:
        return release(book, item)
    except Refused as refusal:
        with book.writing():
            book.ledger.trays.put(replace(item, reason=refusal.reason))
        raise Refused(f"that value is allowed now, but: {refusal.reason}", refusal.advice) from None


def is_unsure(item: TrayItem) -> bool:
    """Whether nothing but an unexplained string put the item in Quarantine."""
    return item.tray == "quarantine" and SecretFound.UNSURE in item.reason


def _allow_unexplained(book: Book, item: TrayItem) -> None:
    for _ in range(_MOST_ALLOWED):
        found = admission.hit_in_file(trays.path_of(book, item), "", book.screen)
        if not (found and found[0].is_unsure):
            return
        Fingerprints(book.home.secrets).allow(found[0].value)


def amend(book: Book, item: TrayItem, text: str) -> None:
    """The text takes the file's place in its tray, so it is safe there whatever the gate then says."""
    book.require_person("edit a tray item")
    if item.tray == "quarantine":
        raise Invalid("What is in Quarantine is kept unchanged. Write it again without the value.")
    if trays.is_removal(item):
        raise Invalid("A removal has no text to edit. Accept it, or drop it to keep the note.")
    data = text.encode(errors="replace")
    if len(data) > limits.SCREENED_FILE:
        raise TooLarge(len(data), limits.PERSON_NOTE)
    book.screen.ready()
    with book.locked():
        if hit := book.screen.check(text):
            raise SecretFound(hit.rule, hit.line)
        disk.write_durably(trays.path_of(book, trays.find(book, item.id)), data)
