"""Sharing with a team: the list in which a person ticks the notes that go."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content

from carnet.errors import Invalid
from carnet.notebook.book import Book
from carnet.sources.team import team_folder
from carnet.upkeep import share
from carnet.upkeep.share import Change, Plan
from carnet_tui.actions import Action, declare
from carnet_tui.dialogs import Dialog
from carnet_tui.formats import count
from carnet_tui.notebook_app import NotebookApp
from carnet_tui.rich_formats import paragraphs, short_path
from carnet_tui.sanitize import shown, spread
from carnet_tui.theme import SIGNS
from carnet_tui.widgets.item_list import Heading, ItemList
from carnet_tui.widgets.label import Label
from carnet_tui.widgets.split import Detail, Split

_LEAD = "Tick what teammates may see. The rest is kept back until you tick it."
_COLOURS = {"added": "$success", "changed": "$warning", "deleted": "$error"}


def choose(app: NotebookApp) -> None:
    def plans(book: Book) -> list[Plan]:
        usual = share.plan(book)
        with suppress(Invalid):  # Such as in a worktree of another of a hub's repositories.
            if team_folder.here(book, usual.source).folder != usual.source.folder:
                return [usual, share.plan(book, here=True)]
        return [usual]

    def offer(found: list[Plan]) -> None:
        if any(each.offered or each.skipped for each in found):
            app.open_dialog(ShareList(found, write))
        else:
            app.say("Nothing new to share.")

    def write(chosen: Plan) -> None:
        said = "Nothing was shared."
        if chosen.changes:
            folder = short_path(chosen.target.folder)
            said = f"Wrote {count(len(chosen.changes), 'file')}. Commit {folder} to share."
        if chosen.kept_back:
            said += f" Kept back {count(len(chosen.kept_back), 'note')}."
        app.worker.change(app, partial(share.share, planned=chosen), lambda _: app.say(said))

    app.worker.ask(app, plans, offer, key="share")


class ShareList(Dialog):
    """`plans` has the plan for the usual folder and, in a worktree, the one for that."""

    BINDINGS = declare(
        "share",
        "Share",
        Action("tick", "space", "Tick or untick", "tick", rank=6),
        Action("tick_all", "a,ctrl+a", "Tick all, or none", "all", rank=20),
        Action("other_folder", "w", "Write into this worktree, or the main checkout", "worktree", rank=15),
    )

    def __init__(self, plans: list[Plan], then: Callable[[Plan], object]) -> None:
        super().__init__("Share with your team")
        self._plans, self._then = plans, then
        self._ticked = {each.note for plan in plans for each in plan.changes}
        self._intro = Label(classes="intro")
        self.rows: ItemList[Change] = ItemList(
            lambda each: each.note, self._row, moved=self._show_current, opened=lambda _: self._accept()
        )
        self.detail = Detail()

    def parts(self) -> ComposeResult:
        yield self._intro
        yield Split(Vertical(self.rows, classes="pane listing"), self.detail, verb="read")

    def on_mount(self) -> None:
        self._show_plan()

    def first_focus(self) -> ItemList[Change]:
        return self.rows

    @property
    def _chosen(self) -> Plan:
        return self._plans[0].choosing(self._ticked)

    def _show_plan(self) -> None:
        plan = self._plans[0]
        self._intro.show(shown(f"{_LEAD}\nInto {short_path(plan.target.folder)}", "$muted", lines=True))
        lines: list[Change | Heading] = []
        for title, inside in (
            ("Notes", plan.changes),
            ("Kept back", plan.kept_back),
            ("Cannot go", plan.skipped),
        ):
            lines += (
                [Heading(), Heading(title, f"{len(inside):,}", "bold $primary"), *inside] if inside else []
            )
        self.rows.show(lines[1:])
        self._show_current()

    def _row(self, change: Change, width: int) -> Content:
        if change.action == "skipped":
            return spread(Content.styled(" -  ", "bold $warning") + shown(change.name), Content(), width)
        tick = (SIGNS.mark if change.note in self._ticked else " ", "bold $accent")
        left = Content.assemble(("[", "$muted"), tick, ("] ", "$muted"), shown(change.name))
        return spread(left, shown(change.action, _COLOURS[change.action]).pad(1, 1), width)

    def _show_current(self) -> None:
        change, chosen = self.rows.current, self._chosen
        if change is None:
            self.detail.show("", shown("There is nothing new to write into this folder."))
        elif change.action == "skipped":
            self.detail.show(change.name, shown(f"It cannot go now: {change.reason}.", "$warning"))
        elif change.action == "deleted":
            self.detail.show(
                change.name, shown("Teammates get a file with no text, which moves it to their trash.")
            )
        else:
            head, _, body = change.text.removeprefix("---\n").partition("\n---\n")
            self.detail.show(
                change.name, paragraphs(shown(body.strip(), lines=True), shown(head, "$muted", lines=True))
            )
        self.frame.border_subtitle = f"{len(chosen.changes):,} of {len(chosen.offered):,} ticked"
        self.rows.verb = f"share {len(chosen.changes):,}" if chosen.changes else "keep all back"
        self.rows.redraw()
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "other_folder":
            return len(self._plans) > 1
        return bool(self._plans[0].offered) or not action.startswith("tick")

    def hint_other_folder(self) -> str:
        return "worktree" if self._plans[0].target == self._plans[0].source else "main checkout"

    def action_other_folder(self) -> None:
        self._plans.reverse()
        self._show_plan()

    def action_tick(self) -> None:
        if (change := self.rows.current) and change.action != "skipped":
            self._ticked ^= {change.note}
            self.rows.action_step(1)
            self._show_current()

    def action_tick_all(self) -> None:
        every = {each.note for each in self._plans[0].offered}
        self._ticked = self._ticked - every if every <= self._ticked else self._ticked | every
        self._show_current()

    def _accept(self) -> None:
        self.close()
        self._then(self._chosen)
