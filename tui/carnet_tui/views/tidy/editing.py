"""The answers that are typed: editing a note, and writing a missing one."""

from __future__ import annotations

from collections.abc import Callable

from carnet.notebook import edits, shown_notes, typed_text
from carnet.notebook.book import Book
from carnet.notes.model import Note
from carnet.tidy import undo
from carnet.tidy.answers import Settled
from carnet.tidy.undo import Earlier
from carnet_tui.note_edit import NoteEditFlow
from carnet_tui.notebook_app import NotebookApp


class TidyEditFlow(NoteEditFlow[Settled]):
    def __init__(self, app: NotebookApp, note: Note | None, done: Callable[[Settled], object]) -> None:
        super().__init__(app, note)
        self._done = done

    def open(self, listed: Note) -> None:
        """On the note as it is now, which an earlier answer may have changed."""

        def read(book: Book) -> str:
            self._note = note = next(iter(shown_notes.read_again(book, [listed])), listed)
            return edits.text_of(book, note)

        self.read_and_start(read)

    def store(self, book: Book, text: str) -> Settled:
        earlier = undo.remember(book, [self._note]) if self._note else None
        written = typed_text.save(book, self._note, text)
        said = str(written)
        earlier = undo.completed(book, earlier or Earlier(added=(written.note,)))
        return Settled(f"{said[:1].upper()}{said[1:]}.", earlier)

    def stored(self, result: Settled) -> None:
        self._done(result)
