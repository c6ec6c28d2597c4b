"""The built-in editor, for those who have set no $EDITOR."""

from __future__ import annotations

import re
from collections.abc import Callable

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import TextArea

from carnet.notes.text import printable
from carnet_tui.actions import Action, declare
from carnet_tui.dialogs.base import Dialog
from carnet_tui.sanitize import shown
from carnet_tui.widgets.label import Label

_FRONTMATTER = re.compile(r"---\r?\n.*?\n---\r?\n(\r?\n)*", re.DOTALL)


def _start_of(text: str) -> tuple[int, int]:
    """The line and column to open at: a name that is yet to be typed, or else the top of the body."""
    if text.startswith("---\nname: \n"):
        return 1, len("name: ")
    frontmatter = _FRONTMATTER.match(text)
    return frontmatter[0].count("\n") if frontmatter else 0, 0


class EditorArea(TextArea):
    def __init__(self, text: str) -> None:
        super().__init__(text, compact=True, show_line_numbers=True, highlight_cursor_line=False)
        self.cursor_blink = False

    def get_line(self, line_index: int) -> Text:
        """Control characters stay in the text, and are only shown as something harmless."""
        line = super().get_line(line_index)
        if not line.plain.isprintable():
            line.plain = "".join(printable(each)[:1] or "?" for each in self.document.get_line(line_index))
        return line


class EditorDialog(Dialog):
    """It calls `save` or `leave` with the text, and is then read-only until it is closed or resumed."""

    CANCEL_HINT = "close"
    BINDINGS = declare("editor", "Editor", Action("save", "ctrl+s", "Save the text", "save", priority=True))

    def __init__(
        self,
        title: str,
        text: str,
        save: Callable[[str], object],
        leave: Callable[[str], object],
        *,
        problem: str = "",
    ) -> None:
        super().__init__(title)
        self.frame.add_class("-large")
        self.area = EditorArea(text)
        self._given, self._loaded = text, self.area.text
        self._save, self._leave = save, leave
        self._problem = Label(classes="problem")
        self._complain(problem)

    @property
    def text(self) -> str:
        """The typed text. If nothing was typed it is the original, with its own line ends."""
        return self._given if self.area.text == self._loaded else self.area.text

    def parts(self) -> ComposeResult:
        yield from (self.area, self._problem)

    def on_mount(self) -> None:
        self.area.move_cursor(_start_of(self._loaded))
        self.call_after_refresh(self._show_the_top)

    def _show_the_top(self) -> None:
        """Moving the cursor before the area has a size scrolls the frontmatter out of sight."""
        self.area.scroll_home(animate=False, immediate=True)
        self.area.scroll_cursor_visible()

    def resume(self, problem: str = "", line: int | None = None) -> None:
        self.area.read_only = False
        self._complain(problem)
        if line:
            self.area.move_cursor((line - 1, 0))

    def _complain(self, problem: str) -> None:
        self._problem.show(shown(problem, "$error"))
        self._problem.display = bool(problem)

    def _submit(self, to: Callable[[str], object]) -> None:
        if not self.area.read_only:
            self.area.read_only = True
            to(self.text)

    def action_save(self) -> None:
        self._submit(self._save)

    def action_cancel(self) -> None:
        self._submit(self._leave)
