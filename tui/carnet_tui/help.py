"""The keys that work where the person is, read from the registry."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations, pairwise, zip_longest

from textual.app import ComposeResult
from textual.content import Content
from textual.events import Resize

from carnet_tui.actions import Action, AvailableAction, declare
from carnet_tui.dialogs import Dialog
from carnet_tui.sanitize import fitted, wrapped
from carnet_tui.widgets.text_pane import TextPane

Keys = Sequence[tuple[Content, str]]
_NARROWEST, _WIDEST, _MOST_COLUMNS = 37, 52, 3
_LINES_A_COLUMN = 12
"""A short help is not spread over more columns than it can fill this far."""
_LABEL = 7
_FRAME, _GAP = 5, 2
"""The frame is the borders, their padding and the scrollbar."""


class Help(Dialog):
    CANCEL_HINT = "close"
    BINDINGS = declare("help", "Help", Action("close", "question_mark,f1", "Close help", call="cancel"))

    def __init__(self, available_actions: Sequence[AvailableAction], legend: Keys) -> None:
        super().__init__("Help")
        self._groups: dict[str, list[tuple[Content, str]]] = {}
        # What the view itself can do comes first. Everybody knows how to move.
        for offer in sorted(
            available_actions, key=lambda offer: (offer.action.id.startswith("app."), offer.is_common)
        ):
            label = offer.label if len(offer.label) <= _LABEL else offer.label.partition(" ")[0]
            keys = Content.styled(label, "bold $accent") or Content.styled("palette", "$muted")
            self._groups.setdefault(offer.action.group, []).append((keys, offer.action.help))
        if legend:
            self._groups["Signs"] = list(legend)
        self._pane = TextPane()

    def parts(self) -> ComposeResult:
        self._lay_out(self.app.size.width)
        yield self._pane

    def on_resize(self, event: Resize) -> None:
        self._lay_out(event.size.width)

    def _lay_out(self, screen: int) -> None:
        room = screen - _FRAME + _GAP
        needed = sum(len(keys) + 2 for keys in self._groups.values()) // _LINES_A_COLUMN
        count = max(1, min(room // _NARROWEST, needed, _MOST_COLUMNS, len(self._groups)))
        width = min(room // count, _WIDEST)
        blocks = [_block(title, keys, width - _GAP) for title, keys in self._groups.items()]
        lines = (
            Content(" " * _GAP).join(fitted(cell, width - _GAP) for cell in cells)
            for cells in zip_longest(*_columns(blocks, count), fillvalue=Content())
        )
        self.frame.styles.width = count * width + _FRAME - _GAP
        self._pane.show(Content("\n").join(lines))
        self._pane.refresh(layout=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("help", "palette")


def _block(title: str, keys: Keys, width: int) -> list[Content]:
    gutter = max(label.cell_length for label, _ in keys) + _GAP
    rows = Content("\n").join(fitted(label, gutter) + meaning for label, meaning in keys)
    return [Content(), Content.styled(title, "bold $primary"), *wrapped(rows, width, gutter)]


def _columns(blocks: Sequence[list[Content]], count: int) -> list[list[Content]]:
    """Deal the blocks, in order, into `count` columns, so that the longest is as short as can be."""
    ways = (
        [
            [line for block in blocks[start:end] for line in block][1:]
            for start, end in pairwise((0, *cuts, len(blocks)))
        ]
        for cuts in combinations(range(1, len(blocks)), count - 1)
    )
    return min(ways, key=lambda columns: sorted(map(len, columns), reverse=True))
