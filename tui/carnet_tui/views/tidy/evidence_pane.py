"""The pane beside the list: why a suggestion is made, and its notes side by side."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

from textual.containers import Container, Vertical
from textual.content import Content
from textual.timer import Timer

from carnet.errors import CarnetError
from carnet.tidy.model import Suggestion
from carnet_tui import formats
from carnet_tui.notebook_app import NotebookApp
from carnet_tui.sanitize import shown, spread
from carnet_tui.theme import SIGNS
from carnet_tui.views.tidy import evidence
from carnet_tui.views.tidy.evidence import Side
from carnet_tui.views.tidy.words import WORDS
from carnet_tui.widgets.document import SCROLLING, Block, Document
from carnet_tui.widgets.label import Label, set_titles

_CODE = re.compile(r"`([^`]+)`")
_BLANK_AFTER = 0.1
"""How long the last item's notes may stay in sight. Blanking them at once would flicker."""
_MARGINS = 4
_ROOM_FOR_SOURCES = 24
"""In a pane with fewer lines, the notes that share a broken link are not listed."""
_LINES_A_MEMBER = 4
"""A group's members may take one line in so many of the pane's."""


class Sides(Container, can_focus=True):
    """One or two notes, which scroll together."""

    BINDINGS = SCROLLING

    def __init__(self) -> None:
        self.documents = (Document(), Document().add_class("second"))
        super().__init__(*self.documents)
        for document in self.documents:
            document.can_focus = False

    def scroll_both(self, lines: int = 0, pages: int = 0) -> None:
        for each in self.documents:
            step = lines + pages * max(1, each.size.height - 1)
            each.scroll_relative(y=step, animate=False, immediate=True)

    def action_scroll_down(self) -> None:
        self.scroll_both(1)

    def action_scroll_up(self) -> None:
        self.scroll_both(-1)

    def action_page_down(self) -> None:
        self.scroll_both(pages=1)

    def action_page_up(self) -> None:
        self.scroll_both(pages=-1)

    def action_scroll_home(self) -> None:
        self.scroll_both(-max(each.max_scroll_y for each in self.documents))

    def action_scroll_end(self) -> None:
        self.scroll_both(max(each.max_scroll_y for each in self.documents))


class EvidencePane(Vertical):
    app: NotebookApp

    def __init__(self) -> None:
        self.sides = Sides()
        self._answers = Label(classes="answers")
        self._reason, self._members = Label(classes="reason"), Label(classes="members")
        super().__init__(self._reason, self._members, self.sides, self._answers, classes="pane")
        self._suggestion: Suggestion | None = None
        self._chosen = 0
        self._blanking: Timer | None = None
        self._read: tuple[str, Sequence[int]] | None = None

    def show(self, suggestion: Suggestion, chosen: int, *, applies: bool) -> None:
        """`chosen` is the place of the note that an edit or a merge is for."""
        self._suggestion, self._chosen = suggestion, chosen
        reason = suggestion.reason if applies else "This no longer applies. Any answer goes on to the next."
        words = WORDS[suggestion.kind]
        place = f"note {chosen + 1:,} of {len(suggestion.notes):,}" if suggestion.notes[1:] else ""
        set_titles(self, Content(words.title), place)
        self._reason.show(_with_code(reason, words.colour if applies else "bold $muted"))
        self._list_members()
        places = evidence.places_shown(suggestion, chosen)
        self.sides.documents[1].display = bool(places[1:])
        names = [_name(suggestion, at, is_chosen=bool(places[1:]) and at == chosen) for at in places]
        take = partial(self._take, (suggestion.id, places), names)

        def failed(error: CarnetError) -> None:
            take([Side([Block(shown(str(error), "$error"))], "")] * len(places))

        self._stop_blanking()
        if (suggestion.id, places) != self._read:
            self._blanking = self.set_timer(_BLANK_AFTER, partial(take, [Side([], "")] * len(places)))
        self.app.worker.evidence_reader.ask(self, partial(evidence.read, suggestion, places), take, failed)

    def show_answers(self, answers: Sequence[tuple[str, str]]) -> None:
        """Keys with their words, for a screen whose footer is too narrow to hold them."""
        lines = [Content()]
        for key, word in answers:
            hint = Content.assemble((key, "bold $accent"), f" {word}")
            if lines[-1] and lines[-1].cell_length + hint.cell_length + 2 > self.app.size.width - _MARGINS:
                lines.append(Content())
            lines[-1] += hint.pad_left(2) if lines[-1] else hint
        self._answers.show(Content("\n").join(lines))

    def on_resize(self) -> None:
        self._list_members()

    def _take(self, read: tuple[str, Sequence[int]], names: Sequence[Block], sides: Sequence[Side]) -> None:
        self._stop_blanking()
        is_other, self._read = read != self._read, read
        for document, name, side in zip(self.sides.documents, names, sides, strict=False):
            document.head([name, *side.head])
            document.show(side.body, from_top=is_other)
            if is_other:
                document.scroll_to(y=0, animate=False, immediate=True)

    def _stop_blanking(self) -> None:
        if self._blanking:
            self._blanking.stop()
            self._blanking = None

    def _list_members(self) -> None:
        """A group of more than two is listed, as far as there is room around the chosen note."""
        notes = self._suggestion.notes if self._suggestion else ()
        is_link = self._suggestion and self._suggestion.kind == "link"
        self._members.display = len(notes) > 2 and not (is_link and self.size.height < _ROOM_FOR_SOURCES)
        if not self._members.display:
            return
        room, now = max(3, self.size.height // _LINES_A_MEMBER), self.app.worker.clock()
        first = max(0, min(self._chosen - room // 2, len(notes) - room))
        lines = []
        for at, note in list(enumerate(notes))[first : first + room]:
            is_chosen = at == self._chosen
            left = Content.assemble(
                (SIGNS.cursor if is_chosen else " ", "$primary"),
                (f"{at + 1:>{len(str(len(notes)))}}/{len(notes)} ", "$muted"),
                shown(note.name, "bold" if is_chosen else ""),
            )
            about = shown(f"{note.author} {formats.age(now - note.updated)}", "$muted").pad_left(1)
            lines.append(spread(left, about, self.size.width - 2))
        self._members.show(Content("\n").join(lines))


def _name(suggestion: Suggestion, at: int, *, is_chosen: bool) -> Block:
    name = shown(suggestion.notes[at].name, "bold")
    return Block(Content.styled(SIGNS.cursor, "$primary") + name if is_chosen else name, rule=True)


def _with_code(reason: str, style: str) -> Content:
    """What stands between backticks is shown as code. Names in a reason are not markdown."""
    parts = _CODE.split(reason)
    return Content("").join(
        shown(part, "$secondary" if at % 2 else style, lines=True) for at, part in enumerate(parts)
    )
