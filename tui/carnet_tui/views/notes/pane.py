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
from carnet.notes.model import CheckedNote, Note
from carnet_tui import formats
from carnet_tui.notebook_worker import NotebookWorker
from carnet_tui.sanitize import DOT, shown
from carnet_tui.theme import SIGNS
from carnet_tui.views.note_row import state_lines
from carnet_tui.widgets.document import Block, Document
from carnet_tui.widgets.label import set_titles

if TYPE_CHECKING:
    from carnet_tui.views.notes.details import NoteDetails

_LONGEST_DESCRIPTION = 600
_MOST_PROPERTIES = 8
_BLANK_AFTER = 0.1
"""How long the last note's text may stay under a new title. Blanking it at once would flicker."""


class NotePane(Vertical):
    """`changed` is called when there is a new `details`."""

    def __init__(self, worker: NotebookWorker, changed: Callable[[], object]) -> None:
        super().__init__(classes="pane")
        self.note: CheckedNote | None = None
        self.document = Document()
        self._details: NoteDetails | None = None
        self._worker, self._changed = worker, changed
        self.shows_branch = False
        self._query = ""
        self._blanking: Timer | None = None
        self._painted = False

    @property
    def details(self) -> NoteDetails | None:
        """None until the text of this very revision has come."""
        note, read = self.note, self._details and self._details.page.note
        return (
            self._details if note and read and (note.id, note.revision) == (read.id, read.revision) else None
        )

    def compose(self) -> ComposeResult:
        yield self.document

    def show(self, note: CheckedNote | None, query: str = "") -> None:
        """The heading changes at once, and the text follows from the engine."""
        if (note, query) == (self.note, self._query):
            return
        self.note, self._query = note, query
        self._set_titles()
        if note is None:
            self._take(None)
        elif self._details and self._details.page.note.id != note.id and not self._blanking:
            self._blanking = self.set_timer(_BLANK_AFTER, lambda: self._take(None))
        self.read()

    def read(self) -> None:
        """Read the note's details again: its age, reads, links and code can change while it does not."""
        self._head()
        if self.note and not self._painted:  # The first screen does not share its time with the text.
            self.call_after_refresh(self._begin)
        elif note := self.note:
            # It fails for a note that has just been erased, which the list is about to drop.
            self._worker.ask(
                self, partial(_read_details, note), self._take, key="page", failed=lambda _: None
            )

    def _begin(self) -> None:
        self._painted = True
        self.read()

    def _head(self) -> None:
        note, now = self.note, self._worker.clock()
        self.document.head(_heading(note, self.details, now, self._query, self.shows_branch) if note else ())

    def _take(self, details: NoteDetails | None) -> None:
        if self._blanking:
            self._blanking.stop()
            self._blanking = None
        details, before = details if self.note else None, self._details
        same = bool(details and before and details.page.note.id == before.page.note.id)
        if details and details.page.note.trashed is None and not details.page.note.is_global:
            note = details.page.note
            self._worker.ask(
                self, partial(_duplicates, note), partial(self._show_duplicates, note), key="duplicates"
            )
            details = replace(details, duplicates=before.duplicates) if same and before else details
        self._draw(details, from_top=not same)

    def _show_duplicates(self, note: CheckedNote, found: Sequence[Note]) -> None:
        if (
            self._details
            and self._details.page.note == note
            and list(found) != list(self._details.duplicates)
        ):
            self._draw(replace(self._details, duplicates=found), from_top=False)

    def _draw(self, details: NoteDetails | None, *, from_top: bool) -> None:
        self._details = details
        self._head()
        ending = details.ending if details else None
        body = details.body if details else ""
        self.document.show(body, query=self._query, from_top=from_top, ending=ending, version=details)
        self._set_titles()
        self._changed()

    def _set_titles(self) -> None:
        set_titles(
            self, self.note.name if self.note else "", self._details.link_counts() if self._details else ""
        )


def _read_details(note: CheckedNote, book: Book) -> NoteDetails:
    from carnet_tui.views.notes.details import read

    return read(note, book)


def _duplicates(note: CheckedNote, book: Book) -> list[Note]:
    from carnet.notebook import duplicates

    return duplicates.duplicates_of(book, note)


def byline(note: CheckedNote, now: float, reads: int = 0, *, with_branch: bool = False) -> Content:
    facts = [
        Content.styled(note.type, f"bold $type-{note.type}"),
        shown(note.author) + Content.styled(f" {formats.ago(now - note.updated)}", "$muted"),
    ]
    if with_branch and note.evidence.branch and not note.unmerged:
        facts.append(shown(f"on {note.evidence.branch}", "$muted"))
    if note.revision > 1 or note.latest:
        facts.append(Content.styled(f"revision {note.revision}", "$muted"))
    if note.is_global:
        facts.append(Content.styled("global", "$secondary"))
    if note.pinned:
        facts.append(Content.styled("pinned", "$accent"))
    if note.locked:
        facts.append(Content.styled("locked", "$accent"))
    if reads:
        facts.append(Content.styled(f"read {formats.count(reads, 'time')}", "$muted"))
    return DOT.join(facts)


def _heading(
    note: CheckedNote, details: NoteDetails | None, now: float, query: str, with_branch: bool
) -> list[Block]:
    lines = [Block(byline(note, now, details.reads if details else 0, with_branch=with_branch))]
    if note.trashed is not None:
        lines.append(
            Block(shown(f"Trashed by {note.trashed_by} {formats.ago(now - note.trashed)}", "$warning"))
        )
    else:
        lines += [Block(line, 2) for line in state_lines(note)]
    if details and details.later:
        later = formats.later_revision(details.later)
        lines.append(Block(shown(f"{SIGNS.other_branch} {later}", "$secondary"), 2))
    if description := note.description:
        lines.append(Block(shown(_cut(description), "italic $muted", query=query)))
    found = details.properties if details else []
    lines += [Block(shown(_cut(line), "$muted", query=query), 2) for line in found[:_MOST_PROPERTIES]]
    if more := len(found[_MOST_PROPERTIES:]):
        lines.append(Block(Content.styled(f"+{more} more in the frontmatter", "$muted")))
    return [*lines, Block(Content())]


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_DESCRIPTION else text[:_LONGEST_DESCRIPTION] + "…"
