"""One node and its neighbours, laid out to fit. It is a pure function of the graph and the room."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from textual.content import Content

from carnet_tui.sanitize import fitted, shown, spread
from carnet_tui.theme import SIGNS
from carnet_tui.views.graph import labels
from carnet_tui.views.graph.model import SIDES, GraphModel, Node, Side

_DIAGRAM = (72, 11)
"""The least room for a diagram. With less, the focus is a tree."""
_PAGE = 3
"""The fewest lines in which a list can be paged through: a fold, a node and a fold."""
_WIDEST_LABEL, _ROOM_FOR_SUMMARY, _ROOM_FOR_CROWDS = 48, 14, 96
_NAME_LINES, _INDENT = 3, 2
_SUMMARY = 40
_WIRES = 7
"""The cells that a side needs beside its names: for the cursor, and for the wire to the box."""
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
    """By side, how many neighbours have been paged past."""


@dataclass(frozen=True)
class Picture:
    lines: Sequence[Content]
    columns: Sequence[Mapping[Spot, int]]
    """From left to right, the spots from the top down, each with its line."""


def layout(graph: GraphModel, place: Place, width: int, height: int, *, tree: bool = False) -> Picture:
    """No line is wider than `width`. There are at most `height` lines, or what a tree needs for its folds."""
    counts = [len(graph.around(place.focus, side)) for side in ("in", "out")]
    # Between two full columns, names that cannot take a second line would be cut to a few letters.
    squeezed = all(counts) and width < _ROOM_FOR_CROWDS and _gap(max(counts), height) == 1
    if tree or squeezed or width < _DIAGRAM[0] or height < _DIAGRAM[1]:
        return _tree(graph, place, width, height)
    return _diagram(graph, place, width, height)


def _gap(count: int, height: int) -> int:
    """The lines from one neighbour to the next."""
    return max(1, min(3, height // max(1, count)))


def _page(graph: GraphModel, place: Place, side: Side, room: int) -> list[Spot]:
    nodes = graph.around(place.focus, side)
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


def _parts(graph: GraphModel, place: Place, spot: Spot, width: int) -> tuple[Content, Content]:
    if spot.node:
        return labels.label(spot.node), labels.further_links(graph, spot.node, place.focus)
    return labels.fold(spot.hidden, "more" if spot.onward else "before", width), Content()


def _need(graph: GraphModel, place: Place, spots: Sequence[Spot]) -> int:
    widths = (sum(part.cell_length for part in _parts(graph, place, spot, 28)) for spot in spots)
    return min(_WIDEST_LABEL, max(widths, default=0))


def _under_cursor(line: Content, place: Place, spot: Spot) -> Content:
    """The line with a cell in front, which holds the cursor's sign if the cursor is on it."""
    if spot != place.cursor:
        return " " + line
    return (Content.styled(SIGNS.cursor, "$primary") + line).stylize("bold on $cursor")


def _cell(graph: GraphModel, place: Place, spot: Spot, width: int) -> Content:
    return _under_cursor(spread(*_parts(graph, place, spot, width), width), place, spot)


def _tall_cell(graph: GraphModel, place: Place, spot: Spot, width: int) -> list[Content]:
    """With a second line, for the rest of a long name or else for what the note is about."""
    name, further_links = _parts(graph, place, spot, width)
    if not (spot.node and spot.node.note):
        return [_cell(graph, place, spot, width)]
    second, room = labels.summary(spot.node.note), width - further_links.cell_length
    if name.cell_length > room > 1:
        end = len(name.wrap(room)[0].plain.rstrip())
        name, second = name[:end], name[end + name.plain[end:].startswith(" ") :]
    lines = (spread(name, further_links, width), fitted(second.pad_left(_INDENT), width))
    return [_under_cursor(line, place, spot) for line in lines]


def _arrow(place: Place, spot: Spot) -> Content:
    if spot.node and spot.node.kind == "missing":
        return Content.assemble(("─", _WIRE), ("?>", "$warning"))
    if place.focus.kind in ("session", "type"):
        return Content.styled("..>", _WIRE)
    return Content.styled({"in": "<──", "by": "<.."}.get(spot.side or "", "──>"), _WIRE)


def _tree(graph: GraphModel, place: Place, width: int, height: int) -> Picture:
    counts = [len(graph.around(place.focus, side)) for side in SIDES]
    rooms = _share(counts, height - 1, [min(count, _PAGE) for count in counts])
    spots = [
        spot for side, room in zip(SIDES, rooms, strict=True) for spot in _page(graph, place, side, room)
    ]
    focus, link_counts = (
        Spot(node=place.focus),
        Content.styled(f" {labels.link_counts(graph, place.focus)}", "$muted"),
    )
    name = labels.label(place.focus).stylize("bold")
    room = max(_need(graph, place, spots), min(_WIDEST_LABEL, name.cell_length + link_counts.cell_length - 4))
    if width - 6 - room < _ROOM_FOR_SUMMARY:
        room = width - 7
    if name.cell_length + link_counts.cell_length > room + 5 and len(spots) + 2 <= height:
        below = Content.styled(" │" if spots else "  ", _WIRE) + link_counts
        lines = [_under_cursor(fitted(name, width - 1), place, focus), below]
    else:
        lines = [_under_cursor(spread(name, link_counts, room + 5), place, focus)]
    column = {focus: 0}
    for spot in spots:
        column[spot] = len(lines)
        line = Content.styled(" ╰" if spot is spots[-1] else " ├", _WIRE) + _arrow(place, spot)
        line += _cell(graph, place, spot, room)
        if spot.node and width - line.cell_length >= _ROOM_FOR_SUMMARY:
            note = spot.node.note
            remark = "wrote it" if spot.side == "by" else ""
            line += "  " + (labels.summary(note) if note else shown(remark, "$muted"))
        lines.append(line)
    return Picture([fitted(line, width) for line in lines], [column])


