"""What shows where there is no project."""

from __future__ import annotations

from textual.app import ComposeResult
from textual.content import Content

from carnet_tui.text import shown
from carnet_tui.views.base import View
from carnet_tui.widgets.label import Label


class WelcomeView(View):
    def compose(self) -> ComposeResult:
        yield Label(
            Content.assemble(
                ("No project here\n", "bold $primary"),
                shown(str(self.shell.folder), "$muted"),
                "\n\nTo give it a notebook, run ",
                ("carnet on", "$accent"),
            ),
            classes="notice",
        )
