"""A pane's border titles. Textual paints the pane again whenever one is set, even to what it was."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from textual.content import Content
from textual.widget import Widget

from carnet_tui.sanitize import as_content

_SET: WeakKeyDictionary[Widget, dict[str, Content]] = WeakKeyDictionary()


def set_titles(pane: Widget, title: str | Content, subtitle: str | Content = "") -> None:
    known = _SET.setdefault(pane, {})
    for place, text in (("border_title", title), ("border_subtitle", subtitle)):
        if not (content := as_content(text)).is_same(known.get(place, Content())):
            known[place] = content
            setattr(pane, place, content or None)
