"""The monitor, `carnet watch`: a live feed for a narrow pane beside the agents."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from weakref import WeakKeyDictionary

from textual.app import ComposeResult
from textual.content import Content
from textual.events import Callback

from carnet.errors import CarnetError
from carnet.notebook import activity, pushes
from carnet.notebook.activity import FeedItem
from carnet.notebook.book import Book
from carnet.notes.model import CheckedNote
from carnet.request.steps import safe_errors
from carnet.sources.outcome import Outcome
from carnet.store.model import TRAYS
from carnet_tui import feed, formats
from carnet_tui.actions import Action, available_actions, declare
from carnet_tui.feed import OtherProjects
from carnet_tui.job_queue import JobQueue
from carnet_tui.state import State, read_state
from carnet_tui.views.base import View
from carnet_tui.views.monitor import lines as monitor_lines
from carnet_tui.views.monitor.lines import Line
from carnet_tui.widgets.item_list import ItemList
from carnet_tui.widgets.label import Label

_KEPT = 200
_EMPTY = Content.styled("Nothing has happened yet. What agents write shows here as it arrives.", "$muted")


@dataclass
class _FeedState:
    """The feed's state. It outlasts the view, which is built anew when another project is opened."""

    everywhere: bool
    unseen: set[object] = field(default_factory=set)
    freshness_changes: list[FeedItem] = field(default_factory=list)


_FEED_STATES: WeakKeyDictionary[object, _FeedState] = WeakKeyDictionary()


