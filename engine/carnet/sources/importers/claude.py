"""Which of Claude Code's stores are this project's."""

from __future__ import annotations

from collections.abc import Mapping

from carnet.notebook.book import Book
from carnet.sources.importers import claude_stores, ownership
from carnet.sources.importers.store import Owner, Store


def stores(book: Book, environ: Mapping[str, str], owner: Owner | None = None) -> list[Store]:
    book.require_person("import notes")
    return claude_stores.find_stores(environ, owner or ownership.of(book))
