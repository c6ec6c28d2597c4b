"""A pane's border titles. Textual paints the pane again whenever one is set, even to what it was."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from textual.content import Content
from textual.widget import Widget

_SET: WeakKeyDictionary[Widget, tuple[str, str]] = WeakKeyDictionary()


def entitle(pane: Widget, title: Content, subtitle: str = "") -> None:
    if _SET.get(pane) != (title.plain, subtitle):
        _SET[pane] = (title.plain, subtitle)
        pane.border_title, pane.border_subtitle = title, Content(subtitle) if subtitle else None
