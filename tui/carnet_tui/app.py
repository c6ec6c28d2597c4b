"""The app: it holds the notebook's latest state, tells the views of changes, and switches between them."""

from __future__ import annotations

import asyncio
import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from textual import on
from textual.app import ComposeResult
from textual.containers import Container
from textual.notifications import SeverityLevel

import carnet_themes
from carnet.notebook.book import Book
from carnet.notebook.pushes import Pushed
from carnet.store.home import Home
from carnet.store.model import Event
from carnet_tui import formats, preferences
from carnet_tui.actions import HELP, PALETTE, Action, AvailableAction, available_actions, declare
from carnet_tui.imports import offer as import_offer
from carnet_tui.notebook_app import NotebookApp
from carnet_tui.notebook_worker import NotebookWorker
from carnet_tui.state import State, read_state
from carnet_tui.suggestion_list import SuggestionList
from carnet_tui.views import catalogue
from carnet_tui.views.base import View
from carnet_tui.views.catalogue import NOTES, TABS, WELCOME
from carnet_tui.widgets.bars import Footer, Header, StatusLine

_TICK = 15
_NEW_VIEW_TIMEOUT = 0.5
"""How many seconds a key that was typed ahead waits for a new view to load its contents."""
_PAUSE = 2.0
"""How many seconds after a key the person is taken to be still typing."""
_ALERTS: dict[str, tuple[str, SeverityLevel]] = {
    "quarantine": ("Held back in Quarantine", "error"),
    "refused": ("Refused", "warning"),
}


