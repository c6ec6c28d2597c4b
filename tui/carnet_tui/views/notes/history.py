"""A note's revisions, what each changed, and going back to one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from textual.content import Content

from carnet.notebook import history
from carnet.notebook.book import Book
from carnet.notes.model import Note, Revision
from carnet_tui import diffs, formats
from carnet_tui.actions import Action, declare
from carnet_tui.dialogs.history import HistoryDialog
from carnet_tui.sanitize import shown
from carnet_tui.views.notes import changes
from carnet_tui.views.notes.commands import NoteCommands

_MOST_IN_SIGHT = 5


class History(HistoryDialog[Revision]):
    BINDINGS = declare(
        "history",
        "History",
        Action("roll_back", "r", "Roll back to this revision", "roll back", rank=10),
        Action("compare", "c", "Compare with the one before, or with now", "compare", rank=20),
        Action("down", "space,J", "Scroll the diff down", "page", rank=30, call="page(1)"),
        Action("up", "b,K", "Scroll the diff up", call="page(-1)"),
    )

    def __init__(self, commands: NoteCommands, note: Note) -> None:
        self._latest = note.latest or note.revision
        super().__init__(note.name, self._latest)
        self._commands, self._note = commands, note
        self._with_now = self._with_branch = False

    def on_mount(self) -> None:
        def take(revisions: Sequence[Revision]) -> None:
            self._with_branch = formats.several(each.evidence.branch for each in revisions)
            self.rows.show([each for each in reversed(revisions) if each.number <= self._latest])
            self.rows.add_class(f"-of-{min(len(revisions), _MOST_IN_SIGHT)}")
            self.compare()

        self._commands.worker.ask(self, lambda book: history.revisions(book, self._note), take)

    def described(self, revision: Revision) -> Content:
        """Where revisions are from several branches, the branch comes first, since the end may be cut."""
        parts = []
        if self._note.latest and revision.number == self._note.revision:
            parts.append(Content.styled("here", "bold $success"))
        if self._with_branch and revision.evidence.branch:
            parts.append(shown(revision.evidence.branch, "$secondary"))
        return Content(" ").join([*parts, super().described(revision)])

    def compare(self) -> None:
        if revision := self.rows.current:
            number = revision.number
            title = (
                f"Rolling back to {number} would change" if self._with_now else f"Revision {number} changed"
            )
            take = partial(self.show_diff, f" {title} ")
            base = self._note.revision if self._with_now else None
            self._commands.worker.ask(self, partial(_diff, self._note, base, number), take, key="diff")
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "roll_back" or (len(self.rows.items) > 1 and self._note.trashed is None)

    def hint_compare(self) -> str:
        return "vs previous" if self._with_now else "vs now"

    def action_compare(self) -> None:
        self._with_now = not self._with_now
        self.compare()

    def action_roll_back(self) -> None:
        revision, note = self.rows.current, self._note
        if revision and note.latest and revision.number == note.latest:
            self.app.say("That is the latest text. This checkout is given it once it has that code.")
        elif revision and note.latest and revision.number == note.revision:
            self.app.say("That is the text that this checkout is given.")
        elif revision and revision.number == note.revision:
            self.app.say("That is the present text. Move down to an earlier one.")
        elif revision:
            self.close()
            self._commands.change(partial(changes.roll_back, self._note, revision.number))


def _diff(note: Note, old: int | None, new: int, book: Book) -> Content:
    diff = history.diff(book, note, old, new)
    return diffs.coloured(diff) if diff else Content.styled(" The text is the same.", "$muted")
