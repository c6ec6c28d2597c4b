"""The notebook as a graph: notes, the sessions that wrote them, their types, and targets that are missing."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from carnet.notebook import history, lookup
from carnet.notebook.book import Book
from carnet.notes.graph import Graph
from carnet.notes.model import CheckedNote
from carnet.notes.names import name_key
from carnet_tui.formats import session_name

Kind = Literal["note", "session", "type", "missing"]
Side = Literal["by", "out", "in"]
SIDES: tuple[Side, ...] = ("by", "out", "in")


@dataclass(frozen=True)
class Node:
    kind: Kind
    id: str
    name: str = field(default="", compare=False)
    note: CheckedNote | None = field(default=None, compare=False)


@dataclass(frozen=True)
class GraphModel:
    nodes: Mapping[Node, Node]
    """Maps a node, even one from an older graph, to the same node with its present name and note."""
    edges: Mapping[tuple[Node, Side], Sequence[Node]]
    """Best connected first. A session's or a type's notes are `out` of it; a note's sessions are its `by`."""

    def around(self, node: Node, side: Side) -> Sequence[Node]:
        return self.edges.get((node, side), ())

    def degree(self, node: Node) -> int:
        return len(self.around(node, "out")) + len(self.around(node, "in"))

    def ranked(self, kind: Kind) -> list[Node]:
        return sorted((node for node in self.nodes if node.kind == kind), key=self.rank)

    def rank(self, node: Node) -> tuple[bool, int, str]:
        return node.kind == "missing", -self.degree(node), node.name.casefold()


def read_graph(book: Book) -> GraphModel:
    notes = lookup.notes(book)
    return build_graph(notes, history.earlier_sessions(book, notes), book.snapshot().trashed_paths)


def build_graph(
    notes: Sequence[CheckedNote], revised_in: Mapping[str, Iterable[str]], trashed_paths: Sequence[str] = ()
) -> GraphModel:
    """`revised_in` gives, by note, the sessions that wrote its earlier revisions."""
    links, by_id = Graph(notes, trashed_paths), {note.id: note for note in notes}
    nodes: dict[Node, Node] = {}
    edges: dict[tuple[Node, Side], dict[Node, None]] = defaultdict(dict)

    def known(node: Node) -> Node:
        return nodes.setdefault(node, node)

    def of(note: CheckedNote) -> Node:
        return known(Node("note", note.id, note.name, note))

    for note in notes:
        node = of(note)
        edges[known(Node("type", note.type, note.type)), "out"][node] = None
        for session_id in filter(None, (note.session, *revised_in.get(note.id, ()))):
            session = known(Node("session", session_id, session_name(session_id)))
            edges[session, "out"][node] = edges[node, "by"][session] = None
        for link, found in links.follow(note):
            target = of(by_id[found.id]) if found else known(Node("missing", name_key(link), link))
            if target != node:
                edges[node, "out"][target] = edges[target, "in"][node] = None
    unsorted = GraphModel(nodes, {key: list(each) for key, each in edges.items()})
    ranks = {node: unsorted.rank(node) for node in nodes}
    return GraphModel(nodes, {key: sorted(each, key=ranks.__getitem__) for key, each in edges.items()})
