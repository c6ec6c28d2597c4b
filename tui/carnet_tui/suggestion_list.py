"""Tidy's suggestions as the app knows them: counted in the header, and listed in the Tidy view."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from typing import TypeVar

from textual.message_pump import MessagePump
from textual.timer import Timer

from carnet.errors import CarnetError
from carnet.notebook.book import Book
from carnet.notes.model import CheckedNote
from carnet.tidy.model import KINDS, Suggestion
from carnet_tui.notebook_worker import Failed, NotebookWorker

T = TypeVar("T")
_PAUSE = 1.0
"""For how many seconds after a key the list keeps its lines, so that keys typed ahead find them."""


class SuggestionList:
    """It is read in a thread of its own. `changed` is called after each reading, on the UI thread."""

    def __init__(self, owner: MessagePump, worker: NotebookWorker, changed: Callable[[], object]) -> None:
        self.items: Sequence[Suggestion] = ()
        self.is_read = False
        self.problem = ""
        """Why the last reading failed."""
        self._owner, self._worker, self._changed = owner, worker, changed
        self._notes: Sequence[CheckedNote] | None = None
        self._has_looked = self._wants_all = False
        self._changes_under_way = 0
        self._held_until = 0.0
        self._timer: Timer | None = None

    def follow(self, notes: Sequence[CheckedNote]) -> None:
        if notes != self._notes:
            self._notes = notes
            self.read()

    def look_first(self) -> None:
        """Get what can be had at once, which may be only some of the items. Every reading follows this."""
        if not self._has_looked:
            self._worker.suggestion_reader.ask(self._owner, _first_look, self._take_first, self._cannot_read)

    def read(self) -> None:
        self._stop_timer()
        if self._has_looked:
            self._worker.suggestion_reader.ask(self._owner, _read, self._take, self._cannot_read)
        else:
            self._wants_all = True
            self.look_first()

    def hold(self) -> None:
        """The person is working down the list: for a moment, no reading adds a line or removes one."""
        self._held_until = time.monotonic() + _PAUSE

    def remove(self, suggestions: Sequence[Suggestion]) -> None:
        ids = {each.id for each in suggestions}
        self.items = [each for each in self.items if each.id not in ids]

    def put_back(self, suggestions: Sequence[Suggestion], order: Sequence[Suggestion]) -> None:
        """`order` is the list as it was when they were removed."""
        self.remove(suggestions)
        places = {each.id: at for at, each in enumerate(order)}
        self.items = sorted(
            (*self.items, *suggestions), key=lambda each: (KINDS.index(each.kind), places.get(each.id, -1))
        )

    def change(self, job: Callable[[Book], T], done: Callable[[T], object], failed: Failed) -> None:
        """Like `NotebookWorker.change`. Readings that began before the job had ended are ignored."""

        def then(finish: Callable[..., object]) -> Callable[[object], None]:
            def end(result: object) -> None:
                self._changes_under_way -= 1
                self.read()
                finish(result)

            return end

        self._stop_timer()
        self._changes_under_way += 1
        self._worker.change(self._owner, job, then(done), failed=then(failed))

    def _take_first(self, result: tuple[Sequence[Suggestion], bool]) -> None:
        self.items, self.is_read = result
        self._has_looked, self.problem = True, ""
        if self._wants_all:
            self.read()
        self._changed()

    def _take(self, found: Sequence[Suggestion]) -> None:
        if self._changes_under_way:
            return
        wait = self._held_until - time.monotonic()
        if wait > 0 and [each.id for each in found] != [each.id for each in self.items]:
            self._timer = self._owner.set_timer(wait, lambda: self._take(found))
            by_id = {each.id: each for each in found}
            self.items = [by_id.get(each.id, each) for each in self.items]
        else:
            self.items = found
        self.is_read, self.problem = True, ""
        self._changed()

    def _cannot_read(self, error: CarnetError) -> None:
        self.problem = str(error)
        self._changed()

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.stop()
            self._timer = None


def _first_look(book: Book) -> tuple[Sequence[Suggestion], bool]:
    from carnet.tidy.queue import first_look

    return first_look(book)


def _read(book: Book) -> Sequence[Suggestion]:
    from carnet.tidy.queue import suggestions

    return suggestions(book)
