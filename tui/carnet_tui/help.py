"""The keys that work where the person is, read from the registry."""

from __future__ import annotations

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.content import Content

from carnet_tui.actions import Action, Offer, declare
from carnet_tui.dialogs import Dialog
from carnet_tui.widgets.text_pane import TextPane


class Help(Dialog):
    BINDINGS = declare("help", "Help", Action("close", "question_mark,f1", "Close help", call="cancel"))

    def __init__(self, offers: Sequence[Offer], legend: Sequence[tuple[Content, str]]) -> None:
        super().__init__("Help")
        self._groups: dict[str, list[tuple[Content, str]]] = {}
        for offer in offers:
            keys = Content.styled(offer.label, "bold $accent") or Content.styled("palette", "$muted")
            self._groups.setdefault(offer.action.group, []).append((keys, offer.action.help))
        if legend:
            self._groups["Signs"] = list(legend)

    def parts(self) -> ComposeResult:
        column = max(keys.cell_length for rows in self._groups.values() for keys, _ in rows) + 2
        lines = []
        for group, rows in self._groups.items():
            lines += [Content(), Content.styled(group, "bold $primary")]
            lines += [keys.truncate(column, pad=True) + meaning for keys, meaning in rows]
        yield TextPane(Content("\n").join(lines[1:]), gutter=column)

    def hint_cancel(self) -> str:
        return "close"
