"""The Settings view. A new section is a function from a book to its lines, and one entry in `SECTIONS`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content

from carnet.errors import CarnetError
from carnet.notebook.book import Book
from carnet.request.steps import safe_errors
from carnet_tui.actions import Action, declare
from carnet_tui.notebook_worker import Failed
from carnet_tui.sanitize import as_content, shown, spread
from carnet_tui.theme import SIGNS
from carnet_tui.views.base import View
from carnet_tui.views.settings import lines as settings_lines
from carnet_tui.views.settings import meaning as settings_meaning
from carnet_tui.views.settings import project as settings_project
from carnet_tui.views.settings import secrets as settings_secrets
from carnet_tui.views.settings.lines import Line
from carnet_tui.widgets.item_list import Heading, ItemList
from carnet_tui.widgets.split import Detail, Split

SECTIONS: dict[str, Callable[[Book], list[Line]]] = {
    "Project": settings_project.project,
    "Notebook": settings_lines.general,
    "Search": settings_meaning.meaning,
    "Retention": settings_lines.retention,
    "Stored secrets": settings_secrets.secrets,
    "Import": settings_project.imports,
    "Team": settings_project.team,
    "Appearance": settings_project.appearance,
    "Start over": settings_project.danger,
}
"""By title. Each is called in the worker's thread whenever the view is read again."""


class SettingsView(View):
    """`reveal` takes the id of a line."""

    BINDINGS = declare(
        "settings",
        "Settings",
        Action("next_section", "right_square_bracket", "Next section", "section", 60, "section(1)"),
        Action("previous_section", "left_square_bracket", "Previous section", call="section(-1)"),
        Action("switch", "", "Switch Carnet on or off", call="line('on')"),
        Action("instructions", "y", "Copy the instructions for agents", call="line('instructions')"),
        Action("rename", "", "Rename the project", call="line('name')"),
        Action("add_secret", "", "Store a secret", call="line('add secret')"),
        Action("clear", "", "Clear the notebook", call="line('clear')"),
    )

    def __init__(self, *, id: str) -> None:
        super().__init__(id=id)
        self.rows: ItemList[Line] = ItemList(
            lambda line: line.id,
            _row,
            moved=self._show_detail,
            opened=lambda line: line.act(self),
        )
        self.detail = Detail()
        listing = Vertical(self.rows, classes="pane listing")
        listing.border_title = "Settings"
        self.split = Split(listing, self.detail, verb="read")

    def compose(self) -> ComposeResult:
        yield self.split

    def enter(self) -> None:
        self.split.turn(second=False)

    def tick(self) -> None:
        self.worker.ask(self, _read, self._list, key="lines")

    def change(self, job: Callable[[Book], object], said: str = "", *, failed: Failed | None = None) -> None:
        """Run a line's change, and then tell the person `said`, if there is anything to say."""
        self.worker.change(self, job, lambda _: self.app.say(said) if said else None, failed=failed)
        self.tick()

    def _list(self, lines: list[Line | Heading]) -> None:
        if lines != self.rows.items:
            self.rows.show(lines)
        if self.wanted:
            self.rows.go_to(self.wanted)
        self.wanted = None
        self._show_detail()

    def _show_detail(self) -> None:
        if line := self.rows.current:
            self.detail.show(line.label, as_content(line.about, lines=True))
            if self.rows.verb != line.verb:
                self.rows.verb = line.verb
                self.refresh_bindings()

    def action_line(self, line_id: str) -> None:
        if self.rows.go_to(line_id):
            self.rows.action_open()

    def action_section(self, step: int) -> None:
        starts = [
            at + 1 for at, line in enumerate(self.rows.items) if isinstance(line, Heading) and line.title
        ]
        if starts:
            here = sum(start <= self.rows.index for start in starts) - 1
            self.rows.move_to(starts[(here + step) % len(starts)])


def _read(book: Book) -> list[Line | Heading]:
    lines: list[Line | Heading] = []
    for title, section in SECTIONS.items():
        try:
            with safe_errors(book.home):
                inside = section(book)
        except CarnetError as error:  # One section's trouble must not hide the rest.
            tell = partial(_complain, str(error))
            inside = [Line(title, "Cannot be read", "", str(error), tell, "why", danger=True)]
        lines += [Heading(), Heading(title), *inside] if inside else []
    return lines[1:]


def _complain(problem: str, view: SettingsView) -> None:
    view.app.complain(problem)


def _row(line: Line, width: int) -> Content:
    if isinstance(line.value, bool):
        value = shown(f"{SIGNS.fresh} on", "bold $success") if line.value else shown("off", "$muted")
    else:
        value = shown(line.value, "$secondary") or shown(SIGNS.link_out, "$muted")
    label = shown(line.label, "$error" if line.danger else "").pad_left(1)
    return spread(label, value.truncate(width // 2, ellipsis=True).pad(1, 1), width)
