"""The Agents view: the sessions, what one was served and wrote, and what it would be given now."""

from __future__ import annotations

from functools import partial

from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.content import Content
from textual.widget import Widget

from carnet.notebook import pushes
from carnet.store.model import Session
from carnet.upkeep import session_report, undo
from carnet.upkeep.session_report import Activity
from carnet_tui import formats
from carnet_tui.actions import Action, declare
from carnet_tui.dialogs import Confirm
from carnet_tui.formats import session_name
from carnet_tui.sanitize import shown
from carnet_tui.views.agents import lines as agent_lines
from carnet_tui.views.agents.facts import FOUND_NOTHING, Fact, SessionFacts, Steps, plan_lines, session_facts
from carnet_tui.views.base import View
from carnet_tui.widgets.item_list import ItemList
from carnet_tui.widgets.label import Label, set_titles
from carnet_tui.widgets.text_pane import TextPane

_EMPTY = Content.assemble(
    ("No sessions yet\n\n", "bold $primary"),
    ("Start an agent with the notebook:\n", "$muted"),
    ("carnet run -- claude", "$accent"),
)
_IDLE = Content.styled(
    "It has not written or been served anything. Plain file reads cannot be seen.", "$muted"
)
_OFF = Content.styled("Nothing: the project is off.", "$warning")


