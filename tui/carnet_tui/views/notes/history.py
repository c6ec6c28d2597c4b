"""A note's revisions, what each changed, and going back to one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.content import Content

from carnet.notebook import history
from carnet.notebook.book import Book
from carnet.notes.model import Note, Revision
from carnet_tui import diffs, formats
from carnet_tui.actions import Action, declare
from carnet_tui.dialogs import Dialog
from carnet_tui.sanitize import fitted, shown, spread
from carnet_tui.views.notes import changes
from carnet_tui.views.notes.commands import NoteCommands
from carnet_tui.widgets.item_list import ItemList
from carnet_tui.widgets.text_pane import TextPane

_VERBS = {"write": "wrote", "edit": "edited", "rename": "renamed", "rollback": "rolled back"}
_VERBS |= {"verify": "verified", "anchor": "anchored"}
_MOST_IN_SIGHT = 5


class History(Dialog):
    BINDINGS = declare(
        "history",
        "History",
        Action("roll_back", "r", "Roll back to this revision", "roll back", rank=10),
        Action("compare", "c", "Compare with the one before, or with now", "compare", rank=20),
        Action("down", "space,J", "Scroll the diff down", "page", rank=30, call="page(1)"),
        Action("up", "b,K", "Scroll the diff up", call="page(-1)"),
    )

    def __init__(self, commands: NoteCommands, note: Note) -> None:
        super().__init__(f"History: {note.name}")
        self.frame.add_class("-large")
        self.rows: ItemList[Revision] = ItemList(lambda each: each.number, self._row, moved=self._compare)
        self.diff = TextPane(gutter=1)
        self.diff.can_focus = False
        self._commands, self._note = commands, note
        self._with_now = False
        self._side = Vertical(self.diff, classes="side")

    def parts(self) -> ComposeResult:
        yield Container(self.rows, self._side, classes="panes")

    def on_mount(self) -> None:
        def take(revisions: Sequence[Revision]) -> None:
            self.rows.show([each for each in reversed(revisions) if each.number <= self._note.revision])
            self.rows.add_class(f"-of-{min(len(revisions), _MOST_IN_SIGHT)}")
            self._compare()

        self._commands.worker.ask(self, lambda book: history.revisions(book, self._note), take)

    def _row(self, revision: Revision, width: int) -> Content:
        left = Content.assemble(
            (f"{revision.number:>{len(str(self._note.revision)) + 1}} ", "bold $accent"),
            fitted(shown(revision.author), 9),
            " ",
            shown(_VERBS.get(revision.action, revision.action), "$muted"),
        )
        age = formats.age(self._commands.worker.clock() - revision.time)
        return spread(left, Content.styled(f" {age} ", "$muted"), width)

    def _compare(self) -> None:
        if revision := self.rows.current:
            number = revision.number
            title = (
                f"Rolling back to {number} would change" if self._with_now else f"Revision {number} changed"
            )

            def take(diff: Content) -> None:
                self._side.border_title = f" {title} "
                self.diff.show(diff)

            base = self._note.revision if self._with_now else None
            self._commands.worker.ask(self, partial(_diff, self._note, base, number), take, key="diff")
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "roll_back" or (len(self.rows.items) > 1 and self._note.trashed is None)

    def hint_cancel(self) -> str:
        return "close"

    def hint_compare(self) -> str:
        return "vs previous" if self._with_now else "vs now"

    def action_compare(self) -> None:
        self._with_now = not self._with_now
        self._compare()

    def action_page(self, pages: int) -> None:
        self.diff.scroll_relative(y=pages * max(1, self.diff.size.height - 1), animate=False)

    def action_roll_back(self) -> None:
        if (revision := self.rows.current) and revision.number == self._note.revision:
            self.app.say("That is the present text. Move down to an earlier one.")
        elif revision:
            self.close()
            self._commands.change(partial(changes.roll_back, self._note, revision.number))


def _diff(note: Note, old: int | None, new: int, book: Book) -> Content:
    diff = history.diff(book, note, old, new)
    return diffs.coloured(diff) if diff else Content.styled(" The text is the same.", "$muted")
