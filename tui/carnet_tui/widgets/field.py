"""A line to type in."""

from __future__ import annotations

from textual.widgets import Input

from carnet_tui.sanitize import shown


class Field(Input):
    def __init__(self, value: str = "", *, placeholder: str = "", masked: bool = False) -> None:
        super().__init__(value, placeholder, password=masked, compact=True, select_on_focus=False)
        self.cursor_blink = False  # A blinking cursor never stops sending.

    def validate_value(self, value: str) -> str:
        """What is pasted may hold control characters. A masked value is never shown, and must stay exact."""
        return value if self.password else shown(value, lines=True).plain
