"""The Notes view: the list, search as you type, and the note under the cursor."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical
from textual.content import Content
from textual.widgets import Input

from carnet.notebook import find
from carnet.notes.model import Note
from carnet.store.event_table import Event
from carnet_tui import words
from carnet_tui.actions import Action, declare
from carnet_tui.look import SIGNS
from carnet_tui.state import State
from carnet_tui.text import shown
from carnet_tui.views.base import View
from carnet_tui.views.note_pane import NotePane
from carnet_tui.views.note_row import LEGEND, note_row
from carnet_tui.widgets.field import Field
from carnet_tui.widgets.label import Label
from carnet_tui.widgets.rows import Rows

_FIRST_STEPS = (
    ("Start an agent with the notebook:", "carnet run -- claude"),
    ("Write a note yourself:", "carnet add"),
    ("Bring in Claude Code's memory:", "carnet import"),
)


class SearchBox(Field):
    BINDINGS = declare(
        "search",
        "Search",
        Action("accept", "enter", "Go to the matches", "done", rank=10),
        Action("next", "down,ctrl+n", "Next match", call="step(1)"),
        Action("previous", "up,ctrl+p", "Previous match", call="step(-1)"),
    )

    def __init__(self, rows: Rows[Note]) -> None:
        super().__init__(placeholder="search")
        self._rows = rows

    def action_accept(self) -> None:
        self.screen.set_focus(self._rows)

    def action_step(self, lines: int) -> None:
        self._rows.action_step(lines)


class NotesView(View):
    LEGEND = LEGEND
    BINDINGS = declare(
        "notes",
        "Notes",
        Action("search", "slash", "Search as you type", "search", rank=20),
        Action("other_pane", "tab,shift+tab", "Switch between list and note"),
        Action("back", "q,escape", "Back, or clear the search", "back", rank=5),
    )

    def __init__(self, *, id: str) -> None:
        super().__init__(id=id)
        self.rows: Rows[Note] = Rows(lambda note: note.id, self._row, moved=self._look, opened=self._open)
        self.box = SearchBox(self.rows)
        self.pane = NotePane(self.desk)
        self.unseen: set[str] = set()
        self._notes: Sequence[Note] | None = None
        self._query = ""
        """What the list shows now, which lags behind the box while a search runs."""
        self._listing = Vertical(id="listing", classes="pane")
        self._empty = Label(id="empty")

    def compose(self) -> ComposeResult:
        yield Horizontal(Label(Content("/"), id="prompt"), self.box, id="search")
        with Container(classes="panes"):
            with self._listing:
                yield from (self.rows, self._empty)
            yield self.pane.add_class("-behind")

    def enter(self) -> None:
        self._turn_to(note=False)

    def reveal(self, target: str) -> None:
        self.box.value = ""
        self._find()
        if self.rows.go_to(target):
            self._open()

    def follow(self, state: State, news: Sequence[Event]) -> None:
        if state.notes == self._notes:
            return
        if self._notes is not None:
            known = {(note.id, note.revision) for note in self._notes}
            self.unseen |= {note.id for note in state.notes if (note.id, note.revision) not in known}
            self.unseen &= {note.id for note in state.notes}
        self._notes = state.notes
        self._find()

    def tick(self) -> None:
        self.rows.redraw()
        self.pane.tick()

    def remark(self) -> Content:
        return Content.styled(f"{SIGNS.new} {len(self.unseen)} new" if self.unseen else "", "bold $accent")

    @on(Input.Changed)
    def _find(self) -> None:
        if query := self.box.value.strip():
            job = partial(find.search, query=query, prefix=True)
            self.desk.ask(self, job, partial(self._list, query), key="search")
        elif self._notes is not None:
            self._list("", self._notes)
        self.refresh_bindings()

    def _list(self, query: str, notes: Sequence[Note]) -> None:
        if query != self.box.value.strip():
            return
        self.rows.show(notes, from_top=bool(query) and query != self._query)
        self._query = query
        total = words.count(len(self._notes or ()), "note")
        self._listing.border_title = f"{len(notes):,} of {total}" if query else total
        self._empty.show(_no_match(query) if query else _no_notes())
        self.set_class(not notes, "-empty")
        self.set_class(not self._notes, "-bare")
        if not notes and self.pane.document.has_focus:
            self._turn_to(note=False)
        self._show_current()

    def _row(self, note: Note, width: int) -> Content:
        return note_row(note, width, self.desk.clock(), query=self._query, new=note.id in self.unseen)

    def _show_current(self) -> None:
        place = f"{self.rows.index + 1}/{len(self.rows.items)}" if self.rows.items else None
        self._listing.border_subtitle = place
        self.pane.show(self.rows.current, self._query)
        self.post_message(self.Remarked())

    def _look(self) -> None:
        if note := self.rows.current:
            self.unseen.discard(note.id)
        self.rows.redraw()
        self._show_current()

    def _open(self) -> None:
        if self.rows.current:
            self._turn_to(note=True)
            self._look()

    def _turn_to(self, *, note: bool) -> None:
        self._listing.set_class(note, "-behind")
        self.pane.set_class(not note, "-behind")
        self.screen.set_focus(self.pane.document if note else self.rows)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "back":
            return bool(self.box.value) or self.screen.focused is not self.rows
        return True

    def action_search(self) -> None:
        self._turn_to(note=False)
        self.screen.set_focus(self.box)

    def action_other_pane(self) -> None:
        if self.screen.focused is self.rows:
            self._open()
        else:
            self._turn_to(note=False)

    def action_back(self) -> None:
        if self.screen.focused is not self.pane.document:
            self.box.value = ""
        self._turn_to(note=False)


def _no_match(query: str) -> Content:
    return Content.assemble("No note matches ", shown(query, "bold"), ".\n", ("Try other words.", "$muted"))


def _no_notes() -> Content:
    steps = [
        Content.assemble((f"{step}\n", "$muted"), (command, "$accent")) for step, command in _FIRST_STEPS
    ]
    opening = Content.assemble(("No notes yet\n", "bold $primary"), "They appear here as they arrive.")
    return Content("\n\n").join([opening, *steps])
