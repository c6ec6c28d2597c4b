"""One node and its neighbours, laid out to fit. It is a pure function of the graph and the room."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from textual.content import Content

from carnet_tui.look import SIGNS
from carnet_tui.text import fitted, shown, spread
from carnet_tui.views import graph_labels as labels
from carnet_tui.views.graph_web import SIDES, Node, Side, Web

_DIAGRAM = (72, 11)
"""The least room for a diagram. With less, the focus is a tree."""
_PAGE = 3
"""The fewest lines in which a list can be leafed through: a fold, a node and a fold."""
_WIDEST_LABEL, _WIDEST_TREE, _ROOM_FOR_SUMMARY, _NAME_LINES = 48, 46, 14, 3
_WIRE = "$muted"
# By whether a wire leaves up, down, left and right.
_JOINTS = dict(zip(
    ("0000", "0011", "1100", "0110", "0101", "1010", "1001", "1110", "1101", "0111", "1011", "1111"),
    " ─│╮╭╯╰┤├┬┴┼",
    strict=True,
))  # fmt: skip


@dataclass(frozen=True)
class Spot:
    """Where the cursor can be: on the focus (no side), on a neighbour, or on a fold (no node)."""

    side: Side | None = None
    node: Node | None = None
    onward: bool = False
    """Whether a fold hides what comes after the nodes in sight, and not what comes before."""
    start: int = field(default=0, compare=False)
    """The first neighbour in sight once a fold has been opened."""
    hidden: Sequence[Node] = field(default=(), compare=False)


@dataclass(frozen=True)
class Place:
    focus: Node
    cursor: Spot | None = None
    starts: Mapping[Side, int] = field(default_factory=dict)
    """By side, how many neighbours have been leafed past."""


@dataclass(frozen=True)
class Picture:
    lines: Sequence[Content]
    columns: Sequence[Mapping[Spot, int]]
    """From left to right, the spots from the top down, each with its line."""


def layout(web: Web, place: Place, width: int, height: int, *, tree: bool = False) -> Picture:
    """No line is wider than `width`. There are at most `height` lines, or what a tree needs for its folds."""
    if tree or width < _DIAGRAM[0] or height < _DIAGRAM[1]:
        return _tree(web, place, width, height)
    return _diagram(web, place, width, height)


def _page(web: Web, place: Place, side: Side, room: int) -> list[Spot]:
    nodes = web.around(place.focus, side)
    start = 0 if len(nodes) <= room else min(place.starts.get(side, 0), len(nodes) - 1)
    size = room - bool(start)
    size -= start + size < len(nodes)
    spots = [Spot(side, node) for node in nodes[start : start + size]]
    if start:
        earlier = 0 if start < room else start - (room - 2)
        spots.insert(0, Spot(side, start=earlier, hidden=nodes[:start]))
    if rest := nodes[start + size :]:
        spots.append(Spot(side, onward=True, start=start + size, hidden=rest))
    return spots


def _parts(web: Web, place: Place, spot: Spot, width: int) -> tuple[Content, Content]:
    if spot.node:
        return labels.label(spot.node), labels.aside(web, spot.node, place.focus)
    return labels.fold(spot.hidden, "more" if spot.onward else "before", width), Content()


def _need(web: Web, place: Place, spots: Sequence[Spot]) -> int:
    widths = (sum(part.cell_length for part in _parts(web, place, spot, 28)) for spot in spots)
    return min(_WIDEST_LABEL, max(widths, default=0))


def _under_cursor(line: Content, place: Place, spot: Spot) -> Content:
    """One cell wider, for the cursor's sign."""
    if spot != place.cursor:
        return " " + line
    return (Content.styled(SIGNS.cursor, "$primary") + line).stylize("bold on $cursor")


def _cell(web: Web, place: Place, spot: Spot, width: int) -> Content:
    return _under_cursor(spread(*_parts(web, place, spot, width), width), place, spot)


def _arrow(place: Place, spot: Spot) -> Content:
    if spot.node and spot.node.kind == "missing":
        return Content.assemble(("─", _WIRE), ("?>", "$warning"))
    if place.focus.kind in ("session", "type"):
        return Content.styled("..>", _WIRE)
    return Content.styled({"in": "<──", "by": "<.."}.get(spot.side or "", "──>"), _WIRE)


