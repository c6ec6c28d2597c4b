"""What shows where there is no project: what Carnet is, switching it on, and the other projects."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content

from carnet.errors import Invalid
from carnet.store import project_setup, projects
from carnet_tui import projects as switcher
from carnet_tui.rich_formats import paragraphs, short_path
from carnet_tui.sanitize import fitted, shown, spread
from carnet_tui.views.base import View
from carnet_tui.widgets.item_list import Heading, ItemList
from carnet_tui.widgets.label import Label

_ABOUT = (
    "Carnet is a notebook that a project's coding agents share, so that none has to find out again what "
    "another has learned."
)
_LABEL, _ROOM_FOR_DETAIL = 22, 46


@dataclass(frozen=True)
class Option:
    id: str
    label: str
    detail: str
    outcome: str
    take: Callable[[], object] = field(compare=False)
    aside: str = ""


class WelcomeView(View):
    def __init__(self, *, id: str) -> None:
        super().__init__(id=id)
        self.rows: ItemList[Option] = ItemList(
            lambda line: line.id,
            _row,
            moved=self._show_current,
            opened=lambda option: option.take(),
            verb="choose",
        )
        self._lead, self._outcome = Label(classes="lead"), Label(classes="outcome")

    def compose(self) -> ComposeResult:
        card = Vertical(self._lead, self.rows, self._outcome, classes="card")
        card.border_title = "Carnet"
        yield card

    def tick(self) -> None:
        """Someone may run `carnet on` in another terminal meanwhile."""
        self.app.attempt(self, self._survey, self._show)

    def _survey(self) -> tuple[Content, list[Option | Heading]]:
        home, folder = self.app.home, self.app.folder
        every, damaged = projects.survey(home)
        here = projects.locate(every, folder)
        lines: list[Option | Heading] = []
        with suppress(Invalid):  # The folder is gone, or a damaged record may be its project's.
            lines += [] if here else self._ways_to_start()
        if every:
            lines += [*([Heading()] if lines else []), Heading("Open a project", style="$muted")]
        for project in every:
            where, take = switcher.whereabouts(project), partial(switcher.switch_to, self.app, project.id)
            lines.append(Option(project.id, project.name, where, where, take, "" if project.on else "off"))
        headline = Content.styled("No project is open" if here else "No project here", "bold $primary")
        return paragraphs(headline, _ABOUT, *(shown(str(each), "$error") for each in damaged[:1])), lines

    def _ways_to_start(self) -> list[Option]:
        app = self.app
        if project_setup.existing(app.home, app.folder):
            return []
        where = short_path(project_setup.folder_for(app.folder))
        outcome = f"Starts an empty notebook for {where}, and writes nothing there."
        options = [Option("on", "Switch on here", where, outcome, partial(switcher.switch_on, app))]
        if moved := project_setup.moved_here(app.home, app.folder):
            name, old = moved[0].name, short_path(moved[1])
            outcome = f"{name} was in {old}, which is gone. Its notebook comes here."
            take = partial(switcher.reattach, app, moved[0].id, moved[1])
            options.insert(0, Option("moved", f"Re-attach {name}", f"was in {old}", outcome, take))
        return options

    def _show(self, surveyed: tuple[Content, list[Option | Heading]]) -> None:
        lead, lines = surveyed
        self._lead.show(lead)
        if lines != self.rows.items:
            self.rows.styles.max_height = max(1, len(lines))
            self.rows.show(lines)
            self._show_current()

    def _show_current(self) -> None:
        option = self.rows.current
        self._outcome.show(shown(option.outcome if option else "", "$muted"))


def _row(line: Option, width: int) -> Content:
    left = shown(line.label, "bold")
    if width >= _ROOM_FOR_DETAIL:
        left = fitted(left, _LABEL) + " " + shown(line.detail, "$muted")
    return spread(left, shown(line.aside, "$error").pad(1, 1), width)