def _share(wants: Sequence[int], room: int, least: Sequence[int]) -> list[int]:
    """Divide `room` evenly. What one part does not need goes to the others."""
    shares = list(least)
    for _ in range(room - sum(shares)):
        if hungry := [at for at, want in enumerate(wants) if shares[at] < want]:
            shares[min(hungry, key=shares.__getitem__)] += 1
    return shares


def _diagram(graph: GraphModel, place: Place, width: int, height: int) -> Picture:
    into, out = (_page(graph, place, side, height) for side in ("in", "out"))
    by, gap = _page(graph, place, "by", _PAGE), _gap(max(len(into), len(out)), height)
    needs = [_need(graph, place, spots) for spots in (into, by, out)]
    needs[1] = max(
        needs[1], labels.label(place.focus).cell_length, len(labels.link_counts(graph, place.focus))
    )
    room = width - 5 - _WIRES * (bool(into) + bool(out))  # The box takes four, and the right margin one.
    sizes = _share([min(need, _WIDEST_LABEL) for need in needs], room, [0, 0, 0])
    if gap > 1:
        sizes = _share([_SUMMARY * bool(into), 0, _SUMMARY * bool(out)], room, sizes)
    left, inner, right = sizes
    hub = max(height // 2 - 1, len(by) + 1 + bool(by))
    ins, outs = (_rows(spots, hub, gap, height) for spots in (into, out))
    writers = dict(enumerate(by, hub - 2 - len(by)))
    lefts, rights = _cells(graph, place, ins, left, gap), _cells(graph, place, outs, right, gap)
    middle = _middle(graph, place, writers, hub, inner)

    lines = []
    for y in range(height):
        line = Content(" " * ((room - sum(sizes)) // 2))
        if into:
            joint = _joint(ins, hub, y, y in ins, y == hub)
            wire = f" {'─' if y in ins else ' '}{joint}{'──>' if y == hub else '   '}"
            line += fitted(lefts.get(y, Content()), left + 1) + Content.styled(wire, _WIRE)
        line += fitted(middle.get(y, Content()), inner + 4)
        if out:
            joint = _joint(outs, hub, y, y == hub, y in outs)
            line += Content.styled(f"{'──' if y == hub else '  '}{joint}", _WIRE)
            line += (_arrow(place, outs[y]) if y in outs else Content("   ")) + rights.get(y, Content())
        lines.append(fitted(line, width))
    centre = writers | {hub: Spot(node=place.focus)}
    columns = ({spot: y for y, spot in rows.items()} for rows in (ins, centre, outs))
    return Picture(lines, [column for column in columns if column])


def _middle(
    graph: GraphModel, place: Place, writers: Mapping[int, Spot], hub: int, width: int
) -> dict[int, Content]:
    """By line: the focus in its box, and above it the sessions that wrote it."""
    names = labels.label(place.focus).stylize("bold").wrap(width)
    if names[_NAME_LINES:]:
        last = names[_NAME_LINES - 1].truncate(width - 1).rstrip() + "…"
        names = [*names[: _NAME_LINES - 1], last]
    inside = [_under_cursor(fitted(line, width), place, Spot(node=place.focus)) for line in names]
    inside.append(" " + fitted(Content.styled(labels.link_counts(graph, place.focus), "$muted"), width))
    lines = {hub - 1: Content.styled(f"╭{'─' * (width + 2)}╮", "$primary")}
    for y, line in enumerate(inside, hub):
        wall = "├" if y == hub and graph.around(place.focus, "out") else "│"
        lines[y] = Content.assemble(("│", "$primary"), line, " ", (wall, "$primary"))
    lines[hub + len(inside)] = Content.styled(f"╰{'─' * (width + 2)}╯", "$primary")
    size = min(width, _need(graph, place, list(writers.values())))
    for y, spot in writers.items():
        lines[y] = _cell(graph, place, spot, size).pad_left(1 + (width - size) // 2)
        lines[hub - 2] = Content.styled(": wrote", _WIRE).pad_left(min(width // 2 + 1, width - 3))
    return lines


def _rows(spots: Sequence[Spot], hub: int, gap: int, height: int) -> dict[int, Spot]:
    span = gap * (len(spots) - 1) + 1
    top = max(0, min(hub - span // 2, height - span - (gap > 1)))
    return {top + gap * number: spot for number, spot in enumerate(spots)}


def _cells(
    graph: GraphModel, place: Place, rows: Mapping[int, Spot], width: int, gap: int
) -> dict[int, Content]:
    if gap == 1:
        return {y: _cell(graph, place, spot, width) for y, spot in rows.items()}
    cells = ((y, _tall_cell(graph, place, spot, width)) for y, spot in rows.items())
    return {y: line for top, lines in cells for y, line in enumerate(lines, top)}


def _joint(rows: Mapping[int, Spot], hub: int, y: int, left: bool, right: bool) -> str:
    top, bottom = min(hub, *rows), max(hub, *rows)
    ways = (top < y <= bottom, top <= y < bottom, left, right)
    return _JOINTS["".join(str(int(way)) for way in ways)]
