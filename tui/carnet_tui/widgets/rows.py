"""A list that draws only the lines in sight, and whose cursor follows an item and not a row."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import ClassVar, Generic, TypeVar

from textual import events
from textual.content import Content
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from carnet_tui.actions import Action, declare
from carnet_tui.look import SIGNS
from carnet_tui.text import fitted

T = TypeVar("T")


class Rows(ScrollView, Generic[T], can_focus=True):
    """`identify` names an item for life, and `draw` makes its line at a given width.

    `moved` and `opened` tell of what the person does. They are calls and not messages, so that they have
    taken effect by the next key.
    """

    COMPONENT_CLASSES: ClassVar[set[str]] = {"rows--cursor"}
    BINDINGS = declare(
        "list",
        "List",
        Action("down", "j,down", "Next line", call="step(1)"),
        Action("up", "k,up", "Previous line", call="step(-1)"),
        Action("page_down", "pagedown,ctrl+d", "A page down", call="leaf(1)"),
        Action("page_up", "pageup,ctrl+u", "A page up", call="leaf(-1)"),
        Action("first", "g,home", "First line"),
        Action("last", "G,end", "Last line"),
        Action("open", "enter", "Open", "open", rank=10),
    )

    def __init__(
        self,
        identify: Callable[[T], Hashable],
        draw: Callable[[T, int], Content],
        *,
        moved: Callable[[], object],
        opened: Callable[[], object],
        id: str | None = None,
    ) -> None:
        super().__init__(id=id)
        self.items: Sequence[T] = ()
        self.index = 0
        self._identify = identify
        self._draw = draw
        self._moved = moved
        self._opened = opened
        self._drawn: dict[int, Content] = {}

    @property
    def current(self) -> T | None:
        return self.items[self.index] if self.items else None

    def show(self, items: Sequence[T], *, from_top: bool = False) -> None:
        """The cursor stays on its item or, if that is gone, takes the next that is still here."""
        places = {self._identify(item): index for index, item in enumerate(items)}
        nearest = () if from_top else (*self.items[self.index :], *reversed(self.items[: self.index]))
        index = next((places[key] for key in map(self._identify, nearest) if key in places), 0)
        # At the very top, arrivals come into sight. Further down, the lines being read hold still.
        top = self.scroll_offset.y and self.scroll_offset.y + index - self.index
        self.items, self.index = items, index
        self.virtual_size = Size(0, len(items))
        self._reveal(top)
        self.refresh_bindings()

    def move_to(self, index: int) -> None:
        self.index = max(0, min(index, len(self.items) - 1))
        self._reveal(self.scroll_offset.y)
        self._moved()

    def redraw(self) -> None:
        """Paint the lines in sight that `draw` would now make differently."""
        for y, content in self._drawn.items():
            if not content.is_same(self._line(y)):
                self.refresh_line(self.scroll_offset.y + y)

    def render_line(self, y: int) -> Strip:
        self._drawn[y] = content = self._line(y)
        on_cursor = self.items and self.scroll_offset.y + y == self.index
        style = self.get_visual_style("rows--cursor") if on_cursor else self.visual_style
        return Visual.to_strips(self, content, max(1, content.cell_length), 1, style, apply_selection=False)[
            0
        ]

    def _line(self, y: int) -> Content:
        index, width = self.scroll_offset.y + y, max(2, self.scrollable_content_region.width)
        if index >= len(self.items):
            return Content(" " * width)
        edge = Content.styled(SIGNS.cursor if index == self.index else " ", "$primary")
        return fitted(edge + self._draw(self.items[index], width - 1), width)

    def _reveal(self, top: int) -> None:
        top = max(min(top, self.index), self.index - max(1, self.size.height) + 1, 0)
        self.scroll_to(y=top, animate=False, immediate=True, force=True)
        self.refresh()

    def on_resize(self) -> None:
        self._drawn.clear()
        self._reveal(self.scroll_offset.y)

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) and at.y + self.scroll_offset.y < len(self.items):
            self.move_to(at.y + self.scroll_offset.y)
            if event.chain > 1:
                self.action_open()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "open" or bool(self.items)

    def action_step(self, lines: int) -> None:
        self.move_to(self.index + lines)

    def action_leaf(self, pages: int) -> None:
        self.action_step(pages * max(1, self.size.height - 1))

    def action_first(self) -> None:
        self.move_to(0)

    def action_last(self) -> None:
        self.move_to(len(self.items))

    def action_open(self) -> None:
        self._opened()
