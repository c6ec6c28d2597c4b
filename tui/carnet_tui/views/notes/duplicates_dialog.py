"""Notes that say nearly the same, side by side, so that one can go."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.content import Content, Span

from carnet.notebook import duplicates, lookup
from carnet.notebook.book import Book
from carnet.notebook.lookup import Page
from carnet.notes.model import Note
from carnet_tui.actions import Action, declare
from carnet_tui.dialogs import Dialog
from carnet_tui.formats import count
from carnet_tui.sanitize import fitted, shown
from carnet_tui.theme import SIGNS
from carnet_tui.views.note_row import state_lines
from carnet_tui.views.notes import changes
from carnet_tui.views.notes.commands import NoteCommands
from carnet_tui.views.notes.details import body_of
from carnet_tui.views.notes.pane import byline
from carnet_tui.widgets.item_list import ItemList
from carnet_tui.widgets.text_pane import TextPane

Pair = tuple[Note, Note]
_WORD = re.compile(r"\w+")
_MOST_IN_SIGHT = 4


def pairs_of(note: Note | None, book: Book) -> list[Pair]:
    """The pairs of duplicates that this note is in, or all pairs if there is no note."""
    return (
        [(note, duplicate) for duplicate in duplicates.duplicates_of(book, note)]
        if note
        else duplicates.pairs(book)
    )


class DuplicatesDialog(Dialog):
    CANCEL_HINT = "close"
    BINDINGS = declare(
        "twins",
        "Duplicates",
        Action("keep_first", "1", "Keep the first, and trash the second", "keep 1", rank=10, call="keep(0)"),
        Action("keep_second", "2", "Keep the second, and trash the first", "keep 2", rank=11, call="keep(1)"),
        Action("down", "space,J", "Scroll both down", "page", rank=30, call="page(1)"),
        Action("up", "b,K", "Scroll both up", call="page(-1)"),
    )

    def __init__(self, commands: NoteCommands, pairs: Sequence[Pair]) -> None:
        super().__init__("Duplicates")
        self.frame.add_class("-large")
        self.rows: ItemList[Pair] = ItemList(lambda pair: (pair[0].id, pair[1].id), _row, moved=self._compare)
        self._commands, self._pairs = commands, pairs
        self._shown: Pair | None = None
        self._texts = (TextPane(), TextPane())
        self._sides = [Vertical(text, classes="side") for text in self._texts]
        for text in self._texts:
            text.can_focus = False

    def parts(self) -> ComposeResult:
        yield from (self.rows, Container(*self._sides, classes="both"))

    def on_mount(self) -> None:
        self._list(self._pairs)

    def _list(self, pairs: Sequence[Pair]) -> None:
        self.frame.border_title = f"Duplicates: {count(len(pairs), 'pair')}"
        self.rows.styles.height = min(len(pairs), _MOST_IN_SIGHT)
        self.rows.show(pairs)
        self._compare()

    def _compare(self) -> None:
        def take(pair: Pair, texts: Sequence[Content]) -> None:
            self._shown = pair
            for at, note in enumerate(pair):
                self._sides[at].border_title = Content.assemble(
                    (f" {at + 1} ", "$accent"), shown(note.name), " "
                )
                self._texts[at].show(texts[at])

        if pair := self.rows.current:
            self._commands.worker.ask(self, partial(_texts, pair), partial(take, pair), key="pair")

    def action_page(self, pages: int) -> None:
        for text in self._texts:
            text.scroll_pages(pages)

    def action_keep(self, side: int) -> None:
        if (pair := self.rows.current) and pair == self._shown:
            kept, duplicate = pair[side], pair[1 - side]
            self._commands.change(partial(changes.trash_duplicate, kept, duplicate))
            if left := [each for each in self.rows.listed if duplicate.id not in (each[0].id, each[1].id)]:
                self._list(left)
            else:
                self.close()


def _row(pair: Pair, width: int) -> Content:
    half = (width - 4) // 2
    first, second = (shown(note.name) for note in pair)
    return Content.assemble(" ", fitted(first, half), (" = ", "$muted"), second)


def _texts(pair: Pair, book: Book) -> list[Content]:
    pages = [lookup.page(book, note) for note in pair]
    return [_text(page, other, book.clock()) for page, other in (pages, pages[::-1])]


def _text(page: Page, other: Page, now: float) -> Content:
    """One side of the comparison. Words that the other note lacks are highlighted."""
    note, theirs = page.note, set(_WORD.findall(_said(other).casefold()))
    plain = shown(_said(page), lines=True).plain
    own = [word.span() for word in _WORD.finditer(plain) if word[0].casefold() not in theirs]
    lines = [byline(note, now), *state_lines(note)]
    if note.files:
        lines.append(shown(", ".join(note.files), "$muted"))
    if page.links_in:
        lines.append(shown(f"{SIGNS.link_in} linked from {count(len(page.links_in), 'note')}", "$muted"))
    text = Content(plain, [Span(start, end, "bold underline $accent") for start, end in own])
    return Content("\n").join([*lines, Content(), text])


def _said(page: Page) -> str:
    return "\n\n".join(filter(None, (page.content.description, body_of(page).strip())))
