"""Editing a tray item before letting it in."""

from __future__ import annotations

from carnet.notebook.book import Book
from carnet.notebook.release import amend
from carnet.store.model import TrayItem
from carnet_tui.dialogs import Choice
from carnet_tui.edit_flow import EditFlow, Step
from carnet_tui.notebook_app import NotebookApp


class TrayEdit(EditFlow[None]):
    """The text replaces the item's file. Then `release` is called, or `reload` if it stays in its tray."""

    def __init__(self, app: NotebookApp, item: TrayItem, release: Step, reload: Step) -> None:
        super().__init__(app, "Edit, then release", "note.md")
        self._item, self._release, self._reload = item, release, reload
        self._stays = False

    def store(self, book: Book, text: str) -> None:
        amend(book, self._item, text)

    def stored(self, result: None) -> None:
        if self._stays:
            self._reload()
        else:
            self._release()

    def save(self, *, stays: bool = False) -> None:
        self._stays = stays
        super().save()

    def ask_to_save(self, problem: str) -> None:
        keep = Choice[Step](lambda: self.save(stays=True), "Save it in its tray")
        self.ask(problem, first=[Choice(self.save, "Save and release it")], later=[keep])
