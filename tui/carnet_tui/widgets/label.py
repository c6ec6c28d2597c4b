"""Labels and border titles, painted again only when they differ, so that an idle screen sends nothing."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from textual.content import Content
from textual.widget import Widget

from carnet_tui.sanitize import as_content

_TITLES: WeakKeyDictionary[Widget, dict[str, Content]] = WeakKeyDictionary()


class Label(Widget):
    """It takes `Content` and no string, which Textual would read as markup."""

    def __init__(self, content: Content | None = None, *, id: str | None = None, classes: str = "") -> None:
        super().__init__(id=id, classes=classes)
        self.content = content or Content()

    def show(self, content: Content) -> None:
        if not content.is_same(self.content):
            self.content = content
            self.refresh(layout=self.styles.is_auto_height or self.styles.is_auto_width)

    def render(self) -> Content:
        return self.content


def set_titles(pane: Widget, title: str | Content, subtitle: str | Content = "") -> None:
    """Set a pane's border titles. Textual paints the pane again whenever one is set, even to what it was."""
    known = _TITLES.setdefault(pane, {})
    for place, text in (("border_title", title), ("border_subtitle", subtitle)):
        if not (content := as_content(text)).is_same(known.get(place, Content())):
            known[place] = content
            setattr(pane, place, content or None)
