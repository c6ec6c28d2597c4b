"""A note as one line of a list, and the lines that say whether it holds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from textual.content import Content

from carnet.notes.model import TYPES, CheckedNote
from carnet_tui import formats
from carnet_tui.sanitize import fitted, shown, spread
from carnet_tui.theme import FRESHNESS, SIGNS

_TYPE = max(map(len, TYPES))
_NAME, _AUTHOR = 28, 8
_ROOM_FOR_TYPE, _ROOM_FOR_AUTHOR, _ROOM_FOR_SUMMARY = 44, 54, 18
_USUAL = 0.8
"""The share of the notes above which their author goes unsaid."""

LEGEND = (
    *((Content.styled(sign, colour), word.capitalize()) for word, (sign, colour) in FRESHNESS.items()),
    (Content.styled(SIGNS.other_branch, "$secondary"), "From, or revised on, another branch"),
    (Content.styled(SIGNS.gone, "bold $warning"), "Names something gone"),
    (Content.styled(SIGNS.new, "bold $accent"), "New since you looked"),
    (Content.styled(SIGNS.pin, "$accent"), "Pinned"),
    (Content.styled(SIGNS.mark, "bold $accent"), "Marked"),
)


@dataclass(frozen=True)
class Columns:
    """What the rows of one list leave out, so that names have the room."""

    type_width: int = _TYPE
    """0 if all have one type."""
    usual_author: str | None = None
    """The author of all or nearly all. Only the other rows name theirs."""

    @classmethod
    def of(cls, notes: Sequence[CheckedNote]) -> Columns:
        if len(notes) < 2:
            return cls()
        types = {note.type for note in notes}
        author, written = Counter(note.author for note in notes).most_common(1)[0]
        return cls(
            max(map(len, types)) if len(types) > 1 else 0, author if written > _USUAL * len(notes) else None
        )


def note_row(
    note: CheckedNote,
    width: int,
    now: float,
    columns: Columns | None = None,
    *,
    query: str = "",
    new: bool = False,
    loose: bool = False,
) -> Content:
    """A `loose` match of the query is dimmed."""
    columns = columns or Columns()
    sign, colour = FRESHNESS[formats.state(note)] if note.trashed is None else ("-", "$muted")
    has_type = columns.type_width and width >= _ROOM_FOR_TYPE
    has_author = note.author != columns.usual_author and width >= _ROOM_FOR_AUTHOR
    left = Content.assemble(
        (SIGNS.new if new else " ", "bold $accent"),
        (f" {sign} " if width >= _ROOM_FOR_TYPE else f"{sign} ", colour),
        (note.type.ljust(columns.type_width + 1) if has_type else "", f"$type-{note.type}"),
        shown(note.name, "bold" if new else "$muted" if loose else "", query=query),
        (" (global)" if note.is_global else "", "$secondary"),
    )
    signs = Content.assemble(
        (f" {SIGNS.other_branch}" if note.unmerged or note.latest else "", "$secondary"),
        (f" {SIGNS.gone}" if note.gone else "", "bold $warning"),
        (" disputed" if note.disputed_by else "", "$warning"),
        (f" {SIGNS.pin}" if note.pinned else "", "$accent"),
        (" locked" if note.locked else "", "$accent"),
    )
    right = Content.assemble(
        signs,
        " " + fitted(shown(note.author, "$muted"), _AUTHOR) if has_author else "",
        (f" {formats.age(now - note.updated):>3} ", "$muted"),
    )
    column = max(left.cell_length + 2, columns.type_width + _NAME + 5)
    if width - column - right.cell_length >= _ROOM_FOR_SUMMARY - signs.cell_length:
        left = fitted(left, column)
        for mark in filter(None, (note.unmerged_mark, note.gone_mark)):
            left += shown(f"({mark})", "$warning") + " "
        left += shown(note.summary[: 2 * width], "$muted", query=query)
    return spread(left, right, width)


def state_lines(note: CheckedNote) -> list[Content]:
    """Its freshness and its marks. Empty for a note whose anchors hold, and that has no mark."""
    state, lines = formats.state(note), []
    if state != "fresh":
        sign, colour = FRESHNESS[state]
        style = colour if state == "unchecked" else f"bold {colour}"
        lines.append(shown(f"{sign} {formats.state_and_reason(note)}", style))
    for mark in formats.marks(note):
        sign = SIGNS.gone if mark == note.gone_mark else SIGNS.other_branch
        lines.append(shown(f"{sign} {mark}", "$warning"))
    if note.disputed_by:
        lines.append(shown(f"? {note.disputed_mark}", "$warning"))
    return lines
