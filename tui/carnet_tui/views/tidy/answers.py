"""Giving answers and taking them back. The list changes at once, and the notebook follows in order."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from textual.events import Callback

from carnet.errors import CarnetError
from carnet.notebook.book import Book
from carnet.notes.model import Note
from carnet.tidy import undo
from carnet.tidy.answers import Settled, settle
from carnet.tidy.model import Answer, Suggestion
from carnet_tui.formats import count
from carnet_tui.notebook_app import NotebookApp

_LEVELS = 1_000


@dataclass(eq=False)
class _Step:
    """One key press, for `undo`."""

    suggestions: Sequence[Suggestion]
    order: Sequence[Suggestion]
    """The list before it."""
    settled: list[Settled] = field(default_factory=list)
    """Filled in the worker's thread, where an undo that was typed ahead finds it."""


class Answers:
    """`changed` is called when the list has changed, with the suggestion to go to, if there is one.

    `remarked` is called when only `said` has.
    """

    def __init__(
        self, app: NotebookApp, changed: Callable[[Suggestion | None], object], remarked: Callable[[], object]
    ) -> None:
        self.said = ""
        """What the last answer or undo did."""
        self._app, self._list, self._changed = app, app.suggestions, changed
        self._remarked = remarked
        self._steps: deque[_Step] = deque(maxlen=_LEVELS)

    @property
    def can_undo(self) -> bool:
        return bool(self._steps)

    def give(self, answer: Answer, given: Sequence[tuple[Suggestion, Note | None]]) -> None:
        """Each suggestion comes with the note to keep. One that fails does not stop the others."""
        step = self._begin([suggestion for suggestion, _ in given])

        def job(book: Book) -> list[CarnetError]:
            failures = []
            for at, (suggestion, keep) in enumerate(given):
                self._tell_progress("Settling", at, len(given))
                try:
                    step.settled.append(settle(book, suggestion, answer, keep))
                except CarnetError as error:
                    failures.append(error)
            return failures

        def done(failures: Sequence[CarnetError]) -> None:
            self.said = _summary(step.settled)
            if failures:
                lead = f"{len(failures):,} of {len(given):,} could not be settled. " if given[1:] else ""
                self._app.complain(f"{lead}{failures[0]}")
            if len(failures) == len(given) and step in self._steps:
                self._steps.remove(step)
            self._changed(None)

        self.said = ""
        self._changed(None)
        self._list.change(job, done, lambda error: done([error] * len(given)))

    def merge(self, suggestion: Suggestion, keep: Note) -> None:
        from carnet_tui.merge_flow import MergeFlow

        others = [note for note in suggestion.notes if note.id != keep.id]
        typed = partial(self._typed, suggestion)
        MergeFlow(self._app, keep, others, lambda merged: typed(Settled(merged.said, merged.earlier))).open()

    def edit(self, suggestion: Suggestion, note: Note) -> None:
        from carnet_tui.views.tidy.editing import TidyEditFlow

        TidyEditFlow(self._app, note, partial(self._typed, suggestion)).open(note)

    def write(self, suggestion: Suggestion) -> None:
        from carnet_tui.note_edit import template
        from carnet_tui.views.tidy.editing import TidyEditFlow

        flow = TidyEditFlow(self._app, None, partial(self._typed, suggestion))
        flow.start(template(suggestion.target), self._app.worker.layout.scratch)

    def undo(self) -> None:
        step = self._steps.pop()

        def job(book: Book) -> list[CarnetError]:
            errors = []
            for at, settled in enumerate(reversed(step.settled)):
                self._tell_progress("Undoing", at, len(step.settled))
                try:
                    undo.undo(book, settled.earlier)
                except CarnetError as error:
                    errors.append(error)
            return errors

        def done(errors: Sequence[CarnetError]) -> None:
            said = _summary(step.settled)
            self.said = f"Undone: {said}" if said and not errors else ""
            if errors:
                many = f"{len(errors):,} of {len(step.settled):,}" if step.settled[1:] else "It"
                self._app.complain(f"{many} could not be undone. {errors[0]}")
            self._changed(None)

        self.said = ""
        self._list.put_back(step.suggestions, step.order)
        self._changed(step.suggestions[0])
        self._list.change(job, done, lambda error: done([error]))

    def _tell_progress(self, verb: str, done: int, total: int) -> None:
        """Called in the worker's thread."""

        def show() -> None:
            self.said = f"{verb} {done + 1:,} of {total:,}"
            self._remarked()

        if total > 1:
            self._app.post_message(Callback(show))

    def _begin(self, suggestions: Sequence[Suggestion]) -> _Step:
        self._steps.append(step := _Step(suggestions, self._list.items))
        self._list.remove(suggestions)
        return step

    def _typed(self, suggestion: Suggestion, settled: Settled) -> None:
        self._begin([suggestion]).settled.append(settled)
        self.said = settled.said
        self._changed(None)
        self._list.read()


def _summary(settled: Sequence[Settled]) -> str:
    return f"Settled {count(len(settled), 'item')}." if settled[1:] else settled[0].said if settled else ""
