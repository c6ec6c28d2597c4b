"""Editing a text that is not a note. Typed text that is refused comes back to be put right."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from pathlib import Path

from carnet.errors import CarnetError
from carnet_tui import editor
from carnet_tui.dialogs import Choice, Menu
from carnet_tui.dialogs.editor import EditorDialog
from carnet_tui.views.base import View

Step = Callable[[], object]


class Rewriting(ABC):
    """`title` is for the built-in editor, and `file` is the name that $EDITOR sees."""

    UNCHANGED = "Nothing was changed."

    def __init__(self, view: View, title: str, file: str) -> None:
        self._view, self._app = view, view.app
        self._title, self._file = title, file
        self._original = ""
        self._typewriter: EditorDialog | None = None

    @abstractmethod
    def _save(self, text: str) -> None: ...

    @abstractmethod
    def _ways_to_save(self, text: str) -> list[Choice[Step]]:
        """What is offered to someone who leaves the editor without saving."""

    def _open(self, text: str, scratch: Path) -> None:
        self._original = text
        if not (command := editor.configured(os.environ)):
            self._edit_inside(text)
            return
        result = self._app.run_in_terminal(partial(editor.run, text, command, scratch, self._file))
        if isinstance(result, CarnetError):
            self._edit_inside(text, str(result))
        elif result.text == text:
            self._app.say(self.UNCHANGED)
        elif result.failed:
            self._edit_inside(result.text, "The editor ended with an error. This is what it had saved.")
        else:
            self._save(result.text)

    def _edit_inside(self, text: str, problem: str = "", line: int | None = None) -> None:
        if self._typewriter:
            self._typewriter.resume(problem, line)
        else:
            self._typewriter = EditorDialog(self._title, text, self._save, self._leave, problem=problem)
            self._app.open_dialog(self._typewriter)

    def _leave(self, text: str) -> None:
        if text == self._original:
            self._close()
        else:
            self._ask(text, self._ways_to_save(text))

    def _ask(self, text: str, saving: list[Choice[Step]], body: str = "") -> None:
        again = partial(self._edit_inside, text)
        choices = [
            Choice[Step](again, "Edit it again"),
            *saving,
            Choice[Step](self._close, "Discard my changes"),
        ]
        self._app.open_dialog(Menu("Not saved", choices, lambda step: step(), body=body, cancelled=again))

    def _close(self) -> None:
        if self._typewriter:
            self._typewriter.close()
