"""The Agents view's lines: a session, a fact about it, and the plan of an undo."""

from __future__ import annotations

from collections.abc import Sequence

from textual.content import Content

from carnet.upkeep.session_report import Activity
from carnet_tui import formats
from carnet_tui.formats import session_name
from carnet_tui.sanitize import fitted, shown, spread
from carnet_tui.theme import SIGNS
from carnet_tui.views.agents.facts import FOUND_NOTHING, Fact
from carnet_tui.views.graph.labels import label
from carnet_tui.views.graph.model import Node

_RUNNING, _ENDED = Content.styled(SIGNS.fresh, "$success"), Content.styled(SIGNS.dot, "$muted")
LEGEND = ((_RUNNING, "Running"), (_ENDED, "Ended"))
# Each column's title, its width, and the least room in which it is shown.
_COLUMNS = (
    ("pane", 5, 56),
    ("started", 8, 72),
    ("read", 5, 0),
    ("wrote", 6, 0),
    ("writes", 7, 50),
    ("refused", 8, 0),
)
_NAME, _ROOM_FOR_CHECKOUT, _ROOM_FOR_PADDING = 20, 10, 96
_VERBS = {
    "trashed": ("trash", "$error"),
    "removed": ("remove", "$error"),
    "reverted": ("revert", "$warning"),
    "restored": ("restore", "$success"),
    "refused": ("refuse", "$warning"),
    "spared": ("spare", "$muted"),
}


def heading(width: int) -> Content:
    titles = [Content(title) for title, _, _ in _COLUMNS]
    return _columns(Content("  session"), Content("checkout"), titles, width).stylize("bold $muted")


def session_line(activity: Activity, width: int, now: float, *, with_branch: bool) -> Content:
    session = activity.session

    def since(time: float | None) -> Content:
        return Content.styled("-", "$muted") if time is None else Content(formats.age(now - time))

    def number(count: int, style: str = "") -> Content:
        return Content.styled(f"{count:,}", style) if count else Content.styled("-", "$muted")

    cells = [
        shown(session.pane, "$secondary") if session.pane and not session.ended else shown("-", "$muted"),
        *map(since, (session.started, activity.last_read, activity.last_write)),
        number(activity.writes),
        number(activity.refusals, "bold $warning"),
    ]
    name = shown(session_name(session.id), "" if session.ended else "bold")
    name = (_ENDED if session.ended else _RUNNING) + " " + name
    checkout = shown(session.checkout.name, "$primary")
    if with_branch and session.branch:
        checkout += " " + shown(f"on {session.branch}", "$secondary")
    line = _columns(name, checkout, cells, width)
    return line.stylize("$muted") if session.ended else line


def _columns(name: Content, checkout: Content, cells: Sequence[Content], width: int) -> Content:
    padding = 3 if width >= _ROOM_FOR_PADDING else 0
    right = Content("").join(
        cell.pad_left(max(1, size + padding - cell.cell_length))
        for cell, (_, size, least) in zip(cells, _COLUMNS, strict=True)
        if width >= least
    )
    if width - right.cell_length - _NAME > _ROOM_FOR_CHECKOUT:
        name = fitted(name, _NAME) + " " + checkout
    return spread(name, right + " ", width)


def fact_line(fact: Fact, width: int, now: float) -> Content:
    if fact.continues:
        return shown(fact.remark, "$muted").pad_left(4)
    if not fact.name:
        title = Content.assemble((fact.heading, "bold $primary"), (f" {fact.remark} ", "$muted"))
        return title + Content.styled("─" * (width - title.cell_length - 1), "$frame")
    if note := fact.note:
        name = label(Node("note", note.id, note=note))
    else:
        sign = "[/] " if fact.heading == FOUND_NOTHING else "[=] "
        name = Content.styled(sign, "$secondary") + shown(fact.name)
    age = Content.styled(f" {'' if fact.time is None else formats.age(now - fact.time):>3} ", "$muted")
    age = Content(" ") if fact.heading == "Left out" else age
    remark = shown(fact.remark, "$warning" if fact.warns else "$muted")
    room = max(width // 2, width - name.cell_length - 1) - age.cell_length
    return spread(name, " " + remark.truncate(max(1, room), ellipsis=True) + age, width)


def briefing_text(text: str) -> Content:
    """The briefing exactly as the agent gets it, with its headings and tags highlighted."""
    styles = {"#": "bold $primary", "<": "$secondary"}
    return Content("\n").join(shown(line, styles.get(line[:1], ""), lines=True) for line in text.split("\n"))


def plan_text(steps: Sequence[tuple[str, str, str]], *, running: bool) -> Content:
    lines = []
    for name, action, reason in steps:
        verb, colour = _VERBS[action]
        lines += [
            Content.styled(f"{verb} ", f"bold {colour}") + shown(name),
            shown(reason, "$muted").pad_left(2),
        ]
    last = "Its notes stay in the history and the trash."
    if running:
        last += " It is still running, and can write again."
    return Content("\n").join([*lines, Content(), Content(last)])
