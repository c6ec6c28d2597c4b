"""A note as one line of a list, and the lines that say whether it holds."""

from __future__ import annotations

from textual.content import Content

from carnet.notes.model import TYPES, CheckedNote
from carnet_tui import formats
from carnet_tui.sanitize import fitted, shown, spread
from carnet_tui.theme import FRESHNESS, SIGNS

_TYPE = max(map(len, TYPES))
_SHORT_TYPES = {"decision": "dec", "pitfall": "pit", "reference": "ref", "feedback": "fdbk"}
_NAME, _AUTHOR = 28, 8
_ROOM_FOR_TYPE, _ROOM_FOR_AUTHOR, _ROOM_FOR_SUMMARY = 46, 54, 18

LEGEND = (
    *((Content.styled(sign, colour), word.capitalize()) for word, (sign, colour) in FRESHNESS.items()),
    (Content.styled(SIGNS.other_branch, "$secondary"), "From, or revised on, another branch"),
    (Content.styled(SIGNS.gone, "bold $warning"), "Names something gone"),
    (Content.styled(SIGNS.new, "bold $accent"), "New since you looked"),
    (Content.styled(SIGNS.pin, "$accent"), "Pinned"),
    (Content.styled(SIGNS.mark, "bold $accent"), "Marked"),
)


def note_row(note: CheckedNote, width: int, now: float, *, query: str = "", new: bool = False) -> Content:
    sign, colour = FRESHNESS[formats.state(note)] if note.trashed is None else ("-", "$muted")
    kind = (
        note.type.ljust(_TYPE)
        if width >= _ROOM_FOR_TYPE
        else _SHORT_TYPES.get(note.type, note.type[:4]).ljust(4)
    )
    left = Content.assemble(
        (SIGNS.new if new else " ", "bold $accent"),
        (f" {sign} " if width >= _ROOM_FOR_TYPE else f"{sign} ", colour),
        (f"{kind} ", f"$type-{note.type}"),
        shown(note.name, "bold" if new else "", query=query),
        (" (global)" if note.is_global else "", "$secondary"),
    )
    signs = Content.assemble(
        (f" {SIGNS.other_branch}" if note.unmerged or note.latest else "", "$secondary"),
        (f" {SIGNS.gone}" if note.gone else "", "bold $warning"),
        (f" {SIGNS.pin}" if note.pinned else "", "$accent"),
    )
    right = Content.assemble(
        signs,
        " " + fitted(shown(note.author, "$muted"), _AUTHOR) if width >= _ROOM_FOR_AUTHOR else "",
        (f" {formats.age(now - note.updated):>3} ", "$muted"),
    )
    column = max(left.cell_length + 2, _TYPE + _NAME + 5)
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
    return lines
