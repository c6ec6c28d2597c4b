"""A list beside what its cursor is on."""

from __future__ import annotations

from textual.containers import Container, Vertical
from textual.content import Content
from textual.events import DescendantFocus
from textual.widget import Widget

from carnet_tui.actions import Action, declare
from carnet_tui.sanitize import shown
from carnet_tui.widgets.label import set_titles
from carnet_tui.widgets.text_pane import TextPane

_LONGEST = 64 * 1024


def excerpt(text: str) -> str:
    """As much of a text as is worth laying out: a refused file may be far longer than any note."""
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}\n\n(The rest is not shown.)"


class Detail(Vertical):
    """A pane of text. Its first column is left to the signs of a diff."""

    def __init__(self) -> None:
        self.text = TextPane(gutter=1)
        super().__init__(self.text, classes="pane")

    def show(self, title: str, prose: Content, diff: Content | None = None) -> None:
        set_titles(self, shown(title), "what would change" if diff else "")
        lines = [line.pad_left(1) for line in prose.split("\n", allow_blank=True)]
        self.text.show(Content("\n").join([*lines, *([Content(), diff] if diff else [])]))


class Split(Container):
    """Two panes, of which the one without the focus is `-behind`."""

    BINDINGS = declare(
        "panes",
        "Panes",
        Action("other", "tab,shift+tab", "Go to the other pane", "more", rank=70),
        Action("back", "q,escape", "Back to the first pane", "back", rank=5),
    )

    def __init__(self, first: Widget, second: Widget, *, verb: str = "") -> None:
        """`verb` is what the footer calls going to the second."""
        super().__init__(first, second.add_class("-behind"), classes="panes")
        self._first, self._second, self._verb = first, second, verb

    @property
    def turned(self) -> bool:
        return self._first.has_class("-behind")

    def turn(self, *, second: bool) -> None:
        self._bring_forward(second)
        pane = self._second if second else self._first
        self.screen.set_focus(next(each for each in pane.walk_children(Widget) if each.can_focus))

    def _bring_forward(self, second: bool) -> None:
        self._first.set_class(second, "-behind")
        self._second.set_class(not second, "-behind")
        self.refresh_bindings()

    def on_descendant_focus(self, _: DescendantFocus) -> None:
        """The mouse moves the focus too."""
        if focused := self.screen.focused:
            self._bring_forward(self._second in focused.ancestors)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.turned if action == "back" else self._second.visible

    def hint_other(self) -> str:
        return "" if self.turned else self._verb

    def action_other(self) -> None:
        self.turn(second=not self.turned)

    def action_back(self) -> None:
        self.turn(second=False)
