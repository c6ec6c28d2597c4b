"""A person's own SQL on the ledger. An agent is refused, since the ledger has the text of stale notes."""

from __future__ import annotations

from pathlib import Path

from carnet.notebook.book import Book
from carnet.store.ledger import user_sql
from carnet.store.ledger.user_sql import VIEWS, Answer

__all__ = ["VIEWS", "database", "query"]


def database(book: Book) -> Path:
    book.require_person("query the ledger")
    return book.layout.ledger


def query(book: Book, text: str) -> Answer:
    """It can only read."""
    return user_sql.ask(database(book), text)
