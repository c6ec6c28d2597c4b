"""What the app expects of a view."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from carnet_tui.notebook_app import NotebookApp
from carnet_tui.notebook_worker import NotebookWorker
from carnet_tui.state import State


class View(Widget):
    """What a digit switches to. It is mounted when first shown, and keeps its place after that.

    The screen has one of the classes `-narrow`, `-medium` and `-wide`. Inside a `.panes` container, `.pane`
    widgets sit side by side, stacked, or one at a time (those with `.-behind` are then hidden).
    """

    app: NotebookApp
    LEGEND: ClassVar[Sequence[tuple[Content, str]]] = ()
    """The signs that help explains."""

    ALERTS: ClassVar[bool] = True
    """Whether files that did not get in, and pushes on a failure, raise a toast over this view."""

    wanted: str | None = None
    """What `reveal` was given. A view goes there once its list has been read, and clears this."""

    class Remarked(Message):
        """Posted when the view's part of the status line has changed."""

    @property
    def worker(self) -> NotebookWorker:
        return self.app.worker

    def follow(self, state: State) -> None:
        """Called once mounted, then on every change to the notebook, in sight or not."""
        if self.display:
            self.tick()

    def show_suggestions(self) -> None:
        """Called while in sight, when `app.suggestions` has been read."""

    def tick(self) -> None:
        """Called now and then while in sight, so that ages and lists keep up. Paint only what differs."""

    def enter(self) -> None:
        """Called on coming into sight, to take the focus."""
        self.screen.set_focus(next((each for each in self.query("*") if each.focusable), None))

    def reveal(self, target: str) -> None:
        """Called after `enter`, with what `app.show_view` was asked to go to."""
        self.wanted = target

    def remark(self) -> Content:
        """The view's part of the status line. Post `Remarked` when it changes."""
        return Content()
