"""Asking about Claude Code's memory when a project is first opened, at a moment when nobody is typing."""

from __future__ import annotations

import os
from functools import partial
from typing import TYPE_CHECKING

from carnet.notebook.book import Book

if TYPE_CHECKING:
    from carnet.sources.importers.claude_stores import Store
    from carnet.sources.importers.folder import Candidate
    from carnet_tui.app import CarnetApp
    from carnet_tui.notebook_worker import NotebookWorker

    Found = tuple[list[Store], list[Candidate]]

_RETRY = 0.5


def look(shell: CarnetApp) -> None:
    """Nobody asked for this, so a store that cannot be read is no cause for a message."""
    shell.worker.ask(
        shell, _unanswered, partial(_wait, shell, shell.worker), key="import", failed=lambda _: None
    )


def _unanswered(book: Book) -> Found | None:
    from carnet.sources.importers import claude

    return claude.unanswered(book, os.environ)


def _wait(shell: CarnetApp, worker: NotebookWorker, found: Found | None) -> None:
    if not (found and shell.shows(worker)) or shell.import_seen:
        return
    if shell.at_rest:
        from carnet_tui.imports.steps import offer_stores

        offer_stores(shell, *found)
    else:
        shell.set_timer(_RETRY, partial(_wait, shell, worker, found))
