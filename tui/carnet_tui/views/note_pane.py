"""One note, whole: who wrote it and when, its text, and its links."""

from __future__ import annotations

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.timer import Timer

from carnet.notebook import reading
from carnet.notebook.reading import Page
from carnet.notes.model import Note
from carnet.notes.names import name_key
from carnet_tui import words
from carnet_tui.desk import Desk
from carnet_tui.look import SIGNS
from carnet_tui.text import shown
from carnet_tui.widgets.document import Document
from carnet_tui.widgets.label import Label

_DOT = Content.styled(f" {SIGNS.dot} ", "$muted")
_MOST_LINKS = 6
_PATIENCE = 0.1
"""How long the last note's text may stay under a new title. Blanking it at once would flicker."""


class NotePane(Vertical):
    def __init__(self, desk: Desk) -> None:
        super().__init__(classes="pane")
        self.note: Note | None = None
        self.page: Page | None = None
        self.document = Document()
        self._desk = desk
        self._query = ""
        self._byline = Label(id="byline")
        self._links = Label(id="links")
        self._blanking: Timer | None = None

    def compose(self) -> ComposeResult:
        yield from (self._byline, self.document, self._links)

    def show(self, note: Note | None, query: str = "") -> None:
        """The heading changes at once, and the text follows from the engine."""
        self.note, self._query = note, query
        self.border_title = shown(note.name) if note else None
        self.tick()
        if note is None:
            self._take(None)
            return
        if self.page and self.page.note.id != note.id and not self._blanking:
            self._blanking = self.set_timer(_PATIENCE, lambda: self._take(None))
        self._desk.ask(self, lambda book: reading.page(book, note), self._take, key="page")

    def tick(self) -> None:
        self._byline.show(_byline(self.note, self._desk.clock(), self._query) if self.note else Content())

    def _take(self, page: Page | None) -> None:
        if self._blanking:
            self._blanking.stop()
            self._blanking = None
        page = page if self.note else None
        same = bool(page and self.page and page.note.id == self.page.note.id)
        self.page = page
        self.document.show(_body(page) if page else "", query=self._query, from_top=not same)
        self._links.show(_links(page) if page else Content())
        self.set_class(bool(self._links.content), "-linked")
        self.border_subtitle = _link_counts(page) if page else None


def _byline(note: Note, now: float, query: str) -> Content:
    facts = [
        Content.styled(note.type, f"bold $type-{note.type}"),
        shown(note.author) + Content.styled(f" {words.ago(now - note.updated)}", "$muted"),
    ]
    if note.revision > 1:
        facts.append(Content.styled(f"revision {note.revision}", "$muted"))
    if note.pinned:
        facts.append(Content.styled("pinned", "$accent"))
    lines = [_DOT.join(facts)]
    if note.freshness != "fresh":
        lines.append(shown(": ".join(filter(None, (note.freshness, note.reason))), "$warning"))
    if note.description:
        lines.append(shown(note.description, "italic $muted", query=query))
    return Content("\n").join(lines)


def _body(page: Page) -> str:
    """Without a first heading that only repeats the pane's title."""
    first, _, rest = page.content.body.partition("\n")
    repeats = first.startswith("#") and name_key(first.strip("# ")) == name_key(page.note.name)
    return rest if repeats else page.content.body


def _links(page: Page) -> Content:
    out = [
        shown(link.name, "$primary") if link.name else shown(f"{link.target} (missing)", "$warning")
        for link in page.links_out
    ]
    rows = (
        (f"{SIGNS.link_out} out ", out),
        (f"{SIGNS.link_in} in  ", [shown(name, "$primary") for name in page.links_in]),
        ("files ", [shown(file) for file in page.content.files]),
    )
    return Content("\n").join(Content.styled(word, "$muted") + _some(row) for word, row in rows if row)


def _link_counts(page: Page) -> Content:
    counts = ((SIGNS.link_out, len(page.links_out)), (SIGNS.link_in, len(page.links_in)))
    return Content("  ".join(f"{sign} {number}" for sign, number in counts if number))


def _some(names: Sequence[Content]) -> Content:
    more = len(names) - _MOST_LINKS
    rest = [Content.styled(f"+{more} more", "$muted")] if more > 0 else []
    return _DOT.join([*names[:_MOST_LINKS], *rest])
