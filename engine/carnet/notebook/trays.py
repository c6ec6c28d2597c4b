"""The trays, Pending, Refused and Quarantine, where a file that did not get in is kept with the reason."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from carnet.errors import NeedsReview, NotFound, Refused, SecretFound
from carnet.notebook.book import Book
from carnet.notebook.review import PendingWrite
from carnet.notes.model import Actor, Content
from carnet.notes.names import file_name, name_key
from carnet.notes.text import decode, one_line, printable
from carnet.store import disk
from carnet.store.ledger.team_table import TeamFile
from carnet.store.model import TRAYS, Tray, TrayItem


@dataclass(frozen=True)
class Proposal:
    """A text that waits in Pending."""

    item: TrayItem
    held: PendingWrite
    content: Content


def path_of(book: Book, item: TrayItem) -> Path:
    return book.layout.tray(item.tray) / f"{item.id}.md"


def keep(book: Book, path: Path, name: str, author: Actor, refusal: Refused) -> tuple[TrayItem, Refused]:
    """Move a refused file to its tray, unchanged. Whatever it was refused for, a secret decides the tray."""
    from carnet.gate import admission

    if found := admission.hit_in_file(path, name, book.screen):
        refusal = admission.refusal(*found)
    if isinstance(refusal, NeedsReview):
        return put(book, path, name, author, "pending", refusal.reason, refusal.held), refusal
    tray: Tray = "quarantine" if isinstance(refusal, SecretFound) else "refused"
    return put(book, path, name, author, tray, refusal.reason), refusal


def put(
    book: Book, path: Path, name: str, author: Actor, tray: Tray, reason: str, held: str = ""
) -> TrayItem:
    """Move a screened file to a tray."""
    name = "" if tray == "quarantine" else one_line(printable(name))
    item = TrayItem(disk.token(), tray, reason, author.label, author.session, book.clock(), name, held)
    with book.locked():
        # Recorded first: after a kill, `reconcile` drops the record and the file is met again where it was.
        with book.writing():
            book.ledger.trays.put(item)
            book.record(tray, author, detail=reason, time=item.time)
        disk.make_folder(book.layout.tray(tray))
        path.rename(path_of(book, item))
    return item


def hold(book: Book, content: Content | None, author: Actor, reason: str, held: str) -> TrayItem:
    """Keep a screened text in Pending. A removal has no text, and its file is empty."""
    from carnet.notes.render import render

    if book.ledger.in_transaction:  # The refusal that follows would take the item's record back.
        author.require_person("make this change to a locked note, or in review mode")
    name, text = file_name(PendingWrite.read(held).name), render(content) if content else ""
    with book.locked():
        path = disk.stage(disk.make_folder(book.layout.scratch), text.encode())
        return put(book, path, name, author, "pending", reason, held)


def proposed_by(book: Book, session: str) -> list[TrayItem]:
    """What a session has waiting for review, oldest first."""
    return [i for i in reversed(kept(book)) if i.held and (i.tray, i.session) == ("pending", session)]


def own_proposal(book: Book, name: str) -> Proposal | None:
    """The last text that the actor's session has waiting for the note of that name, unless it removed it."""
    from carnet.notes.parse import parse

    note = book.ledger.notes.named(name)
    for item in reversed(proposed_by(book, book.actor.session) if book.actor.session else []):
        held = PendingWrite.read(item.held)
        if held.note == note.id if note and held.note else name_key(held.name) == name_key(name):
            text = None if held.kind == "removal" else text_of(book, item)
            return Proposal(item, held, held.apply(parse(text, "").content)) if text else None
    return None


def is_removal(item: TrayItem) -> bool:
    return bool(item.held) and PendingWrite.read(item.held).kind == "removal"


def keep_text(book: Book, text: str, name: str, refusal: Refused) -> TrayItem | None:
    """Keep what a person typed and could not save. A text with a secret is not kept."""
    if isinstance(refusal, SecretFound | NeedsReview) or book.screen.check(text):
        return None
    with book.locked():
        path = disk.stage(disk.make_folder(book.layout.scratch), text.encode(errors="replace"))
        return put(book, path, name, book.actor, "refused", refusal.reason)


def kept(book: Book) -> list[TrayItem]:
    """Newest first. Files still waiting in an inbox are not here; `sources.inbox` lists them."""
    return book.ledger.trays.every()


def counts(items: Iterable[TrayItem | TeamFile]) -> dict[Tray, int]:
    counted = Counter(item.tray for item in items)
    return {tray: counted[tray] for tray in TRAYS}


def find(book: Book, item_id: str) -> TrayItem:
    if item := next((item for item in kept(book) if item.id == item_id.strip().lower()), None):
        return item
    raise NotFound("tray item", item_id, "`carnet trays` lists them.")


def text_of(book: Book, item: TrayItem) -> str | None:
    """The item's text, if it may be shown: never from Quarantine, nor what could not be screened."""
    from carnet.gate import drafts

    if item.tray == "quarantine":
        return None
    try:
        text = decode(drafts.read(path_of(book, item)))
    except (Refused, OSError):
        return None
    return None if book.screen.check(text) else text


def drop(book: Book, item: TrayItem) -> None:
    book.require_person("drop a tray item")
    discard(book, item)


def discard(book: Book, item: TrayItem) -> None:
    """Like `drop`, for an item whose text is kept elsewhere by now."""
    with book.writing():
        disk.remove(path_of(book, item))
        book.ledger.trays.remove(item.id)


def reconcile(book: Book) -> None:
    """Make the records agree with the folders, after a kill, a restored ledger or a person's `rm`."""
    if all(_ids_on_disk(book, tray) == book.ledger.trays.ids(tray) for tray in TRAYS):
        return
    with book.writing():
        for tray in TRAYS:
            on_disk, recorded = _ids_on_disk(book, tray), book.ledger.trays.ids(tray)
            for item_id in recorded - on_disk:
                book.ledger.trays.remove(item_id)
            for item_id in on_disk - recorded:
                item = TrayItem(item_id, tray, "its record was lost with the ledger", "unknown", "", 0)
                book.ledger.trays.put(replace(item, time=os.lstat(path_of(book, item)).st_mtime))


def _ids_on_disk(book: Book, tray: Tray) -> set[str]:
    names = (entry.name for entry in disk.entries(book.layout.tray(tray)))
    return {name[:8] for name in names if name[8:] == ".md" and not name[:8].strip("0123456789abcdef")}
