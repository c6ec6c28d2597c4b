"""Styled text in a scrolling pane. It is wrapped in another thread, and only the lines in sight are drawn."""

from __future__ import annotations

from functools import partial

from textual.content import Content
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from carnet_tui.base_app import BaseApp
from carnet_tui.sanitize import fitted, wrapped
from carnet_tui.widgets.document import SCROLLING

_AT_ONCE = 4_000
"""A text of up to this many characters is wrapped on the spot, so that it never shows empty."""


class TextPane(ScrollView, can_focus=True):
    """A wrapped line goes on after `gutter` cells, which leaves a diff's column of signs clear."""

    app: BaseApp
    BINDINGS = SCROLLING

    def __init__(self, content: Content | None = None, *, gutter: int = 0) -> None:
        super().__init__()
        self.content = content or Content()
        self.lines: list[Content] = []
        self._gutter = gutter
        self._width = 0

    def show(self, content: Content) -> None:
        if not content.is_same(self.content):
            self.content, self._width = content, 0
            self.scroll_to(y=0, animate=False, immediate=True)
            self._wrap(self.size.width)

    def scroll_pages(self, pages: int) -> None:
        self.scroll_relative(y=pages * max(1, self.size.height - 1), animate=False)

    def on_resize(self) -> None:
        self._wrap(self.size.width)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        if len(self.content) > _AT_ONCE:
            return viewport.height
        return len(wrapped(self.content, width - 1, self._gutter))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not action.startswith("page_") or len(self.lines) > self.size.height

    def render_line(self, y: int) -> Strip:
        index, width = self.scroll_offset.y + y, max(1, self.scrollable_content_region.width)
        line = fitted(self.lines[index] if index < len(self.lines) else Content(), width)
        return Visual.to_strips(self, line, width, 1, self.visual_style, apply_selection=False)[0]

    def _wrap(self, width: int) -> None:
        if width in (0, self._width):
            return
        self._width = width
        job = partial(wrapped, self.content, width - 1, self._gutter)  # One cell is the scrollbar's.
        take = partial(self._take, self.content, width)
        if len(self.content) <= _AT_ONCE:
            take(job())
        else:
            self.app.render_queue.submit(self, job, take, key="wrap")

    def _take(self, content: Content, width: int, lines: list[Content]) -> None:
        if content is self.content and width == self._width:
            self.lines = lines
            self.virtual_size = Size(0, len(lines))
            self.refresh()
            self.refresh_bindings()
