"""The dialog that chooses the moments at which hooks push notes."""

from __future__ import annotations

from collections.abc import Callable

from textual.app import ComposeResult
from textual.content import Content

from carnet.store.settings import MOMENTS
from carnet_tui.actions import Action, declare
from carnet_tui.dialogs import Dialog
from carnet_tui.sanitize import shown, spread
from carnet_tui.theme import SIGNS
from carnet_tui.widgets.item_list import ItemList

MEANINGS = {
    "file": "A file is read or edited",
    "command": "A command runs",
    "failure": "A command fails",
    "prompt": "A prompt arrives",
    "news": "A note is new or changed",
    "invite": "After a fix, ask for a note",
}
_ROOM_FOR_NAMES = 44


class MomentsDialog(Dialog):
    """`chosen`, and what `then` gets, are values of the setting `push`."""

    BINDINGS = declare(
        "moments",
        "Pushing notes",
        Action("tick", "space", "Tick or untick", "tick", rank=6),
        Action("tick_all", "a,ctrl+a", "Tick all, or none", "all", rank=20),
    )

    def __init__(self, title: str, chosen: str, then: Callable[[str], object]) -> None:
        super().__init__(title)
        self._ticked, self._then = set(chosen.split(",")).intersection(MOMENTS), then
        self.rows: ItemList[str] = ItemList(str, self._row, opened=lambda _: self._save(), verb="save")
        self.rows.styles.height = len(MOMENTS)

    def parts(self) -> ComposeResult:
        yield self.rows

    def on_mount(self) -> None:
        self.rows.show(MOMENTS)

    def _row(self, moment: str, width: int) -> Content:
        tick = (SIGNS.mark if moment in self._ticked else " ", "bold $accent")
        left = Content.assemble(("[", "$muted"), tick, ("] ", "$muted"), MEANINGS[moment])
        return spread(
            left, shown(moment, "$muted").pad(1, 1) if width >= _ROOM_FOR_NAMES else Content(), width
        )

    def action_tick(self) -> None:
        self._ticked ^= {MOMENTS[self.rows.index]}
        self.rows.redraw()

    def action_tick_all(self) -> None:
        self._ticked = set() if self._ticked.issuperset(MOMENTS) else set(MOMENTS)
        self.rows.redraw()

    def _save(self) -> None:
        self.close()
        self._then(",".join(moment for moment in MOMENTS if moment in self._ticked))
