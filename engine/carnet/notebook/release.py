"""A person letting a tray item in. It passes the gate again, with a person's limit."""

from __future__ import annotations

import json
from dataclasses import replace

from carnet.errors import Invalid, Refused, SecretFound
from carnet.gate import admission, drafts
from carnet.gate.drafts import Draft
from carnet.gate.fingerprints import Fingerprints
from carnet.notebook import receipts, trays
from carnet.notebook.book import Book
from carnet.notebook.writing import Written, write
from carnet.notes.model import Actor
from carnet.notes.stamp import evidence_from
from carnet.store.intake_tables import TrayItem


def release(book: Book, item: TrayItem) -> Written:
    """The note stays its author's. If the gate still refuses, the file stays in a tray."""
    book.require_person("release a tray item")
    session = book.ledger.sessions.get(item.session)
    author = Actor(item.agent, book.actor.checkout, item.session)
    if session and session.checkout.is_dir():
        author = replace(session.actor, is_agent=False)
    with book.locked():
        path = trays.path_of(book, trays.find(book, item.id))
        try:
            draft = replace(drafts.from_file(path, author, name=item.file), action="release")
            written = write(book, _as_held(draft, item.held) if item.held else draft)
        except SecretFound as refusal:
            if item.tray != "quarantine":
                trays.keep(book, path, item.file, author, refusal)
                trays.reconcile(book)
            raise
        trays.drop(book, item)
    receipts.add(book, item.session, item.file, f"released by {book.actor.label}: {written}")
    return written


def _as_held(draft: Draft, held: str) -> Draft:
    """A note that waited for review rests on the code as it was when it arrived, not as it is now."""
    kept = json.loads(held)
    content = replace(draft.content, files=tuple(kept["files"]))
    draft = replace(draft, content=content, size=drafts.weight(content), evidence=evidence_from(kept))
    return replace(draft, replaces=kept["replaces"], supersedes=kept["supersedes"])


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