class AgentsView(View):
    LEGEND = agent_lines.LEGEND
    BINDINGS = declare(
        "agents",
        "Agents",
        Action("briefing", "b", "What it would be given now", "briefing", rank=15),
        Action("mute", "m", "Stop pushing this note on this cue, or undo that", "mute", rank=8),
        Action("undo", "u", "Undo the session, after showing the plan", "undo session", rank=20),
        Action("next_pane", "tab", "Next pane", "pane", rank=40, call="turn(1)"),
        Action("previous_pane", "shift+tab", "Previous pane", call="turn(-1)"),
        Action("copy", "y", "Copy the briefing", "copy", rank=60),
        Action("back", "q,escape", "Back to the sessions", "back", rank=5),
    )

    def __init__(self, *, id: str) -> None:
        super().__init__(id=id)
        self.rows: ItemList[Activity] = ItemList(
            lambda each: each.session.id,
            self._row,
            moved=self._show_current,
            opened=lambda _: self._focus_pane(self.activity),
        )
        self.activity, self.left_out = self._facts(_IDLE), self._facts(Content())
        self.activity.verb = self.left_out.verb = "read"
        self.briefing = TextPane(gutter=2)
        self._session_facts: SessionFacts | None = None
        self._with_branch = False
        self._heading = Label(id="heading")
        self._panes: dict[Widget, Vertical] = {
            self.rows: Vertical(self._heading, self.rows, id="sessions", classes="pane"),
            self.activity: Vertical(self.activity, id="activity", classes="pane"),
            self.briefing: Vertical(self.briefing, id="briefing", classes="pane"),
            self.left_out: Vertical(self.left_out, id="left-out", classes="pane"),
        }

    def _row(self, activity: Activity, width: int) -> Content:
        return agent_lines.session_line(activity, width, self.worker.clock(), with_branch=self._with_branch)

    def _facts(self, empty: Content) -> ItemList[Fact]:
        return ItemList(
            lambda fact: fact.key,
            lambda fact, width: agent_lines.fact_line(fact, width, self.worker.clock()),
            moved=self.refresh_bindings,
            opened=self._open,
            inert=lambda fact: not fact.name,
            empty=empty,
        )

    def compose(self) -> ComposeResult:
        sessions, activity, briefing, left_out = self._panes.values()
        yield sessions
        yield Container(activity, Vertical(briefing, left_out, id="given"), classes="panes")
        yield Label(_EMPTY, classes="notice")

    def enter(self) -> None:
        self._focus_pane(self.rows)

    def tick(self) -> None:
        """Read the sessions again. An agent's read causes no sync pass, so the view has to poll."""
        self.worker.ask(self, session_report.every_session, self._list, key="sessions")

    def remark(self) -> Content:
        if not (session := self._session):
            return Content()
        branch = f" on {session.branch}" if self._with_branch and session.branch else ""
        return shown(f"{session.id} in {session.checkout.name}{branch}", "$muted")

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw_heading)

    @property
    def _session(self) -> Session | None:
        return self.rows.current.session if self.rows.current else None

    def _draw_heading(self) -> None:
        if width := self.rows.scrollable_content_region.width:
            self._heading.show(" " + agent_lines.heading(width - 1))

    def _list(self, found: list[Activity]) -> None:
        self.set_class(not found, "-bare")
        self._with_branch = formats.several(each.session.branch for each in found)
        if found != self.rows.items:
            self._panes[self.rows].styles.height = len(found) + 3
            self.rows.show(found)
            self.call_after_refresh(self._draw_heading)
        running = sum(not each.session.ended for each in found)
        set_titles(
            self._panes[self.rows], Content(formats.count(len(found), "session")), f"{running} running"
        )
        wanted, self.wanted = self.wanted, None
        if wanted and not self.rows.go_to(wanted):
            self.app.say("There is no record of that session in this notebook.", severity="warning")
        self.rows.redraw()
        self._show_current()

    def _show_current(self) -> None:
        if session := self._session:
            self.worker.ask(self, partial(session_facts, session=session), self._show, key="facts")
        self.post_message(self.Remarked())

    def _show(self, found: SessionFacts) -> None:
        before, self._session_facts = self._session_facts, found
        if found != before:
            other = not before or before.session.id != found.session.id
            self.activity.show(found.activity, from_top=other)
            self.left_out.show(found.left_out, from_top=other)
            self.briefing.show(agent_lines.briefing_text(found.briefing) or _OFF)
            name, left_out = session_name(found.session.id), self._panes[self.left_out]
            set_titles(self._panes[self.activity], shown(name))
            size = formats.count(len(found.briefing), "character")
            set_titles(self._panes[self.briefing], shown(f"{name} would be given now"), size)
            set_titles(left_out, Content("Left out, and why"))
            if not found.left_out and self.left_out.has_focus:
                self._focus_pane(self.briefing)
            left_out.display, left_out.styles.height = bool(found.left_out), len(found.left_out) + 2
            self.refresh_bindings()
        self.activity.redraw()
        self._draw_heading()

    def _open(self, fact: Fact) -> None:
        if fact.note:
            self.app.show_note(fact.note.id)
        elif fact.heading == FOUND_NOTHING:
            self.app.say(f"Nothing was found for: {fact.name}")
        else:
            self.app.show_view("rows", fact.name)

    def _focus_pane(self, widget: Widget) -> None:
        self.set_class(widget is not self.rows, "-inside")
        self.set_class(widget in (self.briefing, self.left_out), "-given")
        self.screen.set_focus(widget)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        focused = self.screen.focused
        match action:
            case "back":
                return focused is not self.rows
            case "mute":
                fact = self.activity.current
                return focused is self.activity and bool(fact and fact.pushed)
            case "briefing":
                return bool(self._session_facts) and focused is not self.briefing
            case "copy":
                return bool(self._session_facts and self._session_facts.briefing) and focused is self.briefing
        return self._session is not None

    def hint_mute(self) -> str:
        pushed = self.activity.current and self.activity.current.pushed
        return "unmute" if pushed and pushed.is_muted else "mute"

    def action_mute(self) -> None:
        if (fact := self.activity.current) and fact.pushed:
            name, push = fact.name, fact.pushed.push
            self.worker.change(
                self,
                partial(pushes.toggle_mute, push=push),
                lambda is_muted: self.app.say(formats.mute_outcome(name, push, is_muted)),
            )
            self._show_current()

    def action_turn(self, steps: int) -> None:
        order = [widget for widget, pane in self._panes.items() if pane.display]
        at = order.index(self.screen.focused) if self.screen.focused in order else 0
        self._focus_pane(order[(at + steps) % len(order)])

    def action_briefing(self) -> None:
        self._focus_pane(self.briefing)

    def action_back(self) -> None:
        self._focus_pane(self.rows)

    def action_copy(self) -> None:
        if self._session_facts:
            self.app.copy(self._session_facts.briefing, "the briefing")

    def action_undo(self) -> None:
        if session := self._session:
            self.worker.ask(
                self,
                lambda book: plan_lines(book, undo.plan(book, session)),
                partial(self._propose, session),
                key="plan",
            )

    def _propose(self, session: Session, steps: list[tuple[str, str, str]]) -> None:
        name = session_name(session.id)

        def told(done: Steps) -> None:
            spared = sum(step.action == "spared" for step in done)
            taken = formats.count(len(done) - spared, "change")
            self.app.say(f"Undid {taken} of {name}{f', and spared {spared:,}' if spared else ''}.")
            self.tick()

        def carry_out() -> None:
            self.worker.change(self, partial(undo.undo, session=session), told)

        if all(action == "spared" for _, action, _ in steps):
            why = f" {steps[0][0]}: {steps[0][2]}." if steps else ""
            self.app.say(f"{name} has left nothing to undo.{why}")
        else:
            body = agent_lines.plan_text(steps, running=not session.ended)
            self.app.open_dialog(Confirm(f"Undo {name}?", body, carry_out, verb="undo", danger=True))
