"""The monitor's lines: made for 40 columns, where an item takes two, and a push three."""

from __future__ import annotations

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from textual.content import Content

from carnet.gate.limits import LIVE_NOTES
from carnet.notebook.activity import FeedItem
from carnet_tui import formats
from carnet_tui.sanitize import fitted, shown, spread
from carnet_tui.state import State
from carnet_tui.theme import FRESHNESS, SIGNS

ONE_LINE = 90
"""From this width on, an item's detail goes beside its headline."""
_UNSEEN = Content.styled("•", "bold $accent")
_COLOURS = {
    "+": "$success",
    "~": "$primary",
    "-": "$muted",
    "^": "$accent",
    "?": "$primary",
    "=": "$secondary",
    ">": "$accent",
}
_ALARMS = {"quarantine": "$error", "overwritten": "$error", "refused": "$warning"}
_DAY, _HEADLINE = 86_400, 48
_LINES_OF_SESSIONS = 2

LEGEND = (
    (_UNSEEN, "Not seen yet"),
    *(
        (Content.styled(sign, _COLOURS[sign]), meaning)
        for sign, meaning in zip(
            "+~-^=?",
            ("Added", "Changed", "Trashed or erased", "A pin or a lock", "Rows", "Waits for review"),
            strict=True,
        )
    ),
    (Content.styled(">", _COLOURS[">"]), "Pushed to an agent"),
    (Content.styled("!", "$error"), "Did not get in, or overwrote a pin"),
    (Content.styled(*FRESHNESS["stale"]), "Went stale"),
    (Content.styled(*FRESHNESS["fresh"]), "Fresh again"),
    (Content.styled(*FRESHNESS["unchecked"]), "Now unchecked"),
)


@dataclass(frozen=True)
class Line:
    part: Literal["headline", "detail", "cue", "rule"]
    of: FeedItem
    """For the rule, the last item above it."""


def lines(items: Sequence[FeedItem], unseen: Collection[object], *, wide: bool) -> list[Line]:
    last = next((each for each in reversed(items) if each.key in unseen), None)
    found = []
    for each in items:
        found.append(Line("headline", each))
        if not wide:
            found.append(Line("detail", each))
            if each.pushed and each.pushed.push.cue:
                found.append(Line("cue", each))
        if each is last:
            found.append(Line("rule", each))
    return found


def detail(item: FeedItem, summary: str, project: str, *, with_branch: bool, wide: bool) -> Content:
    if item.pushed:
        text = formats.push_detail(item.pushed, with_text=wide)
    else:
        text = formats.feed_item(item, with_branch=with_branch)[2]
    if summary and item.kind == "added":
        text += f": {summary}"
    return (shown(project, "$secondary") + " " if project else Content()) + shown(text, "$muted")


def draw(line: Line, more: Content, width: int, now: float, *, unseen: bool, wide: bool) -> Content:
    if line.part == "rule":
        return Content.assemble(("── ", "$frame"), ("seen ", "$muted"), ("─" * (width - 9), "$frame"))
    if line.part == "detail":
        return more.pad_left(6)
    item, (sign, headline, _) = line.of, formats.feed_item(line.of)
    if line.part == "cue" and item.pushed:
        return shown(item.pushed.push.cue, "italic $muted").pad_left(6)
    alarm = _ALARMS.get(item.kind, "")
    kind = "unchecked" if item.is_unchecked else item.kind
    sign, colour = FRESHNESS.get(kind, (sign, alarm or _COLOURS.get(sign, "$warning")))
    ago = now - item.time
    when = time.strftime("%H:%M", time.localtime(item.time)) if ago < _DAY else formats.age(ago)
    left = Content.assemble(
        (f"{when:>5} ", "$accent" if unseen else "$muted"),
        (f"{sign} ", f"bold {colour}"),
        ("muted ", "$warning") if item.pushed and item.pushed.is_muted else "",
        shown(headline, f"bold {alarm}".strip() if unseen else alarm),
    )
    if wide:
        left = fitted(left, _HEADLINE) + "  " + more
    return spread(left, " " + _UNSEEN if unseen else Content(), width)


def title(states: Sequence[State], width: int, *, everywhere: bool, unseen: int) -> Content:
    status = states[0].status
    if everywhere:
        name, right = "all projects", Content.styled(f"{formats.count(len(states), 'project')} ", "$muted")
    else:
        name = status.project
        right = Content.assemble(str(status.notes), (f"/{LIVE_NOTES} ", "$muted"))
        right += "" if status.on else Content.styled(" off ", "bold reverse $error")
    right = Content.styled(f" {unseen} new  " if unseen else " ", "bold $accent") + right
    left = shown(name).truncate(max(3, width - right.cell_length - 2), ellipsis=True).pad(1, 1)
    return spread(left.stylize("bold reverse $primary"), right, width)


def running(states: Sequence[State], width: int) -> Content:
    """The sessions that are running, wrapped to the width. Those that do not fit are counted."""
    names = [formats.session_name(session.id) for state in states for session in state.running]
    if not names:
        return Content.styled(" No agent is running.", "$muted")
    found = [Content()]
    for at, name in enumerate(names):
        entry = Content.styled(f" {SIGNS.fresh} ", "$success") + shown(name) + " "
        if found[-1] and found[-1].cell_length + entry.cell_length > width:
            if len(found) == _LINES_OF_SESSIONS:
                found[-1] = spread(found[-1], Content.styled(f"+{len(names) - at} ", "$muted"), width)
                break
            found.append(Content())
        found[-1] += entry
    return Content("\n").join(fitted(line, width) for line in found)


def alerts(states: Sequence[State], width: int, key: str, overwritten: int, to_tidy: int | None) -> Content:
    """The counts of tray items, stale notes and Tidy's items, the most serious first, wrapped to the width.

    `overwritten` counts the pinned notes whose change by an agent has not been seen.
    `to_tidy` is of the open project only, and None until it is known.
    """
    quarantine, refused, pending = (
        sum(getattr(state.status, tray) for state in states) for tray in ("quarantine", "refused", "pending")
    )
    stale = sum(note.freshness == "stale" for state in states for note in state.notes)
    counts = (
        (quarantine, f"! {quarantine} in quarantine", "bold $error"),
        (overwritten, f"! {formats.count(overwritten, 'pinned note')} changed", "bold $error"),
        (refused, f"! {refused} refused", "$warning"),
        (pending, f"? {pending} pending", "$primary"),
        (stale, f"{SIGNS.stale} {stale} stale", "$error"),
        (to_tidy, f"{to_tidy or 0:,} to tidy{' here' if states[1:] else ''}", "$primary"),
    )
    hint = Content.assemble(" ", (key, "bold $accent"), " trays ")
    hint = hint if key and (quarantine or refused or pending) else Content()
    found = [Content()]
    for number, text, style in counts:
        if number:
            room = width - hint.cell_length if len(found) == 1 else width
            if found[-1].cell_length + len(text) + 2 > room:
                found.append(Content())
            found[-1] += Content.styled(f" {text} ", style)
    is_all_known = to_tidy is not None and not states[1:]
    calm = " Nothing waits for you." if is_all_known else " The trays are empty."
    first = found[0] or Content.styled(calm, "$muted")
    return Content("\n").join([spread(first, hint, width), *found[1:]])
