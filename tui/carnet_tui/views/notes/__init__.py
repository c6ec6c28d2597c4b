"""The Notes view: the list, the note under the cursor, and all that a person does to notes."""

from carnet_tui.views.notes.view import NotesView

__all__ = ["NotesView"]
