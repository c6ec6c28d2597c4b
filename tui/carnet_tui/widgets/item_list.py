"""A list that draws only the lines in sight, and whose cursor and marks follow items and not rows."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar, cast

from textual import events
from textual.cache import LRUCache
from textual.content import Content
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from carnet_tui.actions import Action, declare
from carnet_tui.sanitize import fitted, shown, spread
from carnet_tui.theme import SIGNS

T = TypeVar("T")
_REMEMBERED = 256


@dataclass(frozen=True)
class Heading:
    """A heading in a list, which the cursor passes over. Without a title it is a blank line."""

    title: str = ""
    aside: str = ""
    style: str = "bold $primary"

    def line(self, width: int) -> Content:
        return spread(shown(self.title, self.style), shown(self.aside, "$muted").pad(1, 1), width)


class ItemList(ScrollView, Generic[T], can_focus=True):
    """`identify` names an item for life, and `draw` makes its line at a given width.

    `moved` and `opened`, which gets the item, tell of what the person does. They are calls and not messages,
    so that they have taken effect by the next key. With `marked`, which is called likewise, items can be
    marked. The cursor passes over items that are `inert`. `empty` is shown while there are no items.
    """

    COMPONENT_CLASSES: ClassVar[set[str]] = {"rows--cursor"}
    BINDINGS = declare(
        "list",
        "List",
        Action("down", "j,down", "Next line", call="step(1)"),
        Action("up", "k,up", "Previous line", call="step(-1)"),
        Action("page_down", "pagedown,ctrl+d", "A page down", call="page(1)"),
        Action("page_up", "pageup,ctrl+u", "A page up", call="page(-1)"),
        Action("first", "g,home", "First line"),
        Action("last", "G,end", "Last line"),
        Action("open", "enter", "Open", "open", rank=10),
        Action("mark", "space", "Mark or unmark", "mark", rank=25),
        Action("mark_range", "v", "Start or end a range of marks"),
        Action("mark_all", "ctrl+a", "Mark all, or none"),
        Action("unmark", "q,escape", "Clear the marks", "unmark", rank=5),
    )

    def __init__(
        self,
        identify: Callable[[T], Hashable],
        draw: Callable[[T, int], Content],
        *,
        moved: Callable[[], object] = lambda: None,
        opened: Callable[[T], object] | None = None,
        marked: Callable[[], object] | None = None,
        inert: Callable[[T], bool] = lambda _: False,
        empty: Content | None = None,
        verb: str = "open",
    ) -> None:
        super().__init__()
        self.items: Sequence[T | Heading] = ()
        self.index = 0
        self.empty = empty or Content()
        self.verb = verb
        """What the footer calls opening."""
        self._identify, self._draw, self._inert = identify, draw, inert
        self._moved, self._opened, self._marked = moved, opened, marked
        self._places: dict[Hashable, int] = {}
        self._by_id: dict[Hashable, T] = {}
        self._marks: set[Hashable] = set()
        self._range: tuple[Hashable, set[Hashable]] | None = None
        """While a range is being marked: the item where it starts, and the marks from before."""
        self._drawn: dict[int, Content] = {}
        self._strips: LRUCache[Hashable, Strip] = LRUCache(_REMEMBERED)
        """Lines already rendered, by their text and style. Rendering costs more than making the text."""

    @property
    def current(self) -> T | None:
        return self._by_id[self._key(self.items[self.index])] if self._places else None

    @property
    def listed(self) -> list[T]:
        """The items that the cursor can be on."""
        return list(self._by_id.values())

    @property
    def marks(self) -> list[T]:
        """The marked items that are listed. An item that a filter hides keeps its mark, but is left out."""
        return [item for key, item in self._by_id.items() if key in self._marks]

    @property
    def targets(self) -> list[T]:
        """What a key acts on: the marked items, or else the one under the cursor."""
        return self.marks or ([] if self.current is None else [self.current])

    def show(self, items: Sequence[T | Heading], *, from_top: bool = False) -> None:
        """The cursor stays on its item or, if that is gone, takes the next that is still here."""
        places = {key: at for at, key in enumerate(map(self._key, items)) if key is not None}
        nearest = () if from_top else (*self.items[self.index :], *reversed(self.items[: self.index]))
        keys = map(self._key, nearest)
        index = next((places[key] for key in keys if key in places), min(places.values(), default=0))
        # At the very top, arrivals come into sight. Further down, the lines being read hold still.
        top = self.scroll_offset.y and self.scroll_offset.y + index - self.index
        self.items, self.index, self._places = items, index, places
        self._by_id = {key: cast("T", items[at]) for key, at in places.items()}
        if self._range and self._range[0] not in places:
            self._range = None
        self.virtual_size = Size(0, len(items))
        self._reveal(top)
        self.refresh_bindings()

    def go_to(self, key: Hashable) -> bool:
        """Put the cursor on the item with that id, if it is listed."""
        if key in self._places:
            self.move_to(self._places[key])
        return key in self._places

    def move_to(self, index: int) -> None:
        stops, before, top = list(self._places.values()) or [0], self.index, self.scroll_offset.y
        if index >= self.index:
            self.index = next((at for at in stops if at >= index), stops[-1])
        else:
            self.index = next((at for at in reversed(stops) if at <= index), stops[0])
        if top <= self.index < top + self.size.height and not (top and self.index == stops[0]):
            self.refresh_line(before)  # Two lines are less to send over a slow link.
            self.refresh_line(self.index)
        else:
            self._reveal(0 if self.index == stops[0] else top)
        self._stretch()
        self._moved()
        self.redraw()

    def set_marks(self, keys: Iterable[Hashable] = ()) -> None:
        """Mark just the items with these ids. After acting on the marks, call it with none."""
        self._range = None
        self._mark(set(keys))

    def redraw(self) -> None:
        """Paint the lines in sight that `draw` would now make differently."""
        for y, content in self._drawn.items():
            if not content.is_same(self._line(y)):
                self.refresh_line(self.scroll_offset.y + y)

    def render_line(self, y: int) -> Strip:
        self._drawn[y] = content = self._line(y)
        on_cursor = self._places and self.scroll_offset.y + y == self.index
        style = self.get_visual_style("rows--cursor") if on_cursor else self.visual_style
        if on_cursor and self.get_component_styles("rows--cursor").text_style.reverse:
            content = content.stylize("reverse $foreground")  # In one colour, or each would become a block.
        key = (content.plain, tuple(content.spans), style, self.app.theme)
        if (strip := self._strips.get(key)) is None:
            width = max(1, content.cell_length)
            self._strips[key] = strip = Visual.to_strips(
                self, content, width, 1, style, apply_selection=False
            )[0]
        return strip

    def _key(self, item: T | Heading) -> Hashable:
        """The item's id, or None if the cursor passes over it."""
        return None if isinstance(item, Heading) or self._inert(item) else self._identify(item)

    def _line(self, y: int) -> Content:
        index, width = self.scroll_offset.y + y, max(3, self.scrollable_content_region.width)
        if index >= len(self.items):
            lines = [] if self.items else self.empty.wrap(width - 2)
            return fitted(lines[y].pad_left(1) if y < len(lines) else Content(), width)
        item = self.items[index]
        edge = Content.styled(SIGNS.cursor if self._places and index == self.index else " ", "$primary")
        if self._marked:
            is_marked = self._key(item) in self._marks
            edge += Content.styled(SIGNS.mark if is_marked else " ", "bold $accent")
        room = width - edge.cell_length
        return fitted(
            edge + (item.line(room) if isinstance(item, Heading) else self._draw(item, room)), width
        )

    def _reveal(self, top: int) -> None:
        top = max(min(top, self.index), self.index - self.size.height + 1, 0) if self.size.height else 0
        self.scroll_to(y=top, animate=False, immediate=True, force=True)
        self.refresh()

    def _mark(self, keys: set[Hashable]) -> None:
        self._marks = keys
        self.refresh()
        self.refresh_bindings()
        if self._marked:
            self._marked()

    def _stretch(self) -> None:
        if self._range:
            start, before = self._range
            low, high = sorted((self._places[start], self.index))
            self._mark(before | {key for key, at in self._places.items() if low <= at <= high})

    def on_resize(self) -> None:
        self._drawn.clear()
        is_first = self.index == min(self._places.values(), default=0)
        self._reveal(0 if is_first else self.scroll_offset.y)  # With the heading above it.

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) and at.y + self.scroll_offset.y < len(self.items):
            self.move_to(at.y + self.scroll_offset.y)
            if event.chain > 1:
                self.action_open()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "open":
            return bool(self._opened and self._places)
        if action == "unmark":
            return not self._marks.isdisjoint(self._places)
        return not action.startswith("mark") or bool(self._marked and self._places)

    def hint_open(self) -> str:
        return self.verb

    def hint_mark_range(self) -> str:
        return "end range" if self._range else ""

    def action_step(self, lines: int) -> None:
        self.move_to(self.index + lines)

    def action_page(self, pages: int) -> None:
        self.action_step(pages * max(1, self.size.height - 1))

    def action_first(self) -> None:
        self.move_to(0)

    def action_last(self) -> None:
        self.move_to(len(self.items))

    def action_open(self) -> None:
        if self._opened and self.current is not None:
            self._opened(self.current)

    def action_mark(self) -> None:
        self.set_marks(self._marks ^ {self._key(self.items[self.index])})
        self.action_step(1)

    def action_mark_range(self) -> None:
        self._range = None if self._range else (self._key(self.items[self.index]), self._marks)
        self._stretch()
        self.refresh_bindings()

    def action_mark_all(self) -> None:
        self.set_marks(() if self._marks.issuperset(self._places) else self._places)

    def action_unmark(self) -> None:
        self.set_marks()
