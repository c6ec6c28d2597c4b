"""Editing a tray item on its way in. Typed text that the screen turns down comes back to be put right."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from carnet.errors import CarnetError, SecretFound
from carnet.notebook import amending, trays
from carnet.notebook.book import Book
from carnet.store.faults import explained
from carnet.store.intake_tables import TrayItem
from carnet_tui import editor
from carnet_tui.dialogs import Choice, Menu
from carnet_tui.views.base import View
from carnet_tui.views.notes.typewriter import Typewriter

Step = Callable[[], object]


class Amendment:
    """`release` is called once the text is safe in the item's tray, and `kept` if it is to stay there."""

    def __init__(self, view: View, item: TrayItem, release: Step, kept: Step) -> None:
        self._view, self._shell, self._item = view, view.shell, item
        self._release, self._kept = release, kept
        self._original = ""
        self._typewriter: Typewriter | None = None

    def begin(self) -> None:
        def read(book: Book) -> tuple[str | None, Path]:
            return trays.text_of(book, self._item), book.layout.scratch

        self._view.desk.ask(self._view, read, lambda found: self._open(*found), key="edit")

    def _open(self, text: str | None, scratch: Path) -> None:
        if text is None:
            self._shell.say("It cannot be edited as text.", severity="warning")
            return
        self._original = text
        if command := editor.configured(os.environ):
            self._edit_outside(command, scratch)
        else:
            self._edit_inside(text)

    def _edit_outside(self, command: str, scratch: Path) -> None:
        result: editor.Edited | CarnetError
        with nullcontext() if self._shell.is_headless else self._shell.suspend():
            try:  # An error that left `suspend` would leave the screen blank.
                with explained():
                    result = editor.run(self._original, command, scratch, "note.md")
            except CarnetError as error:
                result = error
        if isinstance(result, CarnetError):
            self._edit_inside(self._original, str(result))
        elif result.text == self._original:
            self._shell.say("Nothing was changed, and it stays in its tray.")
        elif result.failed:
            self._edit_inside(result.text, "The editor ended with an error. This is what it had saved.")
        else:
            self._save(self._release, result.text)

    def _edit_inside(self, text: str, problem: str = "", line: int | None = None) -> None:
        if self._typewriter:
            self._typewriter.resume(problem, line)
        else:
            save = partial(self._save, self._release)
            self._typewriter = Typewriter("Edit, then release", text, save, self._leave, problem=problem)
            self._shell.open_dialog(self._typewriter)

    def _save(self, then: Step, text: str) -> None:
        def saved(_: None) -> None:
            self._close()
            then()

        def failed(error: CarnetError) -> None:
            self._edit_inside(text, str(error), error.line if isinstance(error, SecretFound) else None)

        job = partial(amending.amend, item=self._item, text=text)
        self._view.desk.ask(self._view, job, saved, failed=failed)

    def _leave(self, text: str) -> None:
        if text == self._original:
            self._close()
            return
        again = partial(self._edit_inside, text)
        choices: list[Choice[Step]] = [
            Choice(again, "Edit it again"),
            Choice(partial(self._save, self._release, text), "Save and release it"),
            Choice(partial(self._save, self._kept, text), "Save it in its tray"),
            Choice(self._close, "Discard my changes"),
        ]
        self._shell.open_dialog(Menu("Not saved", choices, lambda step: step(), cancelled=again))

    def _close(self) -> None:
        if self._typewriter:
            self._typewriter.close()
