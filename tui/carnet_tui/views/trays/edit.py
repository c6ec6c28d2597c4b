"""Editing a tray item on its way in."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from carnet.errors import CarnetError, SecretFound
from carnet.notebook import amending, trays
from carnet.notebook.book import Book
from carnet.store.model import TrayItem
from carnet_tui.dialogs import Choice
from carnet_tui.edit_flow import Rewriting, Step
from carnet_tui.views.base import View


class Amendment(Rewriting):
    """`release` is called once the text is safe in the item's tray, and `kept` if it is to stay there."""

    UNCHANGED = "Nothing was changed, and it stays in its tray."

    def __init__(self, view: View, item: TrayItem, release: Step, kept: Step) -> None:
        super().__init__(view, "Edit, then release", "note.md")
        self._item, self._release, self._kept = item, release, kept

    def begin(self) -> None:
        def read(book: Book) -> tuple[str | None, Path]:
            return trays.text_of(book, self._item), book.layout.scratch

        def take(found: tuple[str | None, Path]) -> None:
            text, scratch = found
            if text is None:
                self._app.say("It cannot be edited as text.", severity="warning")
            else:
                self._open(text, scratch)

        self._view.worker.ask(self._view, read, take, key="edit")

    def _save(self, text: str, *, release: bool = True) -> None:
        def saved(_: None) -> None:
            self._close()
            (self._release if release else self._kept)()

        def failed(error: CarnetError) -> None:
            self._edit_inside(text, str(error), error.line if isinstance(error, SecretFound) else None)

        job = partial(amending.amend, item=self._item, text=text)
        self._view.worker.ask(self._view, job, saved, failed=failed)

    def _ways_to_save(self, text: str) -> list[Choice[Step]]:
        return [
            Choice(partial(self._save, text), "Save and release it"),
            Choice(partial(self._save, text, release=False), "Save it in its tray"),
        ]
