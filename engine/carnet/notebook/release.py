"""A person correcting a tray item, or letting it in. It passes the gate again, with a person's limit."""

from __future__ import annotations

from dataclasses import replace
from difflib import unified_diff

from carnet.errors import Conflict, Invalid, Refused, SecretFound, TooLarge
from carnet.gate import admission, drafts, limits
from carnet.gate.drafts import Draft
from carnet.gate.secrets.fingerprints import Fingerprints
from carnet.notebook import alternates, receipts, trays
from carnet.notebook.book import Book
from carnet.notebook.intent import Intent, Target
from carnet.notebook.review import PendingWrite
from carnet.notebook.write import write
from carnet.notebook.written import Written
from carnet.notes.model import Actor, Note
from carnet.notes.render import render
from carnet.store import disk
from carnet.store.model import TrayItem


def release(book: Book, item: TrayItem, *, overrule: bool = False) -> Written:
    """The note stays its author's. If the gate still refuses, the file stays in a tray.

    A text that waited for review is a `Conflict` if its note has been written since, unless `overrule`.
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
            written = _accept(book, item, draft, overrule) if item.held else write(book, draft, intent)
        except SecretFound as refusal:
            if item.tray != "quarantine":
                trays.keep(book, path, item.file, author, refusal)
                trays.reconcile(book)
            raise
        trays.drop(book, item)
    receipts.add(book, item.session, item.file, f"released by {book.actor.label}: {written}")
    return written


def preview(book: Book, item: TrayItem) -> str | None:
    """The item's text or, if it would replace a note, the diff. None for what may not be shown."""
    book.require_person("read a tray item")
    text = trays.text_of(book, item)
    if text is None or not item.held or (current := _replaced_by(book, PendingWrite.read(item.held))) is None:
        return text
    held = PendingWrite.read(item.held)
    if held.written_over in current.alternates:
        current = next(
            (
                n
                for n in alternates.of_live_notes(book)
                if (n.id, n.revision) == (current.id, held.written_over)
            ),
            current,
        )
    draft = held.apply(drafts.from_text(text, book.actor))
    before, after = (render(each).splitlines() for each in (book.content(current), draft.content))
    labels = (f"revision {current.revision}, {current.author}", f"pending, {item.agent}")
    return "\n".join(unified_diff(before, after, *labels, lineterm="", n=1_000)) or text


def _replaced_by(book: Book, held: PendingWrite) -> Note | None:
    note = book.ledger.notes.get(held.note) if held.note else None
    if note and note.trashed is None:
        return note
    return book.ledger.notes.named(held.name) if held.replaces else None


def _accept(book: Book, item: TrayItem, draft: Draft, overrule: bool) -> Written:
    held = PendingWrite.read(item.held)
    current = _replaced_by(book, held)
    if current and current.revision != held.revision and not overrule:
        raise Conflict(current.name, held.revision, current.revision, current.author)
    with book.writing():
        written = write(book, held.apply(draft), held.intent(current))
        for later in (each for each in trays.kept(book) if each.held and each.time > item.time):
            # Accepting texts in the order of their writing is no conflict.
            other = PendingWrite.read(later.held)
            if other.revision == held.revision and _replaced_by(book, other) == written.note:
                book.ledger.trays.put(
                    replace(
                        later,
                        held=replace(
                            other, revision=written.note.revision, alternates=written.note.alternates
                        ).text,
                    )
                )
    return written


def allow(book: Book, item: TrayItem) -> Written:
    """Declare the one value that put this item in Quarantine harmless, and release the item."""
    book.require_person("allow a value past the secret screen")
    if item.tray != "quarantine":
        raise Invalid(f"{item.id} is not in Quarantine. `carnet trays release {item.id}` lets it in.")
    if found := admission.hit_in_file(trays.path_of(book, item), "", book.screen):
        if found[0].stored:
            raise Invalid(f"It holds the {found[0].rule}, which is never allowed. Write it again without it.")
        Fingerprints(book.home.secrets).allow(found[0].value)
    try:
        return release(book, item)
    except Refused as refusal:
        with book.writing():
            book.ledger.trays.put(replace(item, reason=refusal.reason))
        raise Refused(f"that value is allowed now, but: {refusal.reason}", refusal.advice) from None


def amend(book: Book, item: TrayItem, text: str) -> None:
    """The text takes the file's place in its tray, so it is safe there whatever the gate then says."""
    book.require_person("edit a tray item")
    if item.tray == "quarantine":
        raise Invalid("What is in Quarantine is kept unchanged. Write it again without the value.")
    data = text.encode(errors="replace")
    if len(data) > limits.SCREENED_FILE:
        raise TooLarge(len(data), limits.PERSON_NOTE)
    book.screen.ready()
    with book.locked():
        if hit := book.screen.check(text):
            raise SecretFound(hit.rule, hit.line)
        disk.write_durably(trays.path_of(book, trays.find(book, item.id)), data)
