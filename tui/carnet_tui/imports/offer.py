"""Asking about other tools' memory when a project is first opened, at a moment when nobody is typing."""

from __future__ import annotations

import os
from functools import partial
from typing import TYPE_CHECKING

from carnet.notebook.book import Book

if TYPE_CHECKING:
    from carnet.sources.importers.folder import Candidate
    from carnet.sources.importers.store import Store
    from carnet_tui.notebook_app import NotebookApp
    from carnet_tui.notebook_worker import NotebookWorker

    Found = tuple[list[Store], list[Candidate]]

_RETRY = 0.5


def ask_when_idle(app: NotebookApp) -> None:
    """Offer the import if it has never been answered. A store that cannot be read is passed over silently."""
    app.worker.ask(app, _unanswered, partial(_wait, app, app.worker), key="import", failed=lambda _: None)


def _unanswered(book: Book) -> Found | None:
    from carnet.sources.importers import stores

    return stores.unanswered(book, os.environ)


def _wait(app: NotebookApp, worker: NotebookWorker, found: Found | None) -> None:
    if not (found and app.shows(worker)) or app.import_seen:
        return
    if app.is_idle():
        from carnet_tui.imports.steps import offer_stores

        offer_stores(app, *found)
    else:
        app.set_timer(_RETRY, partial(_wait, app, worker, found))
