"""Writing a new note or editing one, with the choices after a conflict."""

from __future__ import annotations

from functools import partial
from typing import TypeVar

from carnet.errors import CarnetError
from carnet.notebook.typed_text import EditConflict
from carnet.notes.model import DEFAULT_TYPE, Content, Note
from carnet.notes.render import render
from carnet_tui.dialogs import Choice, Viewer
from carnet_tui.edit_flow import EditFlow, Step
from carnet_tui.notebook_app import NotebookApp

T = TypeVar("T")


def template(name: str = "") -> str:
    named = render(Content(name, "")).split("\n")[1] if name else "name: "
    return f"---\n{named}\ndescription: \ntype: {DEFAULT_TYPE}\nfiles: []\n---\n\n"


class NoteEditFlow(EditFlow[T]):
    """Without a `note`, it writes a new one. A subclass stores the text with `typed_text.save`."""

    def __init__(self, app: NotebookApp, note: Note | None) -> None:
        title, file = (f"Edit: {note.name}", note.file) if note else ("New note", "note.md")
        super().__init__(app, title, file)
        self._note = note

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