def _tree(web: Web, place: Place, width: int, height: int) -> Picture:
    counts = [len(web.around(place.focus, side)) for side in SIDES]
    rooms = _share(counts, height - 1, [min(count, _PAGE) for count in counts])
    spots = [spot for side, room in zip(SIDES, rooms, strict=True) for spot in _page(web, place, side, room)]
    focus, tally = Spot(node=place.focus), Content.styled(f" {labels.tally(web, place.focus)}", "$muted")
    name = labels.label(place.focus).stylize("bold")
    if name.cell_length + tally.cell_length >= width > 0 and len(spots) + 2 <= height:
        lines = [
            _under_cursor(fitted(name, width - 1), place, focus),
            Content.styled(" │"[: 1 + any(counts)], _WIRE) + tally,
        ]
    else:
        lines = [
            _under_cursor(
                spread(name, tally, min(width - 1, max(_WIDEST_TREE, name.cell_length + 20))), place, focus
            )
        ]
    column = {focus: 0}
    room = min(width - 6, _WIDEST_TREE - 5)
    if width - 6 - room < _ROOM_FOR_SUMMARY:
        room = width - 6
    for spot in spots:
        column[spot] = len(lines)
        line = Content.styled(" ╰" if spot is spots[-1] else " ├", _WIRE) + _arrow(place, spot)
        line += _cell(web, place, spot, room)
        if spot.node and width - line.cell_length >= _ROOM_FOR_SUMMARY:
            note = spot.node.note
            line += "  " + shown(note.summary if note else "wrote it" * (spot.side == "by"), "$muted")
        lines.append(line)
    return Picture([fitted(line, width) for line in lines], [column])


def _share(wants: Sequence[int], room: int, least: Sequence[int]) -> list[int]:
    """Evenly, and what one does not need goes to the others."""
    shares = list(least)
    for _ in range(room - sum(shares)):
        if hungry := [at for at, want in enumerate(wants) if shares[at] < want]:
            shares[min(hungry, key=shares.__getitem__)] += 1
    return shares


def _diagram(web: Web, place: Place, width: int, height: int) -> Picture:
    into, out = (_page(web, place, side, height) for side in ("in", "out"))
    by = _page(web, place, "by", _PAGE)
    focus, name = Spot(node=place.focus), labels.label(place.focus).stylize("bold")
    tally = Content.styled(labels.tally(web, place.focus), "$muted")
    # A side takes its cursor, three cells of wire, the joint and two or three more; the box takes four.
    wires = 4 + 8 * bool(into) + 9 * bool(out)
    wants = [_need(web, place, into), max(name.cell_length, tally.cell_length, _need(web, place, by))]
    wants = [wants[0], min(wants[1], _WIDEST_LABEL), _need(web, place, out)]
    left, inner, right = _share(wants, width - wires, [0, 0, 0])
    names = name.wrap(inner)
    if len(names) > _NAME_LINES:
        names = [*names[: _NAME_LINES - 1], fitted(names[_NAME_LINES - 1].rstrip(), inner - 1).rstrip() + "…"]
    hub = max(height // 2 - 1, len(by) + 1 + bool(by))
    gap = 2 if 2 * max(len(into), len(out)) - 1 <= height else 1
    ins, outs = (_rows(spots, hub, gap, height) for spots in (into, out))

    middle = {hub - 1: Content.styled(f"╭{'─' * (inner + 2)}╮", "$primary")}
    inside = [_under_cursor(fitted(line, inner), place, focus) for line in names] + [
        " " + fitted(tally, inner)
    ]
    for y, line in enumerate(inside, hub):
        exit = "├" if out and y == hub else "│"
        middle[y] = Content.assemble(("│", "$primary"), line, " ", (exit, "$primary"))
    middle[hub + len(inside)] = Content.styled(f"╰{'─' * (inner + 2)}╯", "$primary")
    writers = dict(enumerate(by, hub - 2 - len(by)))
    size = min(inner, _need(web, place, by))
    for y, spot in writers.items():
        middle[y] = _cell(web, place, spot, size).pad_left(1 + (inner - size) // 2)
    if by:
        middle[hub - 2] = Content.styled(": wrote", _WIRE).pad_left(min(inner // 2 + 1, inner - 3))

    margin = Content(" " * ((width - wires - left - inner - right) // 2))
    lines = []
    for y in range(height):
        line = margin
        if into:
            line += _cell(web, place, ins[y], left) + " " if y in ins else " " * (left + 2)
            joint = _joint(ins, hub, y, y in ins, y == hub)
            line += Content.styled(
                f"{'──' if y in ins else '  '}{joint}{'──>' if y == hub else '   '}", _WIRE
            )
        line += fitted(middle.get(y, Content()), inner + 4)
        if out:
            joint = _joint(outs, hub, y, y == hub, y in outs)
            line += Content.styled(f"{'───' if y == hub else '   '}{joint}", _WIRE)
            if y in outs:
                line += _arrow(place, outs[y]) + _cell(web, place, outs[y], right)
        lines.append(fitted(line, width))
    columns = ({spot: y for y, spot in rows.items()} for rows in (ins, writers | {hub: focus}, outs))
    return Picture(lines, [column for column in columns if column])


def _rows(spots: Sequence[Spot], hub: int, gap: int, height: int) -> dict[int, Spot]:
    span = gap * (len(spots) - 1) + 1
    top = max(0, min(hub - span // 2, height - span))
    return {top + gap * number: spot for number, spot in enumerate(spots)}


def _joint(rows: Mapping[int, Spot], hub: int, y: int, left: bool, right: bool) -> str:
    top, bottom = min(hub, *rows), max(hub, *rows)
    ways = (top < y <= bottom, top <= y < bottom, left, right)
    return _JOINTS["".join(str(int(way)) for way in ways)]
