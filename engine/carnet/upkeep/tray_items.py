"""The three trays as a person sees them: what is kept, and what waits in an inbox or the team folder."""

from __future__ import annotations

from dataclasses import replace

from carnet.errors import Invalid, NotFound, ScreenUnavailable
from carnet.notebook import trays
from carnet.notebook.book import Book
from carnet.sources import inbox
from carnet.sources.team import team_intake
from carnet.store import disk
from carnet.store.model import TRAYS, TrayItem


def items(book: Book) -> list[TrayItem]:
    """Every item, sorted by tray and then newest first."""
    waiting = [item for item, _ in inbox.pending(book)]
    if waiting and book.project.on:
        try:
            book.screen.ready()
            waiting = [replace(item, reason="still being written") for item in waiting]
        except ScreenUnavailable as error:
            waiting = [
                replace(item, reason=f"the secret screen cannot run: {error.cause}") for item in waiting
            ]
    return sorted(
        [*waiting, *trays.kept(book), *team_intake.faults(book)],
        key=lambda item: (TRAYS.index(item.tray), -item.time),
    )


def find(book: Book, item_id: str) -> TrayItem:
    if item := next((item for item in items(book) if item.id == item_id.strip().lower()), None):
        return item
    raise NotFound("tray item", item_id, "`carnet trays` lists them.")


def is_kept(book: Book, item: TrayItem) -> bool:
    """Whether the item is in a tray's folder, and not still in its inbox."""
    return item.id in book.ledger.trays.ids(item.tray)


def require_kept(book: Book, item: TrayItem) -> TrayItem:
    _require_not_team_file(book, item)
    if not is_kept(book, item):
        raise Invalid(f"{item.id} is still in its inbox ({item.reason}). It goes in by itself after that.")
    return item


def drop(book: Book, item: TrayItem) -> None:
    _require_not_team_file(book, item)
    trays.drop(book, item)
    with book.locked():
        for waiting, path in inbox.pending(book):
            if waiting.id == item.id:
                disk.remove(path)


def _require_not_team_file(book: Book, item: TrayItem) -> None:
    if item in team_intake.faults(book):
        raise Invalid(f"{item.file or item.id} is {item.reason}. Mend or remove it there, and commit that.")
