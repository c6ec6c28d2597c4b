"""Writing a new note, or editing one."""

from __future__ import annotations

from carnet.notebook import typed_text
from carnet.notebook.book import Book
from carnet.notes.model import Note
from carnet_tui.note_edit import NoteEditFlow
from carnet_tui.views.notes.changes import Done, revised
from carnet_tui.views.notes.commands import NoteCommands


class NoteEdit(NoteEditFlow[Done]):
    """Without a `note`, it writes a new one."""

    def __init__(self, commands: NoteCommands, note: Note | None) -> None:
        super().__init__(commands.app, note)
        self._commands = commands

    def store(self, book: Book, text: str) -> Done:
        written = typed_text.save(book, self._note, text)
        before = self._note if self._note and self._note.trashed is None else None
        return self._commands.undo_stack.record(revised(before, written))

    def stored(self, result: Done) -> None:
        if self._note is None:
            self._commands.view.show_all()
        self._commands.report(result)
