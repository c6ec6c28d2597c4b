"""What the history dialogs of notes and skills share: a list of revisions beside a diff."""

from __future__ import annotations

from abc import abstractmethod
from typing import TYPE_CHECKING, Generic, TypeVar

from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.content import Content

from carnet_tui import formats
from carnet_tui.dialogs.base import Dialog
from carnet_tui.sanitize import fitted, shown, spread
from carnet_tui.widgets.item_list import ItemList
from carnet_tui.widgets.text_pane import TextPane

if TYPE_CHECKING:
    from carnet.notes.model import Revision as NoteRevision
    from carnet.skills.store import Revision as SkillRevision

_VERBS = {
    "write": "wrote",
    "add": "added",
    "edit": "edited",
    "rename": "renamed",
    "rollback": "rolled back",
    "verify": "verified",
    "anchor": "anchored",
    "projects": "chose projects",
    "remove": "removed",
}

R = TypeVar("R", bound="NoteRevision | SkillRevision")


class HistoryDialog(Dialog, Generic[R]):
    CANCEL_HINT = "close"

    def __init__(self, name: str, latest: int) -> None:
        super().__init__(f"History: {name}")
        self.frame.add_class("-large")
        self.rows: ItemList[R] = ItemList(lambda each: each.number, self._row, moved=self.compare)
        self.diff = TextPane(gutter=1)
        self.diff.can_focus = False
        self._side = Vertical(self.diff, classes="side")
        self._number_width = len(str(latest)) + 1

    def parts(self) -> ComposeResult:
        yield Container(self.rows, self._side, classes="panes")

    @abstractmethod
    def compare(self) -> None:
        """Ask for the diff of the revision under the cursor, and give it to `show_diff`."""

    def show_diff(self, title: str, diff: Content) -> None:
        self._side.border_title = title
        self.diff.show(diff)

    def described(self, revision: R) -> Content:
        """What follows the author in a revision's row."""
        return shown(_VERBS.get(revision.action, revision.action), "$muted")

    def _row(self, revision: R, width: int) -> Content:
        left = Content.assemble(
            (f"{revision.number:>{self._number_width}} ", "bold $accent"),
            fitted(shown(revision.author), 9),
            " ",
            self.described(revision),
        )
        age = formats.age(self.app.worker.clock() - revision.time)
        return spread(left, Content.styled(f" {age} ", "$muted"), width)

    def action_page(self, pages: int) -> None:
        self.diff.scroll_pages(pages)
