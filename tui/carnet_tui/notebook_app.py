"""What views and dialogs may ask of the app. `app.CarnetApp` implements it, and imports them."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TypeVar

from textual.message_pump import MessagePump

from carnet.errors import CarnetError
from carnet.notebook.book import Book
from carnet.request.steps import safe_errors
from carnet.store.home import Home
from carnet_tui.base_app import BaseApp
from carnet_tui.notebook_worker import NotebookWorker
from carnet_tui.state import State
from carnet_tui.suggestion_list import SuggestionList

T = TypeVar("T")


class NotebookApp(BaseApp):
    home: Home
    folder: Path
    """Where the app was started, whatever project it shows now."""
    state: State | None = None
    suggestions: SuggestionList
    """Those of the open notebook."""
    import_seen = False
    """Whether importing other tools' memory has been offered since this project was opened."""
    before_closing: set[Callable[[], object]]
    """Each is called before the notebook closes, while its worker still takes jobs."""
    _worker: NotebookWorker | None = None

    @property
    def has_book(self) -> bool:
        return self._worker is not None

    @property
    def worker(self) -> NotebookWorker:
        if self._worker is None:
            raise RuntimeError("No notebook is open.")
        return self._worker

    def shows(self, worker: NotebookWorker) -> bool:
        """Whether that worker's project is still the one on screen."""
        return worker is self._worker

    def attempt(
        self, owner: MessagePump, job: Callable[[], T], done: Callable[[T], object] = lambda _: None
    ) -> None:
        """Like `NotebookWorker.ask`, for work that needs no open notebook."""

        def guarded() -> Callable[[], object]:
            try:
                with safe_errors(self.home):
                    return partial(done, job())
            except CarnetError as error:
                return partial(self.complain, str(error))

        self.render_queue.submit(owner, guarded, lambda finish: finish())

    def run_in_terminal(self, job: Callable[[], T]) -> T | CarnetError:
        """Give the terminal to another program. An error that left `suspend` would leave the screen blank."""
        with nullcontext() if self.is_headless else self.suspend():
            try:
                with safe_errors(self.home):
                    return job()
            except CarnetError as error:
                return error

    @abstractmethod
    def is_idle(self) -> bool:
        """Whether a dialog that nobody asked for may open without taking keys meant for something else."""

    @abstractmethod
    def hold_keys(self, timeout: float) -> Callable[[], object]:
        """Keys wait until the returned function is called. The app's own messages wait with them."""

    @abstractmethod
    def open_book(self, book: Book | None) -> None:
        """Show another project, or none. The app reopens `book`, so it may be closed or another thread's."""

    @abstractmethod
    def show_view(self, name: str, target: str | None = None) -> None:
        """Switch to a view, which then gets `target` in its `reveal`."""

    @abstractmethod
    def show_note(self, note_id: str) -> None:
        """Switch to the Notes view, and open that note."""

    @abstractmethod
    def action_help(self) -> None: ...

    @abstractmethod
    def action_palette(self) -> None: ...

    @abstractmethod
    def action_projects(self) -> None: ...

    @abstractmethod
    def action_theme(self) -> None: ...

    @abstractmethod
    def action_import_claude(self) -> None: ...

    @abstractmethod
    def action_import_folder(self) -> None: ...

    @abstractmethod
    def action_share(self) -> None: ...
