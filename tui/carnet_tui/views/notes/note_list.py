"""The list of notes, or of the trash, as the search box and the order make it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.timer import Timer

from carnet.notebook import orders
from carnet.notebook.book import Book
from carnet.notes import query
from carnet.notes.model import CheckedNote, Note
from carnet_tui import formats
from carnet_tui.notebook_worker import NotebookWorker
from carnet_tui.sanitize import shown
from carnet_tui.views.note_row import Columns, note_row
from carnet_tui.views.notes import matches
from carnet_tui.views.notes.matches import Matches
from carnet_tui.widgets.item_list import ItemList
from carnet_tui.widgets.label import Label

ORDERS = {
    None: "pinned, then newest",
    "oldest": "oldest first",
    "name": "by name",
    "type": "by type",
    "author": "by author",
    "stale": "stale first",
    "size": "largest first",
    "use": "most used first",
}
_FIRST_STEPS = (
    ("Start an agent with the notebook:", "carnet run -- claude"),
    ("Write a note yourself:", "carnet add"),
    ("Bring in Claude Code's memory:", "carnet import"),
)
_VECTORS_DUE = 1.0


class Listing(Vertical):
    """`changed` is called when the notes listed, the cursor or the marks have."""

    def __init__(
        self, worker: NotebookWorker, changed: Callable[[], object], opened: Callable[[], object]
    ) -> None:
        super().__init__(id="listing", classes="pane")
        self.rows: ItemList[CheckedNote] = ItemList(
            lambda note: note.id, self._row, moved=self.mark_seen, opened=lambda _: opened(), marked=changed
        )
        self.notes: Sequence[CheckedNote] | None = None
        self.trash: Sequence[CheckedNote] | None = None
        """None while the live notes are listed."""
        self.order: str | None = None
        self.title = ""
        self.unseen: set[str] = set()
        self.shown = Matches()
        """What the list shows now, which lags behind the box while a search runs."""
        self._worker, self._changed = worker, changed
        self._typed = self._listed = ""
        self._found: Matches | None = None
        """The engine's answer for what is typed, once it has come."""
        self._use: orders.Use = {}
        self._columns = Columns()
        self._retry: Timer | None = None
        self._own: set[tuple[str, int]] = set()
        self._were_new: set[str] = set()
        """Notes that were new during this search, so that `is:new` keeps them after they have been seen."""
        self._new_when_trashed: set[str] = set()
        self._wanted: Note | None = None
        self._ahead = False
        self._empty = Label(id="empty")

    @property
    def source(self) -> Sequence[CheckedNote]:
        return (self.notes or ()) if self.trash is None else self.trash

    @property
    def searching(self) -> bool:
        return self._typed != self._listed

    def compose(self) -> ComposeResult:
        yield from (self.rows, self._empty)

    def follow(self, notes: Sequence[CheckedNote]) -> None:
        if self.trash is not None:
            self._read_trash()
        if self.order == "use":
            self._read_use()
        if notes == self.notes and not self._ahead:
            return
        if self.notes is not None:
            known = {(note.id, note.revision) for note in self.notes} | self._own
            self.unseen |= {note.id for note in notes if (note.id, note.revision) not in known}
            self._new_when_trashed |= self.unseen - {note.id for note in notes}
            self.unseen &= {note.id for note in notes}
        self.notes, self._ahead = notes, False
        if self.trash is None:
            self.relist(again=True)

    def search(self, typed: str) -> None:
        if typed.strip() != self._typed:
            self._typed, self._were_new, self._wanted = typed.strip(), set(), None
            self._found = None
            self.relist()

    def sort(self, order: str | None) -> None:
        self.order = order
        if order == "use":
            self._read_use()
        self.relist()

    def show_trash(self, wanted: bool) -> None:
        if wanted != (self.trash is not None):
            self.trash, self._found = () if wanted else None, None
            self.rows.set_marks()
            self.relist(again=True)
            if wanted:
                self._read_trash()

    def drop(self, notes: Sequence[Note]) -> None:
        """Take notes off the list before the engine has, so that the next key acts on the next note."""
        gone, self._ahead = {note.id for note in notes}, True
        self._new_when_trashed |= self.unseen & gone
        self.rows.show([note for note in self.rows.listed if note.id not in gone])
        self._changed()

    def expect(self, notes: Sequence[Note]) -> None:
        """Move the cursor to the first of these notes, which the person has changed or brought back.

        They are not marked as new, unless they were when they went to the trash.
        """
        ids = {note.id for note in notes}
        self._own |= {(note.id, note.revision) for note in notes}
        self.unseen = (self.unseen - ids) | (self._new_when_trashed & ids)
        self._new_when_trashed -= ids
        if notes and self.trash is None:
            self._wanted = notes[0]
            self._go_to_wanted()

    def _go_to_wanted(self) -> None:
        """The person did not move the cursor there, so the note stays new if it was."""
        unseen = set(self.unseen)
        if self._wanted and self.rows.go_to(self._wanted.id):
            self.unseen = unseen
            self.rows.redraw()
        self._changed()

    def mark_seen(self) -> None:
        self._wanted = None
        if note := self.rows.current:
            self.unseen.discard(note.id)
        self._changed()

    def relist(self, *, again: bool = False) -> None:
        """`again` searches anew for the same words, because the notes have changed."""
        if self.notes is None:
            return
        self._were_new |= self.unseen
        asked = query.parse(self._typed)
        find = partial(matches.find, asked, self.source, self._worker.clock(), frozenset(self._were_new))
        if not matches.needs_book(asked):
            self._list(find())
            return
        if again or self._found is None:
            take = partial(self._take, self._typed, self.trash is None)
            self._worker.ask(
                self, find, take, key="search", failed=lambda error: take(Matches(problem=str(error)))
            )
        if self._found is None:
            self._changed()
        else:
            self._list(self._found)

    def _take(self, typed: str, is_live: bool, found: Matches) -> None:
        if (typed, is_live) != (self._typed, self.trash is None):
            return
        if self._retry:
            self._retry.stop()
        if found.provisional:
            self._retry = self.set_timer(_VECTORS_DUE, partial(self.relist, again=True))
        if found != self._found:
            self._found = found
            self.relist()

    def _read_trash(self) -> None:
        def take(notes: Sequence[CheckedNote]) -> None:
            if self.trash is not None:
                self.trash = notes
                self.relist(again=True)

        self._worker.ask(self, _trashed, take, key="trash")

    def _read_use(self) -> None:
        def take(use: orders.Use) -> None:
            if use != self._use:
                self._use = use
                self.relist()

        self._worker.ask(self, orders.use_of_notes, take, key="use")

    def _list(self, found: Matches) -> None:
        by_id = {note.id: note for note in self.source}
        notes = orders.ordered((by_id[each] for each in found.ids if each in by_id), self.order, self._use)
        self.shown, anew, self._listed = found, self.searching, self._typed
        self._columns = Columns.of(self.source) if self.trash is None else Columns()
        self.rows.show(notes, from_top=anew and bool(self._typed))
        total = formats.count(len(self.source), "note")
        title = f"{len(notes):,} of {total}" if self._typed else total
        if found.loose:
            title += f", {len(found.loose):,} loosely"
        title = title if self.trash is None else f"Trash: {title}"
        self.title = f"{title}, {ORDERS[self.order]}" if self.order else title
        self._empty.show(Content() if notes else self._why_empty(found))
        self._go_to_wanted()

    def _row(self, note: CheckedNote, width: int) -> Content:
        if note.trashed is not None:
            note = replace(note, author=note.trashed_by, updated=note.trashed)
        return note_row(
            note,
            width,
            self._worker.clock(),
            self._columns,
            query=self.shown.words,
            new=note.id in self.unseen,
            loose=note.id in self.shown.loose,
        )

    def _why_empty(self, found: Matches) -> Content:
        if self.trash is not None and not self.trash:
            return Content.assemble(
                ("The trash is empty\n", "bold $primary"), "Notes wait here until erased."
            )
        if found.problem:
            return shown(found.problem, "$warning")
        if self._typed:
            typed = shown(self._typed, "bold")
            return Content.assemble(
                "No note matches ", typed, ".\n", shown(found.hint or "Try other words.", "$muted")
            )
        steps = [Content.assemble((f"{step}\n", "$muted"), (how, "$accent")) for step, how in _FIRST_STEPS]
        opening = Content.assemble(("No notes yet\n", "bold $primary"), "They appear here as they arrive.")
        return Content("\n\n").join([opening, *steps])


def _trashed(book: Book) -> list[CheckedNote]:
    from carnet.notebook import history

    return history.trashed(book)
