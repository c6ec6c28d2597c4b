"""The list of notes, or of the trash, as the search box and the order make it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.timer import Timer

from carnet.errors import CarnetError
from carnet.notebook.book import Book
from carnet.notes.model import CheckedNote, Note
from carnet_tui import formats
from carnet_tui.notebook_worker import NotebookWorker
from carnet_tui.sanitize import shown
from carnet_tui.views.note_row import note_row
from carnet_tui.views.notes.query import ORDERS, Order, Query, parse
from carnet_tui.widgets.item_list import ItemList
from carnet_tui.widgets.label import Label

if TYPE_CHECKING:
    from carnet.notebook.search import Typed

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
        self.order = ORDERS[0]
        self.title = ""
        self.unseen: set[str] = set()
        self.asked = Query()
        """What the list shows now, which lags behind the box while a search runs."""
        self._worker, self._changed = worker, changed
        self._typed = self._listed = ""
        self._found: tuple[str, Sequence[str]] = ("", ())
        self._failure = ""
        self._retry: Timer | None = None
        self._own: set[tuple[str, int]] = set()
        self._were_new: set[str] = set()
        """Notes that were new during this search, so that `is:new` keeps them after they have been seen."""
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
        if notes == self.notes and not self._ahead:
            return
        if self.notes is not None:
            known = {(note.id, note.revision) for note in self.notes} | self._own
            self.unseen |= {note.id for note in notes if (note.id, note.revision) not in known}
            self.unseen &= {note.id for note in notes}
        self.notes, self._ahead = notes, False
        if self.trash is None:
            self.relist(again=True)

    def search(self, typed: str) -> None:
        if typed.strip() != self._typed:
            self._typed, self._were_new, self._wanted = typed.strip(), set(), None
            self.relist()

    def sort(self, order: Order) -> None:
        self.order = order
        self.relist()

    def show_trash(self, wanted: bool) -> None:
        if wanted != (self.trash is not None):
            self.trash = () if wanted else None
            self.rows.set_marks()
            self.relist(again=True)
            if wanted:
                self._read_trash()

    def drop(self, notes: Sequence[Note]) -> None:
        """Take notes off the list before the engine has, so that the next key acts on the next note."""
        gone, self._ahead = {note.id for note in notes}, True
        self.rows.show([note for note in self.rows.listed if note.id not in gone])
        self._changed()

    def expect(self, notes: Sequence[Note]) -> None:
        """Do not mark these notes as new, since the person changed them. Move the cursor to the first."""
        self._own |= {(note.id, note.revision) for note in notes}
        self.unseen -= {note.id for note in notes}
        if notes and self.trash is None:
            self._wanted = notes[0]
            if self.rows.go_to(notes[0].id):
                self._wanted = None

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
        query = parse(self._typed, self.source, self._worker.clock(), self._were_new)
        indexed = bool(query.words) and self.trash is None
        if indexed and (again or query.words != self._found[0]):
            self._ask(query.words)
        if indexed and query.words != self._found[0]:
            self._changed()
        else:
            self._found = self._found if indexed else ("", ())
            self._list(replace(query, problem=self._failure) if indexed and self._failure else query)

    def _ask(self, query: str) -> None:
        take, fail = partial(self._take, query), partial(self._fail, query)
        self._worker.ask(self, partial(_ranked, query), take, key="search", failed=fail)

    def _take(self, query: str, answer: Typed) -> None:
        self._show(query, answer.ids, "")
        if answer.provisional:
            self._retry = self.set_timer(_VECTORS_DUE, self._ask_again)

    def _show(self, query: str, ids: Sequence[str], failure: str) -> None:
        if self._retry:
            self._retry.stop()
        if (self._found, self._failure) != ((query, ids), failure):
            self._found, self._failure = (query, ids), failure
            self.relist()

    def _ask_again(self) -> None:
        if self._found[0] and not self.searching:
            self._ask(self.asked.words)

    def _fail(self, query: str, error: CarnetError) -> None:
        self._show(query, (), str(error))

    def _read_trash(self) -> None:
        def take(notes: Sequence[CheckedNote]) -> None:
            if self.trash is not None:
                self.trash = notes
                self.relist()

        self._worker.ask(self, _trashed, take, key="trash")

    def _matching(self, query: Query) -> Sequence[CheckedNote]:
        if not query.words:
            return self.source
        if self.trash is None:
            by_id = {note.id: note for note in self.source}
            found = (by_id[each] for each in self._found[1] if each in by_id)
            return sorted(found, key=lambda note: note.unmerged)
        wanted = query.words.casefold().split()  # The index holds nothing of the trash.
        texts = ((note, f"{note.name} {note.description} {note.excerpt}".casefold()) for note in self.trash)
        return [note for note, text in texts if all(word in text for word in wanted)]

    def _list(self, query: Query) -> None:
        notes = list(filter(query.admits, self._matching(query)))
        if self.order.key:
            notes.sort(key=self.order.key)
        self.asked, anew, self._listed = query, self.searching, self._typed
        self.rows.show(notes, from_top=anew and bool(self._typed))
        total = formats.count(len(self.source), "note")
        title = f"{len(notes):,} of {total}" if self._typed else total
        title = title if self.trash is None else f"Trash: {title}"
        self.title = f"{title}, {self.order.label}" if self.order.key else title
        self._empty.show(Content() if notes else self._why_empty(query))
        if not (self._wanted and self.rows.go_to(self._wanted.id)):
            self._changed()

    def _row(self, note: CheckedNote, width: int) -> Content:
        if note.trashed is not None:
            note = replace(note, author=note.trashed_by, updated=note.trashed)
        return note_row(note, width, self._worker.clock(), query=self.asked.words, new=note.id in self.unseen)

    def _why_empty(self, query: Query) -> Content:
        if self.trash is not None and not self.trash:
            return Content.assemble(
                ("The trash is empty\n", "bold $primary"), "Notes wait here until erased."
            )
        if query.problem:
            return shown(query.problem, "$warning")
        if self._typed:
            typed = shown(self._typed, "bold")
            return Content.assemble("No note matches ", typed, ".\n", ("Try other words.", "$muted"))
        steps = [Content.assemble((f"{step}\n", "$muted"), (how, "$accent")) for step, how in _FIRST_STEPS]
        opening = Content.assemble(("No notes yet\n", "bold $primary"), "They appear here as they arrive.")
        return Content("\n\n").join([opening, *steps])


def _trashed(book: Book) -> list[CheckedNote]:
    from carnet.notebook import history

    return history.trashed(book)


def _ranked(query: str, book: Book) -> Typed:
    from carnet.notebook import search

    return search.as_typed(book, query)
