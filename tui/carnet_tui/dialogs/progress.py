"""Long work on the notebook, with a bar."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, TypeVar

from textual.app import ComposeResult
from textual.content import Content

from carnet.errors import CarnetError
from carnet.notebook import book as notebook
from carnet_tui.dialogs.base import Dialog
from carnet_tui.notebook_worker import Failed
from carnet_tui.sanitize import bar
from carnet_tui.widgets.label import Label

T = TypeVar("T")
_REPAINT = 0.1


class Progress(Dialog, Generic[T]):
    """Runs `job(book, progress)` in the worker, and closes when it ends. Hiding it stops nothing."""

    CANCEL_HINT = "hide"

    def __init__(
        self,
        title: str,
        job: Callable[[notebook.Book, notebook.Progress], T],
        then: Callable[[T], object],
        *,
        failed: Failed | None = None,
    ) -> None:
        super().__init__(title)
        self._job, self._then, self._failed = job, then, failed
        self._count = (0, 0)
        self._bar = Label(Content.styled("Working", "$muted"))

    def parts(self) -> ComposeResult:
        yield self._bar

    def on_mount(self) -> None:
        self._worker = self.app.worker
        self._worker.change(
            self.app, lambda book: self._job(book, self._report), self._finish, failed=self._fail
        )
        self.set_interval(_REPAINT, self._paint)

    def _report(self, done: int, total: int) -> None:
        """The job's progress callback. It runs in the worker's thread, so it only stores the numbers."""
        self._count = (done, total)

    def _paint(self) -> None:
        done, total = self._count
        if total:
            count = f" {done:>{len(f'{total:,}')},}/{total:,}"
            self._bar.show(bar(done, total, max(1, self._bar.size.width - len(count))) + count)

    def _finish(self, result: T) -> None:
        self.close()
        if self.app.shows(self._worker):  # Hidden, it may have outlasted its project's time on screen.
            self._then(result)

    def _fail(self, error: CarnetError) -> None:
        self.close()
        if self._failed:
            self._failed(error)
        else:
            self.app.complain(str(error))