class CarnetApp(NotebookApp):
    TITLE = "Carnet"
    BINDINGS = declare(
        "app",
        "Everywhere",
        *(
            Action(f"show_{tab.name}", str(tab.digit), f"Go to {tab.name}", call=f"view({tab.name!r})")
            for tab in TABS
        ),
        PALETTE,
        Action("projects", "P,ctrl+o", "Open another project", "projects", rank=95),
        Action("import_claude", "", "Import memory from Claude Code and other tools"),
        Action("import_folder", "", "Import a folder of notes"),
        Action("share", "", "Share notes with your team"),
        Action("theme", "", "Choose a theme"),
        HELP,
        Action("return", "q", "Back to where you started", "back", rank=5),
        Action("quit", "q,ctrl+q", "Quit", "quit"),
        Action("interrupt", "ctrl+c", "Quit, even while typing", call="quit", priority=True),
    )

    def __init__(
        self,
        book: Book | None,
        *,
        home: Home | None = None,
        folder: Path | None = None,
        view: str = NOTES.name,
        ascii: bool = False,
    ) -> None:
        """Without a `book`, it needs the `home` and the `folder` that has no project."""
        home, folder = (book.home, folder or book.actor.checkout) if book else (home, folder)
        if home is None or folder is None:
            raise ValueError("Give a book, or else a home and a folder.")
        super().__init__(ascii=ascii)
        self.home, self.folder = home, folder
        self.before_closing = set()
        self.views: dict[str, View] = {}
        self._last_key = -math.inf
        self._key_hold: tuple[asyncio.Event, float] | None = None
        self._first_book = book
        self._closing_workers: list[asyncio.Task[None]] = []
        self._start = self._entry = catalogue.entry(view)
        self._header, self._view_area, self._status_line = Header(), Container(id="stage"), StatusLine()

    @property
    def view(self) -> View:
        return self.views[self._entry.name]

    def is_idle(self) -> bool:
        typing = self.focused is not None and self.focused.check_consume_key("a", "a")
        covered = self.screen_stack[1:] or not self._entry.is_tab
        return not (typing or covered) and time.monotonic() - self._last_key > _PAUSE

    def hold_keys(self, timeout: float) -> Callable[[], object]:
        self._key_hold = (asyncio.Event(), timeout)
        return self._key_hold[0].set

    async def before_typing(self) -> None:
        self._last_key = time.monotonic()
        while self._key_hold:
            (released, timeout), self._key_hold = self._key_hold, None
            with suppress(TimeoutError):
                await asyncio.wait_for(released.wait(), timeout)
        await super().before_typing()

    def compose(self) -> ComposeResult:
        yield from (self._header, self._view_area, self._status_line, Footer())

    async def on_mount(self) -> None:
        await self._open_book(self._first_book)
        self.set_interval(_TICK, self._tick)

    async def on_unmount(self) -> None:
        self._close_worker()
        await asyncio.gather(asyncio.to_thread(self.render_queue.close), *self._closing_workers)

    def open_book(self, book: Book | None) -> None:
        self.call_next(self._open_book, book)

    def show_view(self, name: str, target: str | None = None) -> None:
        self.call_next(self.action_view, name, target)

    def show_note(self, note_id: str) -> None:
        def listed() -> bool:
            return any(note.id == note_id for note in (self.state.notes if self.state else ()))

        def with_state(state: State) -> None:
            if worker is self._worker:
                self._follow(state)
                if listed():
                    self.show_view("notes", note_id)
                else:
                    self.say("That note is no longer in the notebook.", severity="warning")

        worker = self.worker
        if listed():
            self.show_view("notes", note_id)
        else:  # It may have been written a moment ago.
            worker.ask(self, read_state, with_state)

    async def _open_book(self, book: Book | None) -> None:
        with self.batch_update():
            while self.screen_stack[1:]:
                await self.pop_screen()
            await self._view_area.remove_children()
            self._close_worker()
            self.state, self.views, self.import_seen = None, {}, False
            if book:
                self._worker = NotebookWorker(self, book, self._follow, partial(self._report_problem, book))
                self.suggestions = SuggestionList(self, self._worker, self._show_suggestions)
                self.state = await self._worker.open()
            await self.action_view(self._start.name if book else WELCOME.name)
        if self.state:
            self.call_after_refresh(self._offer_import, self.worker)
        self.refresh_bindings()

    def _close_worker(self) -> None:
        """Close the worker in the background, since it first finishes the changes that are queued."""
        while self.before_closing:
            self.before_closing.pop()()
        if worker := self._worker:
            self._worker = None
            worker.mute()
            self._closing_workers.append(asyncio.create_task(asyncio.to_thread(worker.close)))

    def _report_problem(self, book: Book, problem: str) -> None:
        """Show a problem, unless its cause is that the project was deleted: then go to the welcome screen."""
        from carnet_tui.projects import deleted

        def tell(gone: bool) -> None:
            if not gone:
                self.complain(problem)
            elif worker and self.shows(worker):
                worker.mute()
                self.call_next(leave)

        async def leave() -> None:
            if worker is self._worker:
                await self._open_book(None)
                self.say(f"The project {name} has been deleted.", severity="warning")

        worker, name = self._worker, (self.state or book).project.name
        self.attempt(self, partial(deleted, self.home, book.project.id), tell)

    def _tick(self) -> None:
        if view := self.views.get(self._entry.name):  # There is none between two projects.
            view.tick()

    def _follow(self, state: State) -> None:
        self._look_for_suggestions(state)
        if state == self.state:
            return
        if self.state is None:
            self.call_after_refresh(self._offer_import, self.worker)
        news, pushed = state.events_since(self.state), state.pushes_since(self.state)
        self.state = state
        for view in self.views.values():
            view.follow(state)
        if self.view.ALERTS:
            self._alert(news)
            self._announce(pushed, state)
        self._draw_bars()

    def _look_for_suggestions(self, state: State) -> None:
        """Not before the first sync pass, which the first screen shares no time with."""
        if self.worker.has_synced:
            self.suggestions.follow(state.notes)

    def _show_suggestions(self) -> None:
        if view := self.views.get(self._entry.name):
            view.show_suggestions()
            self._draw_bars()

    def _offer_import(self, worker: NotebookWorker) -> None:
        if self.shows(worker):
            import_offer.ask_when_idle(self)

    def _alert(self, news: Sequence[Event]) -> None:
        """One toast for each tray, however many files a flood brings."""
        for kind, (title, severity) in _ALERTS.items():
            if kept := [event for event in news if event.kind == kind]:
                more = f" (and {formats.count(len(kept) - 1, 'other file')})" if kept[1:] else ""
                self.say(f"From {kept[-1].agent}: {kept[-1].detail}{more}", title=title, severity=severity)

    def _announce(self, pushed: Sequence[Pushed], state: State) -> None:
        """A toast for the latest note that answered a failure. Other pushes are too frequent for one."""
        push = next((each.push for each in pushed if each.push.kind == "failure"), None)
        if push and (note := next((each for each in state.notes if each.id == push.note), None)):
            error = f": {push.cue}" if push.cue else "."
            said = f"A command of {formats.recipient(push)} failed{error}\n"
            said += f'It was given {note.author}\'s {note.type} "{note.name}".'
            self.say(said, title="Pushed to an agent", lasting=True)

    @on(View.Remarked)
    def _draw_bars(self) -> None:
        self._header.display = self._status_line.display = self._entry.is_tab
        if self.state and self._entry.digit is not None:
            status, waiting = self.state.status, len(self.suggestions.items)
            titles = [(tab.digit, tab.title(status, waiting)) for tab in TABS if tab.digit is not None]
            self._header.show(status, titles, self._entry.digit)
            self._status_line.show(status, self.view.remark())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        match action:
            case "view" | "import_claude" | "import_folder" | "share":
                return self.has_book
            case "return":
                return self._entry.is_tab and not self._start.is_tab
            case "theme":
                return not self.no_color
        return True

    async def action_view(self, name: str, target: str | None = None) -> None:
        if self.is_quitting:
            return
        entry = catalogue.entry(name)
        if new := name not in self.views:
            if entry is not NOTES:
                self.read_styles()
            view = entry.build()
            await self._view_area.mount(view)
            self.views[name] = view
            if self.state:
                view.follow(self.state)
        self._entry = entry
        for view in self.views.values():
            view.display = view is self.view
        self.view.enter()
        if target is not None:
            self.view.reveal(target)
        self.view.tick()
        if self.state:
            self._look_for_suggestions(self.state)
        if new and self.state:
            # The worker answers in order, so this comes after what the view has asked for.
            release = self.hold_keys(_NEW_VIEW_TIMEOUT)
            self.worker.ask(self.view, lambda _: None, lambda _: release())
        self._draw_bars()

    async def action_return(self) -> None:
        await self.action_view(self._start.name)

    def action_projects(self) -> None:
        from carnet_tui.projects import choose

        choose(self)

    def action_import_claude(self) -> None:
        from carnet_tui.imports.steps import from_stores

        from_stores(self)

    def action_import_folder(self) -> None:
        from carnet_tui.imports.steps import from_folder

        from_folder(self)

    def action_share(self) -> None:
        from carnet_tui.sharing import choose

        choose(self)

    def action_theme(self) -> None:
        from carnet_tui.dialogs import Choice, Menu

        def keep(theme: carnet_themes.Theme) -> None:
            self._chosen = theme.name
            self._apply_theme(theme)
            self.attempt(self, partial(preferences.remember_theme, self._config, theme.name))

        # Read again, so that someone who is writing a theme can try it without a restart.
        known, self._preferences = self._preferences.problems, preferences.read(self._config)
        self._report_config_problems([each for each in self._preferences.problems if each not in known])
        choices = [Choice(each, each.name, each.description) for each in self._preferences.themes.values()]
        before = self._chosen_theme
        menu = Menu("Theme", choices, keep, current=before, moved=self._apply_theme)
        self.open_dialog(menu.if_cancelled(partial(self._apply_theme, before)))

    def action_help(self) -> None:
        from carnet_tui.help import Help

        self.open_dialog(
            Help(available_actions(self.screen), () if self.screen_stack[1:] else self.view.LEGEND)
        )

    def action_palette(self) -> None:
        from carnet_tui.palette import Palette

        self.open_dialog(
            Palette(available_actions(self.screen), lambda offer: self.call_next(self._run_offer, offer))
        )

    async def _run_offer(self, offer: AvailableAction) -> None:
        await self.run_action(offer.action.call, offer.node)
