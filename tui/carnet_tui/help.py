"""The keys that work where the person is, read from the registry."""

from __future__ import annotations

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen

from carnet_tui.actions import Action, Offer, declare, key_label
from carnet_tui.widgets.document import SCROLLING
from carnet_tui.widgets.label import Label


class Sheet(VerticalScroll):
    BINDINGS = SCROLLING


class Help(ModalScreen[None]):
    BINDINGS = declare("help", "Help", Action("close", "q,escape,question_mark,f1", "Close", call="dismiss"))

    def __init__(self, offers: Sequence[Offer], legend: Sequence[tuple[Content, str]]) -> None:
        super().__init__()
        self._groups: dict[str, list[tuple[Content, str]]] = {}
        for offer in offers:
            keys = Content.styled(" ".join(map(key_label, offer.keys[:2])), "bold $accent")
            self._groups.setdefault(offer.action.group, []).append((keys, offer.action.help))
        if legend:
            self._groups["Signs"] = list(legend)

    def compose(self) -> ComposeResult:
        with Sheet(classes="dialog") as sheet:
            sheet.border_title, sheet.border_subtitle = "Help", "j k scroll, q close"
            for group, lines in self._groups.items():
                yield Label(Content(group), classes="group")
                for keys, meaning in lines:
                    yield Horizontal(Label(keys, classes="keys"), Label(Content(meaning), classes="meaning"))
