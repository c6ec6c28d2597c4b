"""What all dialogs share: the frame, the line of keys, and the ways out."""

from __future__ import annotations

from collections.abc import Callable
from typing import Self

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.events import Resize
from textual.screen import ModalScreen
from textual.widget import Widget

from carnet_tui.actions import HELP, PALETTE, Action, declare
from carnet_tui.notebook_app import NotebookApp
from carnet_tui.sanitize import as_content
from carnet_tui.widgets.bars import Footer

_FRAME = 4
"""The border, the line of keys and the gap above it."""
_SHORT = 24


class Dialog(ModalScreen[None]):
    """A subclass yields its widgets from `parts`. The last that can take the focus gets it.

    Its list or text gets the height that the frame and `reserved` leave, and scrolls beyond that.
    An answer goes to a plain call and not to Textual's callback, so that it has taken effect by the next key.
    """

    app: NotebookApp
    AUTO_FOCUS = ""
    CANCEL_HINT = "cancel"
    """What the footer calls leaving."""
    BINDINGS = declare("dialog", "Dialog", Action("cancel", "q,escape,ctrl+q", "Close this", "cancel"))
    BINDINGS += declare("app", "Everywhere", PALETTE, HELP)

    def __init__(self, title: str | Content, *, danger: bool = False) -> None:
        super().__init__()
        self.frame = Vertical(classes="dialog -danger" if danger else "dialog")
        self.frame.border_title = as_content(title)
        self.reserved = 0
        """How many lines the parts that do not scroll may need."""
        self._over = False
        self._cancelled: Callable[[], object] = lambda: None

    def if_cancelled(self, then: Callable[[], object]) -> Self:
        """Have `then` called if the person closes the dialog without an answer."""
        self._cancelled = then
        return self

    def parts(self) -> ComposeResult:
        yield from ()

    def compose(self) -> ComposeResult:
        with self.frame:
            yield from self.parts()
            yield Footer(always=("dialog.cancel",))

    def on_mount(self) -> None:
        self.set_focus(self.first_focus())
        self._fit(self.app.size.height)

    def first_focus(self) -> Widget | None:
        return next((each for each in reversed(self.query("*")) if each.can_focus), None)

    def on_resize(self, event: Resize) -> None:
        self._fit(event.size.height)

    def _fit(self, height: int) -> None:
        """Limit the height of the parts that scroll. In cells, since Textual ignores a percentage here."""
        margin = min(6, max(0, height - _SHORT))
        for part in self.frame.query_children("ItemList, TextPane"):
            part.styles.max_height = max(1, height - margin - _FRAME - self.reserved)

    def close(self) -> None:
        """Close the dialog. If another is open on top of it, it closes when that one does."""
        self._over = True
        if self.is_attached and self.is_active:
            self.dismiss()

    def on_screen_resume(self) -> None:
        if self._over:
            self.close()

    def hint_cancel(self) -> str:
        return self.CANCEL_HINT

    def hint_help(self) -> str:
        """Help and the palette get no label in a dialog's footer, to leave room for its own keys."""
        return ""

    hint_palette = hint_help

    def action_help(self) -> None:
        self.app.action_help()

    def action_palette(self) -> None:
        self.app.action_palette()

    def action_cancel(self) -> None:
        self.close()
        self._cancelled()
