"""Writing a new note, or editing one."""

from __future__ import annotations

from functools import partial

from carnet.errors import CarnetError
from carnet.notebook import typed_text
from carnet.notebook.book import Book
from carnet.notebook.typed_text import EditConflict
from carnet.notes.model import DEFAULT_TYPE, Content, Note
from carnet.notes.render import render
from carnet_tui.dialogs import Choice, Viewer
from carnet_tui.edit_flow import EditFlow, Step
from carnet_tui.views.notes.changes import Done, revised
from carnet_tui.views.notes.commands import NoteCommands


def template(name: str = "") -> str:
    named = render(Content(name, "")).split("\n")[1] if name else "name: "
    return f"---\n{named}\ndescription: \ntype: {DEFAULT_TYPE}\nfiles: []\n---\n\n"


class NoteEdit(EditFlow[Done]):
    """Without a `note`, it writes a new one."""

    def __init__(self, commands: NoteCommands, note: Note | None) -> None:
        title, file = (f"Edit: {note.name}", note.file) if note else ("New note", "note.md")
        super().__init__(commands.app, title, file)
        self._commands, self._note = commands, note

    def store(self, book: Book, text: str) -> Done:
        written = typed_text.save(book, self._note, text)
        before = self._note if self._note and self._note.trashed is None else None
        return self._commands.undo_stack.record(revised(before, written))

    def stored(self, result: Done) -> None:
        if self._note is None:
            self._commands.view.show_all()
        self._commands.report(result)

    def refused(self, error: CarnetError) -> None:
        if not isinstance(error, EditConflict):
            super().refused(error)
            return

        def overrule() -> None:
            self._note = error.theirs
            self.save()

        def show_difference() -> None:
            viewer = Viewer("Their change" if self._note else "Theirs and yours", error.diff, diff=True)
            self.app.open_dialog(viewer.if_cancelled(partial(self.refused, error)))

        self.unsaved_reason = "a conflict with another change"
        if error.theirs is None:
            self.ask(str(error), first=[Choice(overrule, "Save it as a new note")])
        elif error.theirs.trashed is not None:
            self.ask(str(error), first=[Choice(overrule, "Restore it, with my text")])
        else:
            mine = Choice[Step](overrule, "Save mine over theirs", "theirs stays in the history")
            self.ask(str(error), first=[Choice(show_difference, "See the difference"), mine])
