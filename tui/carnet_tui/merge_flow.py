"""Merging notes: their joined text opens in the editor, and saving it merges them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from carnet.gate import drafts
from carnet.notebook import merge
from carnet.notebook.book import Book
from carnet.notebook.written import Written
from carnet.notes.model import Note
from carnet.notes.parse import parse
from carnet.notes.render import render
from carnet.tidy.undo import Earlier, completed, remember
from carnet_tui.edit_flow import EditFlow
from carnet_tui.formats import count
from carnet_tui.notebook_app import NotebookApp


@dataclass(frozen=True)
class Merged:
    said: str
    written: Written
    earlier: Earlier
    """`carnet.tidy.undo.undo` takes the merge back with it."""


class MergeFlow(EditFlow[Merged]):
    """`open` starts it. `done` is called on the UI thread, once `others` are merged into `keep`."""

    SAVES_UNCHANGED = True

    def __init__(
        self, app: NotebookApp, keep: Note, others: Sequence[Note], done: Callable[[Merged], object]
    ) -> None:
        super().__init__(app, f"Merge {count(len(others) + 1, 'note')} into: {keep.name}", keep.file)
        self.unsaved_reason = "a merge that was left unsaved"
        self._keep_note, self._others, self._done = keep, others, done

    def open(self) -> None:
        self.read_and_start(lambda book: render(merge.joined(book, self._keep_note, self._others)))

    def store(self, book: Book, text: str) -> Merged:
        name = "" if parse(text, "").named_by == "key" else self._keep_note.name
        content = drafts.from_text(text, book.actor, name=name).content
        earlier = remember(book, [self._keep_note, *self._others])
        written = merge.merge(book, self._keep_note, self._others, content)
        said = f'Merged {count(len(self._others) + 1, "note")} into "{written.note.name}".'
        return Merged(said, written, completed(book, earlier))

    def stored(self, result: Merged) -> None:
        self._done(result)
