"""The list of what could be imported, each with its text, and of what cannot be, each with the reason."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content

from carnet.sources.importers.folder import Candidate
from carnet.sources.importers.store import Store
from carnet_tui import markdown
from carnet_tui.actions import Action, declare
from carnet_tui.dialogs import Confirm, Dialog
from carnet_tui.formats import count
from carnet_tui.rich_formats import paragraphs, short_path
from carnet_tui.sanitize import shown, spread
from carnet_tui.theme import SIGNS
from carnet_tui.widgets.document import Block, Document
from carnet_tui.widgets.item_list import Heading, ItemList
from carnet_tui.widgets.label import Label, set_titles
from carnet_tui.widgets.split import Split

Line = Candidate | Store
_LEAD = "Tick the notes that every agent here should know. The files are only read."
_ROOMY = 44
_LEFT_OUT = {
    "held_back": (
        "Held back",
        "!",
        "$error",
        "None of it is shown or kept. Take the value out, then import again.",
    ),
    "refused": ("Refused", "-", "$warning", "None of it is kept."),
    "unchanged": ("Nothing new", "=", "$muted", "There is nothing new in it to take."),
}


class TickList(Dialog):
    """`then` gets the ticked candidates, and the sources of those that are to replace their namesakes."""

    CANCEL_HINT = "later"
    BINDINGS = declare(
        "import",
        "Import",
        Action("tick", "space", "Tick or untick", "tick", rank=6),
        Action("replace", "r", "Replace the note of that name, or go in beside it", "replace", rank=15),
        Action("tick_all", "a,ctrl+a", "Tick all, or none", "all", rank=20),
    )

    def __init__(
        self,
        title: str,
        found: Sequence[Candidate],
        then: Callable[[Sequence[Candidate], Collection[str]], object],
        *,
        stores: Sequence[Store] = (),
        ticked: bool = False,
    ) -> None:
        super().__init__(title)
        self._offered = [each for each in found if each.verdict == "imported"]
        self._stores = {store.path.resolve(): store for store in stores}
        self._lines, self._then = _lines(found, stores), then
        self.ticked = {each.source for each in self._offered if ticked}
        self.replacing: set[str] = set()
        self.rows: ItemList[Line] = ItemList(
            id, self._row, moved=self._show_current, opened=lambda _: self._accept()
        )
        self.document = Document()
        self.detail = Vertical(self.document, classes="pane preview")

    def parts(self) -> ComposeResult:
        yield Label(shown(_LEAD, "$muted"), classes="intro")
        yield Split(Vertical(self.rows, classes="pane listing"), self.detail, verb="read")

    def on_mount(self) -> None:
        self.rows.show(self._lines)
        self._show_current()

    def first_focus(self) -> ItemList[Line]:
        return self.rows

    @property
    def _current(self) -> Candidate | None:
        line = self.rows.current
        return line if isinstance(line, Candidate) and line.verdict == "imported" else None

    def _row(self, line: Line, width: int) -> Content:
        if isinstance(line, Store):
            name = line.path.parent.name if line.path.name == "memory" else line.path.name
            left = shown(name).pad_left(4)
            return spread(left, shown(count(line.notes, "note"), "$muted").pad(1, 1), width)
        if line.verdict != "imported":
            _, sign, colour, _ = _LEFT_OUT[line.verdict]
            why = shown(line.reason.partition(" (")[0] if width >= _ROOMY else "", "$muted").pad(1, 1)
            left = Content.styled(f" {sign}  ", f"bold {colour}") + shown(line.file)
            return spread(left, why.truncate(width // 2, ellipsis=True), width)
        taken = "name taken: " if width >= _ROOMY else ""
        tick = (SIGNS.mark if line.source in self.ticked else " ", "bold $accent")
        if line.source in self.replacing:
            aside = shown(f"{taken}replace", "bold $error")
        elif line.taken:
            aside = shown(f"{taken}beside", "$warning")
        else:
            kind = line.draft.content.type if line.draft and width >= _ROOMY else ""
            aside = shown(kind, f"$type-{kind}")
        left = Content.assemble(("[", "$muted"), tick, ("] ", "$muted"), shown(line.name))
        return spread(left, aside.pad(1, 1), width)

    def _show_current(self) -> None:
        line = self.rows.current
        if isinstance(line, Store):
            where = shown(short_path(line.path), "$muted")
            self._preview("Cannot be imported", paragraphs(shown(line.reason, "$warning"), where))
        elif isinstance(line, Candidate):
            body = line.draft.content.body if line.draft and line.verdict == "imported" else ""
            self._preview(line.name or line.file, self._about(line), body)
        self.frame.border_subtitle = f"{len(self.ticked):,} of {len(self._offered):,} ticked"
        self.rows.verb = f"import {len(self.ticked):,}" if self.ticked else "none"
        self.rows.redraw()
        self.refresh_bindings()

    def _preview(self, title: str, about: Content, body: str = "") -> None:
        set_titles(self.detail, shown(title))
        self.document.head([Block(about), Block(Content())] if about else [])
        self.document.show(body)

    def _about(self, each: Candidate) -> Content:
        store = self._stores.get(each.folder)
        source = f"From {short_path(each.folder / each.file)}\n{store.reason if store else ''}"
        origin, reason = (
            shown(source.strip(), "$muted", lines=True),
            each.reason[:1].upper() + each.reason[1:],
        )
        if each.verdict != "imported":
            _, _, colour, advice = _LEFT_OUT[each.verdict]
            return paragraphs(shown(reason, f"bold {colour}"), advice, origin)
        if each.draft is None:
            return paragraphs(reason, origin)
        fate = ""
        if each.source in self.replacing:
            fate = "It replaces the note of this name, whose text stays in its history."
        elif each.taken:
            fate = "A note has this name already. This one goes in beside it."
        elif each.updates:
            fate = "It has changed since it was imported, and becomes that note's next revision."
        content = each.draft.content
        return paragraphs(
            shown(fate, "$warning"),
            shown(reason, "$warning"),
            markdown.inline(content.description).stylize("bold"),
            origin,
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "replace":
            return bool(self._current and self._current.taken)
        return bool(self._offered) or not action.startswith("tick")

    def hint_replace(self) -> str:
        return "beside" if self._current and self._current.source in self.replacing else "replace"

    def action_tick(self) -> None:
        if each := self._current:
            self.ticked ^= {each.source}
            if each is not self._offered[-1]:
                self.rows.action_step(1)
            self._show_current()

    def action_tick_all(self) -> None:
        every = {each.source for each in self._offered}
        self.ticked = set() if self.ticked == every else every
        self._show_current()

    def action_replace(self) -> None:
        if each := self._current:
            self.replacing ^= {each.source}
            self.ticked |= self.replacing & {each.source}
            self._show_current()

    def _accept(self) -> None:
        def take() -> None:
            self.close()
            self._then([each for each in self._offered if each.source in self.ticked], self.replacing)

        if self.ticked or not self._offered:
            take()
        else:  # An enter meant for the screen beneath must not answer the question.
            body = "No note is ticked. Carnet will not ask again, and you can still import from Settings."
            self.app.open_dialog(Confirm("Import nothing?", body, take, verb="import nothing", danger=True))


def _lines(found: Sequence[Candidate], stores: Sequence[Store]) -> list[Line | Heading]:
    groups: list[tuple[str, str, Sequence[Line]]] = [
        ("Notes", "$primary", [each for each in found if each.verdict == "imported"]),
        *((t, colour, [e for e in found if e.verdict == v]) for v, (t, _, colour, _) in _LEFT_OUT.items()),
    ]
    groups.insert(-1, ("Stores that cannot be imported", "$warning", [s for s in stores if not s.importable]))
    lines: list[Line | Heading] = []
    for title, colour, inside in groups:
        lines += [Heading(), Heading(title, f"{len(inside):,}", f"bold {colour}"), *inside] if inside else []
    return lines[1:]