class MonitorView(View):
    ALERTS = False
    LEGEND = monitor_lines.LEGEND
    BINDINGS = declare(
        "monitor",
        "Monitor",
        Action("seen", "s", "Mark all as seen", "seen", rank=15),
        Action("follow", "f", "Keep the cursor on the newest", "follow", rank=12),
        Action("mute", "m", "Stop pushing this note on this cue, or undo that", "mute", rank=11),
        Action("everywhere", "a", "All projects, or this one", "all", rank=20),
        Action("trays", "t", "Open the trays", "trays", rank=30),
    )

    def __init__(self, *, id: str) -> None:
        super().__init__(id=id)
        self.rows: ItemList[Line] = ItemList(
            lambda line: line.of.key,
            self._line,
            moved=self._show_current,
            opened=self._open,
            inert=lambda line: line.part != "headline",
            empty=_EMPTY,
        )
        self._feed = _FEED_STATES.setdefault(self.app, _FeedState(everywhere=id == "everywhere"))
        self._following = True
        self._own = ""
        self._states: dict[str, State] = {}
        self._notes: dict[tuple[str, str], CheckedNote] = {}
        self._branched: set[str] = set()
        """The projects whose items name their branch."""
        self._other_projects = OtherProjects(self._after_pass)
        self.queue = JobQueue("other_projects")
        """Stopping a project's sync can take a second, which the worker must not wait for."""
        self._title, self._alerts = Label(id="title"), Label(id="alerts")
        self._running_line = Label(id="running")

    def compose(self) -> ComposeResult:
        yield from (self._title, self._running_line, self._alerts, self.rows)

    def on_mount(self) -> None:
        self.queue.start()

    async def on_unmount(self) -> None:
        self.queue.submit(self, self._other_projects.close, lambda _: None)
        await asyncio.to_thread(self.queue.close)

    def on_resize(self) -> None:
        self._list()

    def follow(self, state: State) -> None:
        first, self._own = not self._own, state.project.id
        self._take(state)
        if first:
            self._gather()

    def tick(self) -> None:
        if self.app.suggestions.items:  # A dismissal from another terminal changes no note.
            self.app.suggestions.read()
        self._gather()
        self._draw()

    def show_suggestions(self) -> None:
        self._draw()

    def _gather(self) -> None:
        if self._feed.everywhere and self._own:
            job = partial(self._other_projects.gather, self.app.home, self._own, self.worker.clock)
            self.queue.submit(self, job, self._gathered, key="gather")

    def _gathered(self, found: tuple[set[str], list[str]]) -> None:
        ids, problems = found
        for problem in problems:
            self.app.complain(problem)
        self._keep_only(ids)

    def _keep_only(self, other_projects: set[str]) -> None:
        if gone := set(self._states) - {self._own, *other_projects}:
            self._states = {id: state for id, state in self._states.items() if id not in gone}
            self._list()

    def _after_pass(self, book: Book, _: Outcome) -> None:
        with suppress(CarnetError), safe_errors(book.home):  # The project may just have been deleted.
            self.post_message(Callback(partial(self._take, read_state(book))))

    def _take(self, state: State) -> None:
        project, kept = state.project, self._feed
        before = self._states.get(project.id)
        if state == before or not (kept.everywhere or project.id == self._own):
            return
        self._states[project.id] = state
        freshness_changes = activity.freshness_changes(
            project, before.notes if before else (), state.notes, self.worker.clock()
        )
        news = activity.of_events(project, state.events_since(before))
        news += activity.of_pushes(project, state.pushes_since(before))
        kept.freshness_changes = [*kept.freshness_changes, *freshness_changes][-_KEPT:]
        # What a person did, they have seen.
        kept.unseen |= {
            each.key for each in (*news, *freshness_changes) if not each.event or each.event.session
        }
        if any(each.kind in feed.RINGING for each in news):
            self.app.bell()
        self._list()

    def _list(self) -> None:
        states, kept = self._states.values(), self._feed
        self._notes = {(state.project.id, note.id): note for state in states for note in state.notes}
        self._branched = {s.project.id for s in states if formats.spans_branches(s.notes, s.events)}
        # Read from the states each time, so that what is erased or redacted goes from here too.
        found = [
            each
            for state in states
            for each in activity.of_events(state.project, state.events, state.pending_names)
        ]
        found += [each for state in states for each in activity.of_pushes(state.project, state.pushes)]
        found += [
            replace(change, name=note.name)
            for change in kept.freshness_changes
            if (note := self._notes.get((change.project, change.note)))
        ]
        newest = sorted(found, key=lambda each: each.time)[-_KEPT:][::-1]
        self.rows.show(monitor_lines.lines(newest, kept.unseen, wide=self._wide), from_top=self._following)
        self._draw()

    @property
    def _wide(self) -> bool:
        return self.size.width >= monitor_lines.ONE_LINE

    @property
    def _unseen(self) -> int:
        return sum(line.of.key in self._feed.unseen for line in self.rows.listed)

    def _draw(self) -> None:
        if states := list(self._states.values()):
            width, everywhere = self.size.width, self._feed.everywhere
            key = next(
                (each.label for each in available_actions(self.screen) if each.action.id == "monitor.trays"),
                "",
            )
            self._title.show(monitor_lines.title(states, width, everywhere=everywhere, unseen=self._unseen))
            self._running_line.show(monitor_lines.running(states, width))
            unseen = (line.of for line in self.rows.listed if line.of.key in self._feed.unseen)
            overwritten = {(each.project, each.note) for each in unseen if each.kind == "overwritten"}
            to_tidy = len(self.app.suggestions.items) if self.app.suggestions.is_read else None
            self._alerts.show(monitor_lines.alerts(states, width, key, len(overwritten), to_tidy))
        self.rows.redraw()

    def _line(self, line: Line, width: int) -> Content:
        note = self._notes.get((line.of.project, line.of.note))
        project = self._states[line.of.project].project.name if self._feed.everywhere else ""
        summary = note.summary if note and note.revision == 1 else ""
        with_branch = line.of.project in self._branched
        more = monitor_lines.detail(line.of, summary, project, with_branch=with_branch, wide=self._wide)
        unseen = line.of.key in self._feed.unseen
        return monitor_lines.draw(line, more, width, self.worker.clock(), unseen=unseen, wide=self._wide)

    def _show_current(self) -> None:
        rows = self.rows
        self._following = False
        if (line := rows.current) and line.of.key in self._feed.unseen:
            self._feed.unseen.remove(line.of.key)
            self._list()
        end = rows.index + (len(monitor_lines.lines([line.of], (), wide=self._wide)) if line else 0)
        if end > rows.scroll_offset.y + rows.size.height:
            rows.scroll_to(y=end - rows.size.height, animate=False, immediate=True)
        self.refresh_bindings()

    def _open(self, line: Line) -> None:
        item, following = line.of, self._following
        self._show_current()
        self._following = following
        if item.kind in TRAYS:
            self._go(item.project, "trays")
        elif item.kind == "rows":
            self._go(item.project, "rows", item.name)
        elif (item.project, item.note) in self._notes:
            self._go(item.project, "notes", item.note)
        else:
            gone = "That note is no longer in the notebook." if item.note else "There is nothing to open."
            self.app.say(gone, severity="warning")

    def _go(self, project_id: str, view: str, target: str | None = None) -> None:
        app, project, clock = self.app, self._states[project_id].project, self.worker.clock

        def show() -> None:
            if view == "notes" and target:
                app.show_note(target)
            else:
                app.show_view(view, target)

        def other_book() -> Book:
            with feed.book_of(app.home, project, clock) as book:
                return book

        def switch(book: Book) -> None:
            app.open_book(book)
            app.call_next(show)

        if project_id == self._own:
            show()
        else:
            app.attempt(self, other_book, switch)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "mute":
            return bool(self.rows.current and self.rows.current.of.pushed)
        return {"seen": bool(self._unseen), "follow": not self._following}.get(action, True)

    def hint_mute(self) -> str:
        pushed = self.rows.current and self.rows.current.of.pushed
        return "unmute" if pushed and pushed.is_muted else "mute"

    def action_mute(self) -> None:
        if not ((line := self.rows.current) and (pushed := line.of.pushed)):
            return
        app, project, clock = self.app, self._states[line.of.project].project, self.worker.clock
        toggle = partial(pushes.toggle_mute, push=pushed.push)

        def toggle_elsewhere() -> bool:
            with feed.book_of(app.home, project, clock) as book:
                return toggle(book)

        def tell(is_muted: bool) -> None:
            app.say(formats.mute_outcome(pushed.name, pushed.push, is_muted))

        self._show_current()  # The cursor stays, so that the same key undoes it whatever arrives.
        if project.id == self._own:
            self.worker.change(self, toggle, tell)
        else:
            app.attempt(self, toggle_elsewhere, tell)

    def hint_everywhere(self) -> str:
        return "one" if self._feed.everywhere else "all"

    def action_seen(self) -> None:
        self._feed.unseen.clear()
        self._list()

    def action_follow(self) -> None:
        self._following = True
        self._list()

    def action_everywhere(self) -> None:
        self._feed.everywhere = not self._feed.everywhere
        if not self._feed.everywhere:
            self.queue.submit(self, self._other_projects.close, lambda _: None, key="gather")
            self._keep_only(set())
        self._gather()
        self._list()

    def action_trays(self) -> None:
        """Open the trays of the project that has the most serious item."""
        if states := list(self._states.values()):
            needs = [(s.status.quarantine > 0, s.status.refused > 0, s.status.pending > 0) for s in states]
            self._go(states[needs.index(max(needs))].project.id, "trays")
