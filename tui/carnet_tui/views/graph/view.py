"""The Graph view: an overview, and a focus that walks from note to note."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.content import Content

from carnet.notebook.book import Book
from carnet.notes.model import Note
from carnet_tui import formats
from carnet_tui.actions import Action, declare
from carnet_tui.dialogs import Choice, Menu
from carnet_tui.sanitize import shown
from carnet_tui.state import State
from carnet_tui.theme import SIGNS
from carnet_tui.views.base import View
from carnet_tui.views.graph import labels, overview
from carnet_tui.views.graph.canvas import Canvas
from carnet_tui.views.graph.model import GraphModel, Node, read_graph
from carnet_tui.views.graph.overview import Line, Section
from carnet_tui.views.graph.placement import Place, Spot
from carnet_tui.widgets.item_list import ItemList
from carnet_tui.widgets.label import Label, set_titles

_CRUMBS, _CRUMB = 3, 24
_EMPTY = Content.assemble(
    ("No notes yet\n", "bold $primary"),
    "A note links to another by naming it as ",
    ("[[Name]]", "$accent"),
    ".",
)


class GraphView(View):
    LEGEND = labels.LEGEND
    BINDINGS = declare(
        "graph",
        "Graph",
        Action("read", "r", "Open in Notes or Agents", "read", rank=15),
        Action("find", "slash", "Focus on a note by its name", "find", rank=30),
        Action("overview", "o", "Back to the overview", "overview", rank=40),
        Action("back", "q,escape,backspace", "Back to the last focus", "back", rank=5),
    )

    def __init__(self, *, id: str) -> None:
        super().__init__(id=id)
        self.graph = GraphModel({}, {})
        self.rows: ItemList[Line] = ItemList(
            lambda line: line.key,
            lambda line, width: overview.draw(self.graph, line, width),
            moved=self._show_current,
            opened=self._open_line,
            inert=lambda line: line.is_heading,
            verb="focus",
        )
        self.canvas = Canvas(self._describe, self._open_node)
        self._sections: list[Section] = []
        self._unfolded: set[str] = set()
        self._trail: list[Place] = []
        self._walking = False
        self._notes: Sequence[Note] | None = None
        self._outdated = True
        self._listing = Vertical(id="overview", classes="pane")
        self._frame = Vertical(id="focus", classes="pane")
        self._about = Label(id="about", classes="pane")
        self._listing.border_title, self._frame.border_title = "Overview", "Focus"

    def compose(self) -> ComposeResult:
        with Container(classes="panes"):
            with self._listing:
                yield self.rows
            with Vertical(id="side"):
                with self._frame:
                    yield self.canvas
                yield self._about
        yield Label(_EMPTY, classes="notice")

    def reveal(self, target: str) -> None:
        super().reveal(target)
        self._read()

    def enter(self) -> None:
        self.screen.set_focus(self.canvas if self._walking else self.rows)
        if self._outdated:
            self._read()

    def follow(self, state: State) -> None:
        if state.notes != self._notes:
            self._notes, self._outdated = state.notes, True
            if self.display:
                self._read()

    def tick(self) -> None:
        self._describe()

    def remark(self) -> Content:
        if not (self._walking and self.canvas.place):
            links = sum(len(nodes) for (_, side), nodes in self.graph.edges.items() if side == "in")
            return Content.styled(formats.count(links, "link"), "$muted")
        steps = [place.focus for place in (*self._trail, self.canvas.place)]
        shown_steps = steps[-(_CRUMBS if self.size.width >= 100 else 1) :]
        crumbs = [shown(node.name).truncate(_CRUMB, ellipsis=True) for node in shown_steps]
        earlier = len(steps) - len(shown_steps)
        first = Content(f"{earlier} before" if earlier else "overview")
        return Content(f" {SIGNS.link_out} ").join([first, *crumbs]).stylize("$muted")

    @property
    def current(self) -> Node | None:
        if self._walking:
            return self.canvas.current
        return line.node if (line := self.rows.current) else None

    def _read(self) -> None:
        self._outdated = False
        self.worker.ask(self, _read_overview, self._take, key="graph")

    def _take(self, overview_read: tuple[GraphModel, list[Section]]) -> None:
        self.graph, self._sections = overview_read
        self.rows.show(overview.lines(self._sections, self._unfolded))
        self.set_class(not self.graph.nodes, "-bare")
        wanted = Node("note", self.wanted) if self.wanted else None
        self.wanted = None
        if wanted and wanted not in self.graph.nodes:
            self.app.say("That note is no longer in the notebook.", severity="warning")
        elif wanted:
            self._trail.clear()
            self._walk(Place(wanted, Spot(node=wanted)))
            return
        self._walk(self.canvas.place if self._walking else None)

    def _walk(self, place: Place | None) -> None:
        """Focus on that place or, if its node is gone, on the last one before it. None shows the overview."""
        while place and place.focus not in self.graph.nodes:
            place = self._trail.pop() if self._trail else None
        self._walking = place is not None
        self.set_class(self._walking, "-walking")
        if self.display:
            self.screen.set_focus(self.canvas if place else self.rows)
        if place:
            self.canvas.show(self.graph, replace(place, focus=self.graph.nodes[place.focus]))
            self._describe()
        else:
            self._trail.clear()
            self._show_current()

    def _show_current(self) -> None:
        """While the overview has the cursor, draw the node under it beside the list."""
        if not self._walking:
            self.canvas.show(self.graph, Place(node) if (node := self.current) else None)
            self._describe()

    def _describe(self) -> None:
        node = self.current
        if node:
            title, lines = node.name, labels.about(self.graph, node, self.worker.clock())
        else:
            line = self.rows.current
            hidden = (
                self.canvas.hidden if self._walking or not line else line.section.nodes[line.section.shown :]
            )
            title, lines = f"{len(hidden):,} folded", labels.folded(hidden)
        self._about.show(Content("\n").join(lines))
        set_titles(self._about, shown(title))
        self.refresh_bindings()
        self.post_message(self.Remarked())

    def _open_line(self, line: Line) -> None:
        if line.node:
            self._focus_on(line.node)
        else:
            self._unfolded.add(line.section.title)
            self.rows.show(overview.lines(self._sections, self._unfolded))
            self.rows.go_to((line.section.title, line.section.nodes[line.section.shown]))

    def _open_node(self, node: Node) -> None:
        if self.canvas.place and node == self.canvas.place.focus:
            self.action_read()
        else:
            self._focus_on(node)

    def _focus_on(self, node: Node) -> None:
        if self._walking and self.canvas.place:
            self._trail.append(self.canvas.place)
        self._walk(Place(node, Spot(node=node)))

    def on_descendant_focus(self) -> None:
        """A click on the picture beside the overview starts a walk there."""
        if self.screen.focused is self.canvas and not self._walking:
            self._walk(Place(node, Spot(node=node)) if (node := self.current) else None)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        match action:
            case "back" | "overview":
                return self._walking
            case "read":
                return bool(self.current and self.current.kind in ("note", "session"))
            case "find":
                return bool(self.graph.nodes)
        return True

    def hint_read(self) -> str:
        return "session" if self.current and self.current.kind == "session" else "read"

    def action_read(self) -> None:
        if (node := self.current) and node.kind == "note":
            self.app.show_note(node.id)
        elif node and node.kind == "session":
            self.app.show_view("agents", node.id)

    def action_find(self) -> None:
        choices = [
            Choice(node, node.name, aside=labels.link_counts(self.graph, node))
            for node in self.graph.ranked("note")
        ]
        self.app.open_dialog(Menu("Focus on", choices, self._focus_on, searchable=True))

    def action_overview(self) -> None:
        self._walk(None)

    def action_back(self) -> None:
        self._walk(self._trail.pop() if self._trail else None)


def _read_overview(book: Book) -> tuple[GraphModel, list[Section]]:
    graph = read_graph(book)
    return graph, overview.sections(graph)
