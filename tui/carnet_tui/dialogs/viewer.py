"""A long text or a diff, to scroll through and to copy."""

from __future__ import annotations

from textual.app import ComposeResult
from textual.content import Content

from carnet_tui.actions import Action, declare
from carnet_tui.dialogs.base import Dialog
from carnet_tui.diffs import coloured
from carnet_tui.sanitize import as_content
from carnet_tui.widgets.text_pane import TextPane


class Viewer(Dialog):
    """A subclass may declare more actions. Their hints join the line of keys."""

    CANCEL_HINT = "close"
    BINDINGS = declare("viewer", "Text", Action("copy", "y", "Copy the text", "copy", rank=60))

    def __init__(self, title: str, text: str | Content, *, diff: bool = False) -> None:
        super().__init__(title)
        self._source = str(text)
        content = coloured(self._source) if diff else as_content(text, lines=True)
        self.pane = TextPane(content, gutter=1 if diff else 0)

    def parts(self) -> ComposeResult:
        yield self.pane

    def action_copy(self) -> None:
        self.app.copy(self._source)
