"""A piece of text that is painted again only when it differs, so that an idle screen sends nothing."""

from __future__ import annotations

from textual.content import Content
from textual.widget import Widget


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
