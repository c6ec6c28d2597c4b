"""The sessions that were running when the ledger was upgraded, whose programs can no longer open it."""

from __future__ import annotations

from carnet.notebook import receipts
from carnet.notebook.book import Book
from carnet.store.model import Session

_MOST_NAMED = 5
_RECEIPT = (
    "Carnet was upgraded, and this session needs restarting. Until then, files wait here for the next "
    "`carnet` command. None is lost."
)


class _Told:
    """Whether this book has given the warning."""

    def __init__(self, _: Book) -> None:
        self.done = False


def needed(book: Book) -> list[Session]:
    """The live sessions that began before the upgrade and have a process: a `carnet run` or an MCP server."""
    ids = book.ledger.running_at_upgrade()
    return [each for each in book.ledger.sessions.live() if each.id in ids] if ids else []


def warn(book: Book) -> str | None:
    """The warning, once for each book. An agent hears only of its own session. Inboxes get a receipt."""
    told = book.cache(_Told)
    if told.done:
        return None
    told.done, sessions = True, needed(book)
    for session in sessions:
        if session.has_inbox:
            receipts.add_once(book, session.id, "carnet", _RECEIPT)
    if book.actor.is_agent:
        sessions = [each for each in sessions if each.id == book.actor.session]
    return warning(sessions) if sessions else None


def warning(sessions: list[Session]) -> str:
    named = ", ".join(f"{each.id} (process {each.pid})" for each in sessions[:_MOST_NAMED])
    if len(sessions) > _MOST_NAMED:
        named += f" and {len(sessions) - _MOST_NAMED} more"
    return (
        f"Restart the agents that were running when Carnet was upgraded: {named}. "
        "Until then their MCP calls fail, and their inbox files wait. Nothing is lost."
    )
