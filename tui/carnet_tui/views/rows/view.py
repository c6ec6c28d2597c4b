"""The Rows view: the row documents, the rows of one, and a row in full."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.content import Content
from textual.widget import Widget

from carnet.notebook import rows
from carnet.store.row_model import COMPLETE, Document, Row
from carnet_tui import formats
from carnet_tui.actions import Action, declare
from carnet_tui.dialogs import Confirm
from carnet_tui.sanitize import shown, spread
from carnet_tui.views.base import View
from carnet_tui.views.rows import table as row_table
from carnet_tui.views.rows.table import Table
from carnet_tui.widgets.item_list import ItemList
from carnet_tui.widgets.label import Label, set_titles
from carnet_tui.widgets.text_pane import TextPane

_EMPTY = Content.assemble(
    ("No row documents yet\n\n", "bold $primary"),
    "They are small tables that agents keep together, such as a list of tasks.\n",
    ("Ask an agent to make one with ", "$muted"),
    ("document_write", "$accent"),
)
_MOST_NAMED = 8


class RowsView(View):
    LEGEND = row_table.LEGEND
    BINDINGS = declare(
        "rows",
        "Rows",
        Action("complete", "c", "Mark complete, or reopen", "complete", rank=15),
        Action("all", "a", "All rows, or the open ones", "all", rank=18),
        Action("remove", "d", "Remove", "remove", rank=20),
        Action("copy", "y", "Copy as JSON", "copy", rank=60),
        Action("next_pane", "tab", "Next pane", call="turn(1)"),
        Action("previous_pane", "shift+tab", "Previous pane", call="turn(-1)"),
        Action("back", "q,escape", "Back", "back", rank=5),
    )

    def __init__(self, *, id: str) -> None:
        super().__init__(id=id)
        self.documents: ItemList[Document] = ItemList(
            lambda each: each.name, _document_line, moved=self._read, opened=lambda _: self.action_turn(1)
        )
        self.rows: ItemList[Row] = ItemList(
            lambda row: row.id,
            lambda row, width: row_table.row_line(self._table, row, width),
            moved=self._show_current,
            opened=lambda _: self.action_turn(1),
            marked=self._show_current,
            empty=Content.styled("Every row is complete.", "$muted"),
        )
        self.full = TextPane(gutter=2)
        self._table = Table(Document(""))
        self._only_open = True
        self._generation: str | None = None
        self._heading = Label(id="heading")
        self._panes: dict[Widget, Vertical] = {
            self.documents: Vertical(self.documents, id="documents", classes="pane"),
            self.rows: Vertical(self._heading, self.rows, id="table", classes="pane"),
            self.full: Vertical(self.full, id="full", classes="pane"),
        }

    def compose(self) -> ComposeResult:
        documents, table, full = self._panes.values()
        yield Container(documents, Vertical(table, full, id="document"), classes="panes")
        yield Label(_EMPTY, classes="notice")

    def enter(self) -> None:
        self._generation = None
        self._focus_pane(self.documents)

    def tick(self) -> None:
        """Poll for changed rows, since an undo leaves no event. If none changed, it is one small query."""
        self.worker.ask(
            self, partial(rows.documents_if_changed, generation=self._generation), self._list, key="documents"
        )

    def remark(self) -> Content:
        marked = len(self.rows.marks)
        return Content.styled(f"{marked:,} marked" if marked else "", "bold $accent")

    def on_resize(self) -> None:
        self.call_after_refresh(self._show_current)

    def _list(self, found: tuple[str, list[Document]] | None) -> None:
        if found:
            self._generation, documents = found
            self.documents.show(documents)
            self.set_class(not documents, "-bare")
            set_titles(self._panes[self.documents], Content(formats.count(len(documents), "document")))
            if not documents:
                self._focus_pane(self.documents)
            self._read()
        wanted, self.wanted = self.wanted, None
        if wanted and self.documents.go_to(wanted):
            self._focus_pane(self.rows)
        self._show_current()

    def _read(self) -> None:
        if document := self.documents.current:
            job = partial(row_table.read_table, document=document, only_open=self._only_open)
            self.worker.ask(self, job, self._show, key="table")
        else:
            self._show(Table(Document("")))

    def _show(self, table: Table) -> None:
        other, self._table = table.document.name != self._table.document.name, table
        if other:
            self.rows.set_marks()
        self.rows.show(table.rows, from_top=other)
        self._show_current()

    def _show_current(self) -> None:
        table, row = self._table, self.rows.current
        width = max(1, self.rows.scrollable_content_region.width - 2)
        self._heading.show(row_table.heading(table, width).pad_left(2))
        document, hidden = table.document, row_table.hidden_columns(table, width)
        listed = f"{document.open:,} open" if self._only_open else f"all {document.rows:,}"
        place = [f"+{formats.count(hidden, 'column')}"] if hidden else []
        if row:
            place.append(f"{self.rows.index + 1:,}/{len(table.rows):,}")
        set_titles(self._panes[self.rows], shown(f"{document.name}: {listed}"), ", ".join(place))
        self.full.show(row_table.in_full(table, row) if row else Content())
        byline = row_table.byline(row, self.worker.clock()) if row else ""
        set_titles(self._panes[self.full], Content(f"Row {row.id}" if row else "Row"), byline)
        self.refresh_bindings()
        self.post_message(self.Remarked())

    def _focus_pane(self, widget: Widget) -> None:
        for each, pane in self._panes.items():
            pane.set_class(each is not widget, "-behind")
        self.set_class(widget is self.documents, "-choosing")
        self.set_class(widget is self.full, "-reading")
        self.screen.set_focus(widget)
        self.call_after_refresh(self._show_current)

    @property
    def _targets(self) -> list[Row]:
        """The rows that a key acts on. Empty until the table has the focus and shows the chosen document."""
        chosen, focused = self.documents.current, self.screen.focused
        if focused is self.documents or not chosen or chosen.name != self._table.document.name:
            return []
        return self.rows.targets if focused is self.rows else list(filter(None, [self.rows.current]))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("complete", "remove", "copy"):
            return bool(self._targets)
        if action == "back":
            return self.screen.focused is not self.documents
        return bool(self.documents.items)

    def _counted(self, verb: str) -> str:
        return f"{verb} {number:,}" if (number := len(self._targets)) > 1 else verb

    def hint_complete(self) -> str:
        return self._counted("reopen" if all(row.status == COMPLETE for row in self._targets) else "complete")

    def hint_remove(self) -> str:
        return self._counted("remove")

    def hint_all(self) -> str:
        return "all rows" if self._only_open else "open rows"

    def action_turn(self, steps: int) -> None:
        order = list(self._panes)
        at = order.index(self.screen.focused) if self.screen.focused in order else 0
        self._focus_pane(order[(at + steps) % len(order)])

    def action_back(self) -> None:
        self.action_turn(-1)

    def action_all(self) -> None:
        self._only_open = not self._only_open
        self._read()

    def action_copy(self) -> None:
        lines = [json.dumps({"id": row.id, **row.cells}, ensure_ascii=False) for row in self._targets]
        self.app.copy("\n".join(lines), formats.count(len(lines), "row"))

    def action_complete(self) -> None:
        still_open = [row for row in self._targets if row.status != COMPLETE]
        job = partial(
            rows.set_complete,
            name=self._table.document.name,
            chosen=still_open or self._targets,
            complete=bool(still_open),
        )
        self.worker.change(self, job, partial(self._changed, "Completed" if still_open else "Reopened"))

    def action_remove(self) -> None:
        table, chosen = self._table, self._targets
        lines = [row_table.row_line(table, row, 52).rstrip() for row in chosen[:_MOST_NAMED]]
        if len(chosen) > _MOST_NAMED:
            lines.append(Content(f"and {len(chosen) - _MOST_NAMED:,} more"))
        body = Content("\n").join([*lines, Content(), Content("Rows have no trash. This cannot be undone.")])
        job = partial(rows.remove, name=table.document.name, ids=[row.id for row in chosen])
        remove = partial(self.worker.change, self, job, partial(self._changed, "Removed"))
        title = f"Remove {formats.count(len(chosen), 'row')}?"
        self.app.open_dialog(Confirm(title, body, remove, verb="remove", danger=True))

    def _changed(self, verb: str, changed: Sequence[Row]) -> None:
        self.rows.set_marks()
        self.app.say(
            f"{verb} {formats.count(len(changed), 'row') if changed[1:] else f'row {changed[0].id}'}."
        )
        self.tick()


def _document_line(document: Document, width: int) -> Content:
    counts = Content.assemble(
        (f" {document.open:,}", "$accent" if document.open else "$muted"), (f"/{document.rows:,} ", "$muted")
    )
    return spread(shown(document.name), counts, width)
