"""The Graph view's overview: ranked lists of nodes, each of which can be focused on."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from textual.content import Content

from carnet_tui.sanitize import fitted, spread
from carnet_tui.views.graph import labels
from carnet_tui.views.graph.model import GraphModel, Node

_BAR, _ROOM_FOR_BAR, _NAME, _ROOM_FOR_SUMMARY = 10, 46, 36, 18


@dataclass(frozen=True)
class Section:
    title: str
    nodes: list[Node]
    shown: int
    """How many are listed while it is folded."""


@dataclass(frozen=True)
class Line:
    """A section's heading, one of its nodes, or its fold."""

    section: Section
    node: Node | None = None
    is_fold: bool = False

    @property
    def key(self) -> tuple[str, Node | None]:
        return self.section.title, self.node

    @property
    def is_heading(self) -> bool:
        return not (self.node or self.is_fold)


def sections(graph: GraphModel) -> list[Section]:
    notes = graph.ranked("note")
    found = (
        Section("Most linked", [node for node in notes if graph.degree(node)], 6),
        Section("By type", graph.ranked("type"), 8),
        Section("Sessions, by notes written", graph.ranked("session"), 3),
        Section("Missing targets", graph.ranked("missing"), 3),
        Section("Unlinked", [node for node in notes if not graph.degree(node)], 3),
    )
    return [each for each in found if each.nodes]


def lines(sections: list[Section], unfolded: Collection[str]) -> list[Line]:
    found = []
    for each in sections:
        folded = each.title not in unfolded and len(each.nodes) > each.shown + 1
        nodes = each.nodes[: each.shown] if folded else each.nodes
        found += [Line(each), *(Line(each, node) for node in nodes)]
        if folded:
            found.append(Line(each, is_fold=True))
    return found


def draw(graph: GraphModel, line: Line, width: int) -> Content:
    section, node = line.section, line.node
    if line.is_fold:
        return " " + labels.fold(section.nodes[section.shown :], "more", width - 2)
    if node is None:
        title = Content.assemble((section.title, "bold $primary"), (f" {len(section.nodes):,} ", "$muted"))
        return title + Content.styled("─" * (width - title.cell_length - 1), "$frame")
    right = Content(" ")
    if degree := graph.degree(node):
        right = Content(f" {degree:>3} ")
        if width >= _ROOM_FOR_BAR:
            colours = {"session": "$secondary", "missing": "$warning", "type": f"$type-{node.id}"}
            cells = max(1, round(_BAR * degree / graph.degree(section.nodes[0])))
            right += Content.styled(("━" * cells).ljust(_BAR + 1), colours.get(node.kind, "$primary"))
    left, room = " " + labels.label(node), width - right.cell_length
    if node.note and room - _NAME >= _ROOM_FOR_SUMMARY:
        left = fitted(left, max(_NAME, left.cell_length + 2)) + labels.summary(node.note)
    return spread(left, right, width)
