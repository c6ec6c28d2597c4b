"""Choosing one of several, by moving or by typing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from textual import on
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input

from carnet_tui.actions import Action, declare
from carnet_tui.dialogs.base import Dialog
from carnet_tui.sanitize import MATCH, as_content, fitted, shown, spread
from carnet_tui.widgets.field import Field
from carnet_tui.widgets.item_list import ItemList
from carnet_tui.widgets.label import Label

T = TypeVar("T")
_ROOM_FOR_DETAIL = 10


@dataclass(frozen=True)
class Choice(Generic[T]):
    value: T
    label: str | Content
    detail: str = ""
    """Shown after the label, where there is room."""
    aside: str = ""
    """Shown at the right edge, always."""


class Menu(Dialog, Generic[T]):
    """`then` gets the chosen value. `moved` gets each one that the cursor passes, for a preview."""

    BINDINGS = declare(
        "menu",
        "Menu",
        Action("choose", "enter", "Choose this one", "choose", rank=10, priority=True),
        Action("next", "down,ctrl+n,tab", "Next choice", call="step(1)"),
        Action("previous", "up,ctrl+p,shift+tab", "Previous choice", call="step(-1)"),
    )

    def __init__(
        self,
        title: str,
        choices: Sequence[Choice[T]],
        then: Callable[[T], object],
        *,
        body: str | Content = "",
        current: T | None = None,
        searchable: bool = False,
        moved: Callable[[T], object] | None = None,
    ) -> None:
        super().__init__(title)
        self.rows: ItemList[int] = ItemList(
            int, self._row, moved=self._tell, empty=shown("No match", "$muted")
        )
        self.field = Field(placeholder="type to narrow")
        self._choices, self._body = choices, as_content(body, lines=True)
        self._labels = [as_content(choice.label) for choice in choices]
        self._column = max((label.cell_length for label in self._labels), default=0) + 2
        self._aside = max((shown(choice.aside).cell_length for choice in choices), default=0) + 2
        self._start = next((at for at, choice in enumerate(choices) if choice.value == current), 0)
        self._then, self._moved = then, moved
        self._words: list[str] = []
        self.reserved = (2 if searchable else 0) + (6 if body else 0)
        self.rows.can_focus = not searchable
        self.rows.styles.height = max(1, len(choices))
        self.set_class(searchable, "-searchable")

    def parts(self) -> ComposeResult:
        if self._body:
            yield Label(self._body, classes="lead")
        if not self.rows.can_focus:
            yield self.field
        yield self.rows

    def on_mount(self) -> None:
        self.rows.show(range(len(self._choices)))
        self.rows.go_to(self._start)

    def _row(self, at: int, width: int) -> Content:
        choice, line = self._choices[at], self._labels[at]
        for word in self._words:
            if (start := line.plain.lower().find(word)) >= 0:
                line = line.stylize(MATCH, start, start + len(word))
        if width - self._column - self._aside >= _ROOM_FOR_DETAIL:
            line = fitted(line, self._column) + shown(choice.detail, "$muted")
        return spread(line, shown(choice.aside, "bold $accent").pad(1, 1), width)

    @on(Input.Changed)
    def _narrow(self) -> None:
        """Every word must be there. Choices that have them in the label, at a word's start, come first."""
        words = self.field.value.lower().split()
        if words == self._words:
            return
        self._words, ranks = words, {}
        for at, choice in enumerate(self._choices):
            label = f" {self._labels[at].plain.lower()}"
            if all(word in f"{label} {choice.detail.lower()}" for word in words):
                ranks[at] = sum((word not in label) + (f" {word}" not in label) for word in words)
        self.rows.show(sorted(ranks, key=ranks.__getitem__), from_top=True)
        self._tell()

    def _tell(self) -> None:
        if self._moved and self.rows.current is not None:
            self._moved(self._choices[self.rows.current].value)

    def action_step(self, lines: int) -> None:
        self._narrow()
        self.rows.action_step(lines)

    def action_choose(self) -> None:
        self._narrow()  # The last letters may have come with this key.
        if self.rows.current is not None:
            self.close()
            self._then(self._choices[self.rows.current].value)
