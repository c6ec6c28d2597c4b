"""The list and the note beside it: what is in sight, where the focus is, and the ways between notes."""

from __future__ import annotations

from textual import on
from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.content import Content
from textual.widgets import Input

from carnet.notes.model import CheckedNote
from carnet_tui import formats
from carnet_tui.sanitize import shown
from carnet_tui.state import State
from carnet_tui.theme import SIGNS
from carnet_tui.views.base import View
from carnet_tui.views.notes.keys import SearchBox
from carnet_tui.views.notes.note_list import Listing
from carnet_tui.views.notes.pane import NotePane
from carnet_tui.widgets.label import Label, set_titles


class Browser(View):
    def __init__(self, *, id: str) -> None:
        super().__init__(id=id)
        self.listing = Listing(self.worker, self._show_current, self._open)
        self.rows = self.listing.rows
        self.box = SearchBox(self.rows)
        self.pane = NotePane(self.worker, self._refresh_footer)
        self.trail: list[str] = []
        """The ids of the notes that links were followed from."""
        self._footer_facts: object = None

    @property
    def in_trash(self) -> bool:
        return self.listing.trash is not None

    @property
    def reading(self) -> bool:
        return self.screen.focused is self.pane.document

    @property
    def targets(self) -> list[CheckedNote]:
        """The notes that a key acts on. Marks count only while the list has the focus."""
        return [self.rows.current] if self.reading and self.rows.current else self.rows.targets

    def compose(self) -> ComposeResult:
        yield Horizontal(Label(Content("/"), id="prompt"), self.box, id="search")
        yield Container(self.listing, self.pane.add_class("-behind"), classes="panes")

    def enter(self) -> None:
        self._focus_pane(note=False)

    def reveal(self, target: str) -> None:
        if self.in_trash or self.listing.searching or not self.rows.go_to(target):
            self.show_all()
        if self.rows.go_to(target):
            self._open()

    def follow(self, state: State) -> None:
        self.pane.shows_branch = formats.spans_branches(state.notes)
        self.listing.follow(state.notes)
        self.pane.read()

    def tick(self) -> None:
        self.rows.redraw()
        self.pane.read()

    def remark(self) -> Content:
        marks, new = len(self.rows.marks), len(self.listing.unseen)
        if self.listing.shown.hint and not marks:
            return shown(self.listing.shown.hint, "$muted")
        stale = sum(note.freshness == "stale" for note in self.listing.notes or ())
        facts = (
            (marks, f"{SIGNS.mark} {marks:,} marked", "bold $accent"),
            (new, f"{SIGNS.new} {new:,} new", "bold $accent"),
            (stale, f"{SIGNS.stale} {stale:,} stale", "$error"),
            (self.listing.searching, "searching", "$muted"),
        )
        return Content("  ").join(Content.styled(text, style) for holds, text, style in facts if holds)

    def show_all(self) -> None:
        self.search_for("")
        self.listing.show_trash(False)

    def search_for(self, typed: str) -> None:
        self.box.value = typed
        self.box.cursor_position = len(typed)
        self.take_typing()

    @on(Input.Changed)
    def take_typing(self) -> None:
        self.listing.search(self.box.value)

    def _show_current(self) -> None:
        rows = self.rows
        set_titles(
            self.listing, self.listing.title, f"{rows.index + 1}/{len(rows.items)}" if rows.items else ""
        )
        self.set_class(not rows.items, "-empty")
        self.set_class(not self.listing.source, "-bare")
        if not rows.items and self.reading:
            self._focus_pane(note=False)
        self.pane.show(rows.current, self.listing.shown.words)
        self._refresh_footer()
        self.post_message(self.Remarked())

    def _refresh_footer(self) -> None:
        """Refresh the footer, but only if something that it depends on has changed."""
        note, details = self.rows.current, self.pane.details
        facts = (
            note
            and (note.freshness, note.pinned, note.locked, bool(note.files), bool(note.gone), note.unmerged),
            (self.has_links, bool(details and details.duplicates), self.in_trash, bool(self.box.value)),
            (bool(details and details.mutes), bool(note and note.disputed_by)),
        )
        if facts != self._footer_facts:
            self._footer_facts = facts
            self.refresh_bindings()

    @property
    def has_links(self) -> bool:
        note, details = self.rows.current, self.pane.details
        return bool(note and (note.links or (details and details.page.links_in)))

    def _open(self) -> None:
        if self.rows.current:
            self._focus_pane(note=True)
            self.listing.mark_seen()
            self.rows.redraw()

    def _focus_pane(self, *, note: bool) -> None:
        self.listing.set_class(note, "-behind")
        self.pane.set_class(not note, "-behind")
        self.screen.set_focus(self.pane.document if note else self.rows)

    def action_search(self) -> None:
        self._focus_pane(note=False)
        self.screen.set_focus(self.box)

    def action_other_pane(self) -> None:
        if self.screen.focused is self.rows:
            self._open()
        else:
            self._focus_pane(note=False)

    def action_back(self) -> None:
        if self.screen.focused is self.rows and not self.box.value:
            self.listing.show_trash(False)
        elif not self.reading:
            self.search_for("")
        self._focus_pane(note=False)

    def action_show_trash(self) -> None:
        self.search_for("")
        self.listing.show_trash(not self.in_trash)
        self._focus_pane(note=False)

    def action_retrace(self) -> None:
        live = {note.id for note in self.listing.notes or ()}
        self.trail = [each for each in self.trail if each in live]
        if self.trail:
            self.reveal(self.trail.pop())
        self.refresh_bindings()
