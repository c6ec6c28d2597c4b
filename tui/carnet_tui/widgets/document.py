"""Markdown in a scrolling pane. It is laid out in another thread, and only the lines in sight are drawn."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, ClassVar, cast

from rich.style import Style
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from carnet_tui.actions import Action, declare

if TYPE_CHECKING:
    from carnet_tui.app import CarnetApp

_ROLES = ("heading", "code", "block", "link", "quiet", "match")
_OPENING = 3_000
"""Of a longer text, this many characters are shown while the rest is laid out."""

SCROLLING = declare(
    "text",
    "Text",
    Action("down", "j,down", "Scroll down", call="scroll_down"),
    Action("up", "k,up", "Scroll up", call="scroll_up"),
    Action("page_down", "space,pagedown,ctrl+d", "A page down", "page", rank=30),
    Action("page_up", "pageup,ctrl+u", "A page up"),
    Action("first", "g,home", "To the top", call="scroll_home"),
    Action("last", "G,end", "To the end", call="scroll_end"),
)


class Document(ScrollView, can_focus=True):
    COMPONENT_CLASSES: ClassVar[set[str]] = {f"document--{role}" for role in _ROLES}
    BINDINGS = SCROLLING

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.lines: list[Strip] = []
        self._source = ""
        self._query = ""
        self._from_top = False
        self._request: object = None

    def show(self, source: str, *, query: str = "", from_top: bool = True) -> None:
        self._source, self._query = source, query
        self._from_top |= from_top
        self._lay_out()

    def on_resize(self) -> None:
        self._lay_out()

    def on_unmount(self) -> None:
        self._request = None

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self.call_later(self._lay_out)

    def render_line(self, y: int) -> Strip:
        index, width = self.scroll_offset.y + y, self.scrollable_content_region.width
        line = self.lines[index] if index < len(self.lines) else Strip([])
        return line.adjust_cell_length(width, Style()).apply_style(self.rich_style)

    def _lay_out(self) -> None:
        source, query, width = self._source, self._query, self.scrollable_content_region.width
        if not width:
            return
        styles = {role: self.get_component_rich_style(f"document--{role}", partial=True) for role in _ROLES}
        request = (source, query, width, styles)
        if request == self._request:
            return
        self._request = request

        def lay_out(text: str) -> list[Strip]:
            from carnet_tui.markdown import draw

            return draw(text, width, styles, query, lambda: self._request is request)

        def take(lines: list[Strip]) -> None:
            if self._request is request:
                self._take(lines)

        painter = cast("CarnetApp", self.app).painter
        if len(source) > _OPENING and self._from_top:
            painter.submit(self, partial(lay_out, source[:_OPENING]), take, key="opening")
        painter.submit(self, partial(lay_out, source), take, key="whole")

    def _take(self, lines: list[Strip]) -> None:
        self.lines = lines
        self.virtual_size = Size(0, len(lines))
        if self._from_top:
            self._from_top = False
            self.scroll_to(y=0, animate=False, immediate=True)
        self.refresh()
