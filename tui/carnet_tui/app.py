"""The shell around the views: it holds the latest state, tells them of changes, and switches between them."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from pathlib import Path

from textual import events, on
from textual.app import App, ComposeResult
from textual.containers import Container
from textual.notifications import SeverityLevel

from carnet.notebook.book import Book
from carnet.store.event_table import Event
from carnet_tui import look, words
from carnet_tui.actions import Action, declare, offers, run_at_once
from carnet_tui.desk import Desk
from carnet_tui.lane import Lane
from carnet_tui.state import State
from carnet_tui.text import shown
from carnet_tui.views.base import View
from carnet_tui.views.catalogue import VIEWS
from carnet_tui.widgets.bars import Footer, Header, StatusLine

_STYLES = sorted(Path(__file__).parent.rglob("*.tcss"))
_TICK = 15
_ALERTS: dict[str, tuple[str, SeverityLevel]] = {
    "quarantine": ("Held back in Quarantine", "error"),
    "refused": ("Refused", "warning"),
}


class CarnetApp(App[None]):
    TITLE = "Carnet"
    AUTO_FOCUS = ".dialog, .dialog *"
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (60, "-medium"), (100, "-wide")]  # noqa: RUF012 (Textual's type)
    BINDINGS = declare(
        "app",
        "Everywhere",
        *(
            Action(f"show_{each.name}", str(each.digit), f"Go to {each.name}", call=f"view({each.name!r})")
            for each in VIEWS
        ),
        Action("help", "question_mark,f1", "Show this help", "help"),
        Action("quit", "q,ctrl+q", "Quit", "quit"),
        Action("interrupt", "ctrl+c", "Quit, even while typing", call="quit", priority=True),
    )

    def __init__(self, book: Book) -> None:
        super().__init__(css_path=[*_STYLES])
        self.register_theme(look.THEME)
        self.theme = look.THEME.name
        self.animation_level = "none"
        self.state: State | None = None
        self.desk = Desk(self, book, self._follow, self._complain)
        self.painter = Lane("painter")
        """For slow work that needs no notebook, such as laying out markdown."""
        self.views: dict[str, View] = {}
        self._entry = VIEWS[0]
        self._header, self._stage, self._status_line = Header(), Container(id="stage"), StatusLine()

    @property
    def view(self) -> View:
        return self.views[self._entry.name]

    def get_css_variables(self) -> dict[str, str]:
        self.theme_variables = look.with_roles(super().get_css_variables())
        return self.theme_variables

    def compose(self) -> ComposeResult:
        yield from (self._header, self._stage, self._status_line, Footer())

    async def on_mount(self) -> None:
        self.painter.start()
        self.desk.open()
        await self.action_view(self._entry.name)
        self.set_interval(_TICK, lambda: self.view.tick())

    async def on_unmount(self) -> None:
        await asyncio.to_thread(self.painter.close)
        await asyncio.to_thread(self.desk.close)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            self.app_focus = True
            if await run_at_once(self, event):
                return
        await super().on_event(event)

    def say(self, message: str, *, title: str = "", severity: SeverityLevel = "information") -> None:
        """A toast. Use this and not `notify`, which reads markup. The title must be our own words."""
        timeout = 5 if severity == "information" else 8
        self.notify(shown(message).plain, title=title, severity=severity, timeout=timeout, markup=False)

    def _complain(self, problem: str) -> None:
        self.say(problem, severity="error")

    def _follow(self, state: State) -> None:
        if state == self.state:
            return
        news, self.state = state.events_since(self.state), state
        for view in self.views.values():
            view.follow(state, news)
        self._alert(news)
        self._draw_bars()

    def _alert(self, news: Sequence[Event]) -> None:
        """One toast for each tray, however many files a flood brings."""
        for kind, (title, severity) in _ALERTS.items():
            if kept := [event for event in news if event.kind == kind]:
                more = f" (and {words.count(len(kept) - 1, 'other file')})" if kept[1:] else ""
                self.say(f"From {kept[-1].agent}: {kept[-1].detail}{more}", title=title, severity=severity)

    @on(View.Remarked)
    def _draw_bars(self) -> None:
        if self.state:
            status = self.state.status
            self._header.show(status, [(each.digit, each.title(status)) for each in VIEWS], self._entry.digit)
            self._status_line.show(status, self.view.remark())

    async def action_view(self, name: str) -> None:
        entry = next(each for each in VIEWS if each.name == name)
        if name not in self.views:
            view = entry.build()
            await self._stage.mount(view)
            self.views[name] = view
            if self.state:
                view.follow(self.state, ())
        self._entry = entry
        for view in self.views.values():
            view.display = view is self.view
        self.view.enter()
        self.view.tick()
        self._draw_bars()

    def action_help(self) -> None:
        from carnet_tui.help import Help

        self.push_screen(Help(offers(self.screen), self.view.LEGEND))
