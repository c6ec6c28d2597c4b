"""The widget that draws the focused node and its neighbours, with a cursor."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from textual.content import Content
from textual.widget import Widget

from carnet_tui.actions import Action, declare
from carnet_tui.views.graph.model import GraphModel, Node
from carnet_tui.views.graph.placement import Picture, Place, Spot, layout


class Canvas(Widget, can_focus=True):
    """`moved` and `opened` are calls, as in `ItemList`."""

    BINDINGS = declare(
        "focus",
        "Focus",
        Action("down", "j,down", "Next line", call="step(1)"),
        Action("up", "k,up", "Previous line", call="step(-1)"),
        Action("left", "h,left", "To the left", call="cross(-1)"),
        Action("right", "l,right", "To the right", call="cross(1)"),
        Action("first", "g,home", "First line", call="step(-9999)"),
        Action("last", "G,end", "Last line", call="step(9999)"),
        Action("open", "enter", "Move the focus here, or unfold", "focus", rank=10),
        Action("shape", "t", "Draw a tree, or a diagram", "tree", rank=60),
    )

    def __init__(self, moved: Callable[[], object], opened: Callable[[Node], object]) -> None:
        super().__init__()
        self.place: Place | None = None
        self._graph: GraphModel | None = None
        self._as_tree = False
        self._picture = Picture((), ())
        self._moved, self._opened = moved, opened

    @property
    def current(self) -> Node | None:
        """The node under the cursor. None on a fold, which is a line that stands for hidden nodes."""
        spot = self.place and self.place.cursor
        return self._graph.nodes.get(spot.node) if self._graph and spot and spot.node else None

    @property
    def hidden(self) -> Sequence[Node]:
        """What the fold under the cursor holds."""
        return where[1][where[2]].hidden if (where := self._where()) else ()

    def show(self, graph: GraphModel, place: Place | None) -> None:
        self._graph, self.place = graph, place
        self._draw()

    def render(self) -> Content:
        lines = self._picture.lines
        y = next((column[s] for column in self._picture.columns if (s := self._cursor) in column and s), 0)
        return Content("\n").join(lines[max(0, y - self.size.height + 1) :])

    def on_resize(self) -> None:
        self._draw()
        self._moved()

    @property
    def _cursor(self) -> Spot | None:
        return self.place.cursor if self.place else None

    def _draw(self) -> None:
        before, (width, height) = self._picture.lines, self.size
        if not (self._graph and self.place and width):
            self._picture = Picture((), ())
        else:
            self._picture = layout(self._graph, self.place, width, height, tree=self._as_tree)
            if self._cursor and not any(self._cursor in column for column in self._picture.columns):
                self.place = replace(self.place, cursor=Spot(node=self.place.focus))
                self._picture = layout(self._graph, self.place, width, height, tree=self._as_tree)
        after = self._picture.lines
        if len(before) != len(after) or not all(map(Content.is_same, before, after)):
            self.refresh()
        self.refresh_bindings()

    def _where(self) -> tuple[int, list[Spot], int] | None:
        """The cursor's column by number, that column's spots, and the cursor's place among them."""
        for number, column in enumerate(self._picture.columns):
            if self._cursor and self._cursor in column:
                return number, list(column), list(column).index(self._cursor)
        return None

    def _go(self, spot: Spot) -> None:
        if self.place:
            self.place = replace(self.place, cursor=spot)
            self._draw()
            self._moved()

    def hint_open(self) -> str:
        if not ((spot := self._cursor) and spot.side):
            return ""
        return "focus" if spot.node else "unfold"

    def hint_shape(self) -> str:
        return "diagram" if self._as_tree else "tree"

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "shape":
            return self._as_tree or len(self._picture.columns) > 1
        return True

    def action_step(self, lines: int) -> None:
        if where := self._where():
            _, spots, at = where
            self._go(spots[max(0, min(at + lines, len(spots) - 1))])

    def action_cross(self, columns: int) -> None:
        if (where := self._where()) and 0 <= where[0] + columns < len(self._picture.columns):
            number, spots, at = where
            y, column = self._picture.columns[number][spots[at]], self._picture.columns[number + columns]
            self._go(min(column, key=lambda spot: (spot.side is not None, abs(column[spot] - y))))

    def action_open(self) -> None:
        if not (self.place and (where := self._where())):
            return
        spot = where[1][where[2]]
        if spot.node:
            self._opened(spot.node)
        elif spot.side:
            self.place = replace(self.place, starts={**self.place.starts, spot.side: spot.start})
            self._draw()
            # On the next fold, if there is one, so that the same key pages on.
            side = [each for column in self._picture.columns for each in column if each.side == spot.side]
            self._go(side[-1 if spot.onward else 0])

    def action_shape(self) -> None:
        self._as_tree = not self._as_tree
        self._draw()
        self._moved()
