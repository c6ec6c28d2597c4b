"""How the graph writes a node, a fold, and what it knows of the node under the cursor."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from textual.content import Content

from carnet.notes.model import Note
from carnet_tui import formats
from carnet_tui.sanitize import DOT, shown
from carnet_tui.theme import FRESHNESS, SIGNS
from carnet_tui.views.graph.model import GraphModel, Node
from carnet_tui.views.note_row import state_lines

_MOST_NAMED, _FOLDED = 12, 4

LEGEND = (
    (Content.styled("(a 1f)", "$secondary"), "A session"),
    (Content.styled("?>", "$warning"), "A link to no note"),
    (Content.styled("+3", "$muted"), "Its other links"),
    *((Content.styled(*FRESHNESS[each]), each.capitalize()) for each in ("unchecked", "aging", "stale")),
)


def label(node: Node) -> Content:
    if note := node.note:
        state = formats.state(note)
        sign, colour = FRESHNESS[state]
        warning = (f"{sign} " if state != "fresh" else "", colour)
        return Content.assemble(warning, shown(note.name))
    if node.kind == "type":
        return shown(node.name, f"$type-{node.id}")
    return shown(f"({node.name})", "$secondary") if node.kind == "session" else shown(node.name, "$warning")


def summary(note: Note) -> Content:
    return Content.styled(f"{note.type} ", f"$type-{note.type}") + shown(note.summary, "$muted")


def further_links(graph: GraphModel, node: Node, focus: Node) -> Content:
    """How many links a neighbour has, apart from the one to the focused node."""
    if node.kind == "missing":
        return Content.styled(" missing", "$muted")
    more = graph.degree(node) - (node.kind == "session" or focus.kind in ("note", "missing"))
    return Content.styled(f" +{more}" if more else "", "$muted")


def fold(nodes: Sequence[Node], word: str, width: int) -> Content:
    """The label of a fold: how many nodes it hides, and as many of their commonest types as fit."""
    head = Content.styled(f"+{len(nodes):,} {word}", "$accent")
    types = Counter(node.note.type for node in nodes if node.note).most_common()
    for size in range(len(types), 0, -1):
        parts = [Content.styled(f"{number:,} {each}", f"$type-{each}") for each, number in types[:size]]
        if size < len(types):
            parts.append(Content("…"))
        if (line := Content.assemble(head, " (", Content(", ").join(parts), ")")).cell_length <= width:
            return line
    return head


def link_counts(graph: GraphModel, node: Node) -> str:
    out, into = len(graph.around(node, "out")), len(graph.around(node, "in"))
    return {
        "note": f"{out:,} out, {into:,} in",
        "session": f"wrote {formats.count(out, 'note')}",
        "type": formats.count(out, "note"),
        "missing": f"missing, {into:,} in",
    }[node.kind]


def folded(nodes: Sequence[Node]) -> list[Content]:
    """The first of what a fold holds, on three lines."""
    lines = (nodes[at : at + _FOLDED] for at in range(0, min(len(nodes), 3 * _FOLDED), _FOLDED))
    return [DOT.join(map(label, line)) for line in lines]


def about(graph: GraphModel, node: Node, now: float) -> list[Content]:
    """Up to three lines that describe the node. The caller cuts them to the width."""
    if note := node.note:
        first = Content.assemble(
            (note.type, f"$type-{note.type}"),
            shown(f"{SIGNS.dot} {note.author} {formats.ago(now - note.updated)}", "$muted").pad(1, 2),
            Content("  ").join(state_lines(note)),
        )
        second = shown(note.summary)
    elif node.kind == "missing":
        first = Content.styled("No note has this name.", "$warning")
        second = Content("Write it, or mend the links to it.")
    else:
        first, second = (
            Content.styled(f"{node.kind} {SIGNS.dot} {link_counts(graph, node)}", "$muted"),
            Content(),
        )
    sides = ((SIGNS.link_out, graph.around(node, "out")), (SIGNS.link_in, graph.around(node, "in")))
    links = [
        Content.styled(f"{sign} ", "$primary")
        + shown(", ".join(each.name for each in nodes[:_MOST_NAMED]), "$muted")
        for sign, nodes in sides
        if nodes
    ]
    return [line for line in (first, second, Content("   ").join(links)) if line]
