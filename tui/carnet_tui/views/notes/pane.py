"""One note, whole: who wrote it and when, its text, its evidence and its links."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.timer import Timer

from carnet.notebook.book import Book
from carnet.notes.model import Note
from carnet_tui import formats
from carnet_tui.notebook_worker import NotebookWorker
from carnet_tui.sanitize import shown
from carnet_tui.theme import FRESHNESS, SIGNS
from carnet_tui.widgets.document import Document, Passage
from carnet_tui.widgets.titles import entitle

if TYPE_CHECKING:
    from carnet_tui.views.notes.details import Sheet

DOT = Content.styled(f" {SIGNS.dot} ", "$muted")
_LONGEST_DESCRIPTION = 600
_PATIENCE = 0.1
"""How long the last note's text may stay under a new title. Blanking it at once would flicker."""


class NotePane(Vertical):
    """`changed` is called when there is a new `sheet`."""

    def __init__(self, worker: NotebookWorker, changed: Callable[[], object]) -> None:
        super().__init__(classes="pane")
        self.note: Note | None = None
        self.document = Document()
        self._sheet: Sheet | None = None
        self._worker, self._changed = worker, changed
        self._query = ""
        self._blanking: Timer | None = None
        self._painted = False

    @property
    def sheet(self) -> Sheet | None:
        """None until the text of this very revision has come."""
        note, read = self.note, self._sheet and self._sheet.page.note
        return self._sheet if note and read and (note.id, note.revision) == (read.id, read.revision) else None

    def compose(self) -> ComposeResult:
        yield self.document

    def show(self, note: Note | None, query: str = "") -> None:
        """The heading changes at once, and the text follows from the engine."""
        if (note, query) == (self.note, self._query):
            return
        self.note, self._query = note, query
        self._entitle()
        if note is None:
            self._take(None)
        elif self._sheet and self._sheet.page.note.id != note.id and not self._blanking:
            self._blanking = self.set_timer(_PATIENCE, lambda: self._take(None))
        self.read()

    def read(self) -> None:
        """Ages, reads, links in and the code all change without the note."""
        self._head()
        if self.note and not self._painted:  # The first screen does not share its time with the text.
            self.call_after_refresh(self._begin)
        elif note := self.note:
            # It fails for a note that has just been erased, which the list is about to drop.
            self._worker.ask(self, partial(_sheet, note), self._take, key="page", failed=lambda _: None)

    def _begin(self) -> None:
        self._painted = True
        self.read()

    def _head(self) -> None:
        reads = self.sheet.reads if self.sheet else 0
        self.document.head(_heading(self.note, reads, self._worker.clock(), self._query) if self.note else ())

    def _take(self, sheet: Sheet | None) -> None:
        if self._blanking:
            self._blanking.stop()
            self._blanking = None
        sheet, before = sheet if self.note else None, self._sheet
        same = bool(sheet and before and sheet.page.note.id == before.page.note.id)
        if sheet and sheet.page.note.trashed is None and not sheet.page.note.is_global:
            note = sheet.page.note
            self._worker.ask(self, partial(_twins, note), partial(self._pair, note), key="twins")
            sheet = replace(sheet, twins=before.twins) if same and before else sheet
        self._draw(sheet, from_top=not same)

    def _pair(self, note: Note, found: Sequence[Note]) -> None:
        if self._sheet and self._sheet.page.note == note and list(found) != list(self._sheet.twins):
            self._draw(replace(self._sheet, twins=found), from_top=False)

    def _draw(self, sheet: Sheet | None, *, from_top: bool) -> None:
        self._sheet = sheet
        self._head()
        ending = sheet.ending if sheet else None
        body = sheet.body if sheet else ""
        self.document.show(body, query=self._query, from_top=from_top, ending=ending, version=sheet)
        self._entitle()
        self._changed()

    def _entitle(self) -> None:
        entitle(self, self.note.name if self.note else "", self._sheet.link_counts() if self._sheet else "")


def _sheet(note: Note, book: Book) -> Sheet:
    from carnet_tui.views.notes.details import read

    return read(note, book)


def _twins(note: Note, book: Book) -> list[Note]:
    from carnet.notebook import duplicates

    return duplicates.duplicates_of(book, note)


def byline(note: Note, now: float, reads: int = 0) -> Content:
    facts = [
        Content.styled(note.type, f"bold $type-{note.type}"),
        shown(note.author) + Content.styled(f" {formats.ago(now - note.updated)}", "$muted"),
    ]
    if note.revision > 1:
        facts.append(Content.styled(f"revision {note.revision}", "$muted"))
    if note.is_global:
        facts.append(Content.styled("global", "$secondary"))
    if note.pinned:
        facts.append(Content.styled("pinned", "$accent"))
    if reads:
        facts.append(Content.styled(f"read {formats.count(reads, 'time')}", "$muted"))
    return DOT.join(facts)


def verdict(note: Note) -> Content:
    sign, colour = FRESHNESS[note.freshness]
    return shown(f"{sign} {': '.join(filter(None, (note.freshness, note.reason)))}", f"bold {colour}")


def _heading(note: Note, reads: int, now: float, query: str) -> list[Passage]:
    lines = [Passage(byline(note, now, reads))]
    if note.trashed is not None:
        lines.append(
            Passage(shown(f"Trashed by {note.trashed_by} {formats.ago(now - note.trashed)}", "$warning"))
        )
    elif note.freshness != "fresh":
        lines.append(Passage(verdict(note), 2))
    if description := note.description:
        cut = description[:_LONGEST_DESCRIPTION] + "…" * (len(description) > _LONGEST_DESCRIPTION)
        lines.append(Passage(shown(cut, "italic $muted", query=query)))
    return [*lines, Passage(Content())]
