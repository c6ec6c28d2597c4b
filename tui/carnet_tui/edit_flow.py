"""Editing a text and saving it, with another try after a refusal. It serves notes, tray items and skills.

Typed text is dropped only when the person says so. If the app ends first, the text goes to the Refused tray.
"""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

from carnet.errors import CarnetError, Refused, SecretFound
from carnet.notebook import typed_text
from carnet.notebook.book import Book
from carnet.upkeep import stored_secrets
from carnet_tui import editor
from carnet_tui.dialogs import Choice, Confirm, Menu
from carnet_tui.dialogs.editor import EditorDialog
from carnet_tui.notebook_app import NotebookApp

T = TypeVar("T")
Step = Callable[[], object]
_KEY_TIMEOUT = 10.0
"""How many seconds a key that was typed ahead waits for the text to be read or saved."""


class EditFlow(ABC, Generic[T]):
    """A subclass says how to `store` the text, and may add its own choices to the "Not saved" menu."""

    SAVES_UNCHANGED: ClassVar[bool] = False
    """Whether the text is worth saving as it was opened."""

    def __init__(self, app: NotebookApp, title: str, file: str) -> None:
        """`title` heads the built-in editor, and `file` is the name that $EDITOR sees."""
        self.app, self.worker = app, app.worker
        self.unsaved_reason = "left unsaved in the editor"
        """What the Refused tray says, if the text goes there."""
        self._title, self._file = title, file
        self._command = editor.configured(os.environ)
        self._dialog: EditorDialog | None = None
        self._is_stored = False

    @abstractmethod
    def store(self, book: Book, text: str) -> T:
        """Runs in the worker's thread. An engine error goes to `refused`."""

    @abstractmethod
    def stored(self, result: T) -> None:
        """Called with what `store` returned, once the editor has closed."""

    def start(self, text: str, scratch: Path) -> None:
        """Open the editor. `scratch` is the folder for the file that $EDITOR works on."""
        self._original = self._text = text
        self._scratch = scratch
        self.app.before_closing.add(self._keep_on_closing)
        self._edit()

    def read_and_start(self, read: Callable[[Book], str]) -> None:
        """Open the editor on the text that `read` returns. Keys typed meanwhile go to the editor."""
        release = self.app.hold_keys(_KEY_TIMEOUT)

        def start(text: str) -> None:
            release()
            self.start(text, self.worker.layout.scratch)

        def failed(error: CarnetError) -> None:
            release()
            self.app.complain(str(error))

        self.worker.ask(self.app.screen_stack[0], read, start, failed=failed)

    def save(self) -> None:
        """Keys typed meanwhile wait, and go to whatever has the focus afterwards."""
        text, release = self._text, self.app.hold_keys(_KEY_TIMEOUT)

        def job(book: Book) -> T:
            result = self.store(book, text)
            self._is_stored = True
            return result

        def done(result: T) -> None:
            release()
            self._end()
            self.stored(result)

        def failed(error: CarnetError) -> None:
            release()
            self.refused(error)

        self.worker.change(self.app.screen_stack[0], job, done, failed=failed)

    def refused(self, error: CarnetError) -> None:
        if isinstance(error, SecretFound) and error.rule == SecretFound.UNSURE:
            allow = Choice[Step](self._allow_and_save, "It is no secret: allow it and save")
            self.ask(str(error), first=[allow], secret=True)
        elif isinstance(error, SecretFound):
            self.refused_for_secret(str(error), error.line)
        elif self._dialog:
            self._dialog.resume(str(error))
        elif isinstance(error, Refused):
            self.ask(str(error))
        else:
            self.ask(str(error), later=[Choice(self.save, "Try to save it again")])

    def _allow_and_save(self) -> None:
        job = partial(stored_secrets.allow_unexplained, text=self._text)
        self.worker.change(self.app.screen_stack[0], job, lambda _: self.save(), failed=self.refused)

    def refused_for_secret(self, problem: str, line: int | None) -> None:
        if self._dialog:
            self._dialog.resume(problem, line)
        else:
            self.ask(problem, secret=True)

    def ask_to_save(self, problem: str) -> None:
        self.ask(problem, first=[Choice(self.save, "Save it")])

    def ask(
        self,
        problem: str,
        *,
        first: Sequence[Choice[Step]] = (),
        later: Sequence[Choice[Step]] = (),
        secret: bool = False,
    ) -> None:
        """Show the "Not saved" menu, with `first` above the choice to edit again and `later` below it."""
        again = partial(self.ask, problem, first=first, later=later, secret=secret)
        edit_here = partial(self._edit_inside, problem if self._command else "")

        def copy() -> None:
            self.app.copy(self._text, "your text")
            again()

        def discard() -> None:
            body = "Discard what you typed? It cannot be undone."
            question = Confirm("Discard", body, self._end, verb="discard", danger=True)
            self.app.open_dialog(question.if_cancelled(again))

        choices: list[Choice[Step]] = [*first, Choice(self._edit, "Edit it again")]
        if self._command:
            choices.append(Choice(edit_here, "Edit it here", "built-in editor"))
        choices += [*later, Choice(copy, "Copy it")]
        if not secret:
            choices.append(Choice(self._keep_for_later, "Keep it for later", "in Refused"))
        choices.append(Choice(discard, "Discard it"))
        menu = Menu("Not saved", choices, lambda step: step(), body=problem)
        self.app.open_dialog(menu.if_cancelled(edit_here))

    def _edit(self) -> None:
        if not self._command:
            self._edit_inside()
            return
        run = partial(editor.run, self._text, self._command, self._scratch, self._file)
        result = self.app.run_in_terminal(run)
        if isinstance(result, CarnetError):
            self._edit_inside(str(result))
        elif not result.failed:
            self._save_if_changed(result.text)
        elif result.text == self._original:
            self._end("The editor ended with an error, and nothing was changed.")
        else:
            self._text = result.text
            self.ask_to_save("The editor ended with an error. This is what it had saved.")

    def _edit_inside(self, problem: str = "") -> None:
        self._command = None
        if self._dialog:
            self._dialog.resume(problem)
        else:
            self._dialog = EditorDialog(
                self._title, self._text, self._save_if_changed, self._leave, problem=problem
            )
            self.app.open_dialog(self._dialog)

    def _save_if_changed(self, text: str) -> None:
        self._text = text
        if text == self._original and not self.SAVES_UNCHANGED:
            self._end("Nothing was changed.")
        else:
            self.save()

    def _leave(self, text: str) -> None:
        self._text = text
        if text == self._original:
            self._end()
        else:
            self.ask_to_save("Your text has not been saved.")

    def _keep(self, text: str, book: Book) -> bool:
        """Put the text in Refused, unless a save that was under way has stored it. False for a secret."""
        self._is_stored = self._is_stored or typed_text.keep_unsaved(book, text, self.unsaved_reason)
        return self._is_stored

    def _keep_for_later(self) -> None:
        def done(kept: bool) -> None:
            if kept:
                self._end("Your text is in the Refused tray. Releasing it there saves it as a note.")
            else:
                self.ask("It may hold a secret, so it cannot be kept anywhere.", secret=True)

        self.worker.change(self.app, partial(self._keep, self._text), done, failed=self.refused)

    def _keep_on_closing(self) -> None:
        text = self._dialog.text if self._dialog else self._text
        if text != self._original:
            self.worker.change(self.app, partial(self._keep, text))

    def _end(self, message: str = "") -> None:
        self.app.before_closing.discard(self._keep_on_closing)
        if self._dialog:
            self._dialog.close()
        if message:
            self.app.say(message)
