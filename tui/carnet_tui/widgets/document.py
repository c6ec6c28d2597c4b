"""Markdown in a scrolling pane. It is laid out in another thread, and only the lines in sight are drawn."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from rich.style import Style
from textual.content import Content
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from carnet_tui.actions import Action, declare
from carnet_tui.base_app import BaseApp
from carnet_tui.sanitize import fitted, wrapped

_ROLES = ("heading", "code", "block", "link", "quiet", "match", "string", "number", "removed")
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


@dataclass(frozen=True)
class Block:
    """Styled text above or below the markdown."""

    content: Content
    gutter: int = 0
    """A wrapped line goes on after this many cells."""
    rule: bool = False
    """Whether a line fills the rest of the width."""


class Document(ScrollView, can_focus=True):
    app: BaseApp
    COMPONENT_CLASSES: ClassVar[set[str]] = {f"document--{role}" for role in _ROLES}
    BINDINGS = SCROLLING

    def __init__(self) -> None:
        super().__init__()
        self.lines: Sequence[Strip | Content] = []
        self._heading: Sequence[Block] = ()
        self._head: list[Content] = []
        self._source = ""
        self._query = ""
        self._ending: Callable[[], Sequence[Block]] | None = None
        self._version: object = None
        self._from_top = False
        self._request: object = None

    def show(
        self,
        source: str,
        *,
        query: str = "",
        from_top: bool = True,
        ending: Callable[[], Sequence[Block]] | None = None,
        version: object = None,
    ) -> None:
        """`ending` makes what follows the text, in the other thread. `version` changes when that would."""
        self._source, self._query, self._ending, self._version = source, query, ending, version
        self._from_top |= from_top
        self._lay_out()

    def head(self, heading: Sequence[Block]) -> None:
        """A few lines above the text, shown at once."""
        self._heading = heading
        lines = _laid_out(heading, self.scrollable_content_region.width)
        before, self._head = self._head, lines
        if len(lines) != len(before):
            self._measure()
            return
        for y, (old, new) in enumerate(zip(before, lines, strict=True)):
            if not old.is_same(new):  # Most often it is only an age.
                self.refresh_line(y)

    def on_resize(self) -> None:
        self.head(self._heading)
        self._lay_out()

    def on_unmount(self) -> None:
        self._request = None

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self.call_later(self._lay_out)

    def render_line(self, y: int) -> Strip:
        index, width = self.scroll_offset.y + y - len(self._head), self.scrollable_content_region.width
        line = self._head[index] if index < 0 else self.lines[index] if index < len(self.lines) else Strip([])
        if isinstance(line, Content):
            width, style = max(1, width), self.visual_style
            return Visual.to_strips(self, fitted(line, width), width, 1, style, apply_selection=False)[0]
        return line.adjust_cell_length(width, Style()).apply_style(self.rich_style)

    def _lay_out(self) -> None:
        source, query, width = self._source, self._query, self.scrollable_content_region.width
        if not width:
            return
        styles = {role: self.get_component_rich_style(f"document--{role}", partial=True) for role in _ROLES}
        request = (source, query, width, styles, self._version)
        if request == self._request:
            return
        self._request = request

        def lay_out(text: str, ending: Callable[[], Sequence[Block]] | None) -> list[Strip | Content]:
            from carnet_tui.markdown import draw

            lines = draw(text, width, styles, query, lambda: self._request is request)
            return [*lines, *_laid_out(ending() if ending else (), width)]

        def take(lines: list[Strip | Content]) -> None:
            if self._request is request:
                self._take(lines)

        render_queue = self.app.render_queue
        if len(source) > _OPENING and self._from_top:
            render_queue.submit(self, partial(lay_out, source[:_OPENING], None), take, key="opening")
        render_queue.submit(self, partial(lay_out, source, self._ending), take, key="whole")

    def _take(self, lines: list[Strip | Content]) -> None:
        self.lines = lines
        self._measure()
        if self._from_top:
            self._from_top = False
            self.scroll_to(y=0, animate=False, immediate=True)

    def _measure(self) -> None:
        self.virtual_size = Size(0, len(self._head) + len(self.lines))
        self.refresh()


def _laid_out(blocks: Sequence[Block], width: int) -> list[Content]:
    if not width:
        return []
    lines = []
    for block in blocks:
        content = block.content
        if block.rule:
            content = content.pad_right(1) if content else content
            content += Content.styled("─" * (width - content.cell_length), "$frame")
        lines += wrapped(content, width, block.gutter)
    return lines
