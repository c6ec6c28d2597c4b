"""The list of what could be imported, each with its text, and of what cannot be, each with the reason."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Input

from carnet.gate.drafts import weight
from carnet.sources.importers.folder import Candidate
from carnet.sources.importers.store import Store
from carnet.sources.importers.stores import left_out_by_reason, of_kinds
from carnet_tui import markdown
from carnet_tui.actions import Action, declare
from carnet_tui.dialogs import Confirm, Dialog
from carnet_tui.formats import count, size
from carnet_tui.rich_formats import paragraphs, short_path
from carnet_tui.sanitize import shown, spread
from carnet_tui.theme import SIGNS
from carnet_tui.widgets.document import Block, Document
from carnet_tui.widgets.field import Field
from carnet_tui.widgets.item_list import Heading, ItemList
from carnet_tui.widgets.label import Label, set_titles
from carnet_tui.widgets.split import Split


@dataclass(frozen=True)
class LeftOut:
    """The files that are left out for one reason."""

    reason: str
    files: tuple[Candidate, ...]


Line = Candidate | Store | LeftOut
_MOST_NAMED = 200
_LEAD = "Tick the notes that every agent here should know. The files are only read."
_FOLLOW = "Follow Claude Code: its later notes arrive by themselves"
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


class SearchField(Field):
    BINDINGS = declare(
        "import_search",
        "Search",
        Action(
            "done",
            "enter,down,tab",
            "Go to the notes that were found",
            "done",
            call="screen.end_search",
            rank=5,
        ),
        Action("clear", "escape", "End the search", "clear", call="screen.clear_search", rank=6),
    )


class TickList(Dialog):
    """`then` gets the ticked candidates, and the sources of those that are to replace their namesakes."""

    CANCEL_HINT = "later"
    BINDINGS = declare(
        "import",
        "Import",
        Action("tick", "space", "Tick or untick", "tick", rank=6),
        Action("follow", "f", "Follow Claude Code's memory, or stop", "follow", rank=10),
        Action("search", "slash", "Search names, files and texts", "search", rank=18),
        Action("replace", "r", "Replace the note of that name, or go in beside it", "replace", rank=15),
        Action("tick_all", "a,ctrl+a", "Tick all that are listed, or none", "all", rank=20),
    )

    def __init__(
        self,
        title: str,
        found: Sequence[Candidate],
        then: Callable[[Sequence[Candidate], Collection[str]], object],
        *,
        stores: Sequence[Store] = (),
        ticked: bool = False,
        follows: bool | None = None,
    ) -> None:
        super().__init__(title)
        self.follows = follows
        """Whether to follow Claude Code's stores. None if that is not on offer."""
        self._follow_line = Label(classes="follow")
        self._offered = [each for each in found if each.verdict == "imported"]
        self._stores = {store.path.resolve(): store for store in stores}
        self._found, self._then = found, then
        self.field = SearchField(placeholder="type to narrow")
        self.field.display = False
        self._searched = ""
        self.ticked = {each.source for each in self._offered if ticked}
        self.replacing: set[str] = set()
        self.rows: ItemList[Line] = ItemList(
            id,
            self._row,
            moved=self._show_current,
            opened=lambda _: self._accept(),
            empty=shown("No match", "$muted"),
        )
        self.document = Document()
        self.detail = Vertical(self.document, classes="pane preview")

    def parts(self) -> ComposeResult:
        yield Label(shown(_LEAD, "$muted"), classes="intro")
        if self.follows is not None:
            yield self._follow_line
        yield Split(Vertical(self.field, self.rows, classes="pane listing"), self.detail, verb="read")

    def on_mount(self) -> None:
        self.rows.show(_lines(self._found, list(self._stores.values())))
        self._show_current()

    def first_focus(self) -> ItemList[Line]:
        return self.rows

    @property
    def _current(self) -> Candidate | None:
        line = self.rows.current
        return line if isinstance(line, Candidate) and line.verdict == "imported" else None

    @property
    def _listed(self) -> list[Candidate]:
        """The notes on offer that the search leaves in sight."""
        return [e for e in self.rows.listed if isinstance(e, Candidate) and e.verdict == "imported"]

    def _row(self, line: Line, width: int) -> Content:
        if isinstance(line, LeftOut):
            name = line.files[0].file if len(line.files) == 1 else count(len(line.files), "file")
            why = shown(line.reason, "$muted").pad(1, 1).truncate(width * 3 // 5, ellipsis=True)
            return spread(shown(name).pad_left(4), why, width)
        if isinstance(line, Store):
            name = line.path.parent.name if line.path.name == "memory" else line.path.name
            left = shown(name).pad_left(4)
            return spread(left, shown(count(line.notes, "note"), "$muted").pad(1, 1), width)
        if line.verdict != "imported":
            _, sign, colour, _ = _LEFT_OUT[line.verdict]
            why = shown(line.reason.partition(" (")[0] if width >= _ROOMY else "", "$muted").pad(1, 1)
            left = Content.styled(f" {sign}  ", f"bold {colour}") + shown(line.place)
            return spread(left, why.truncate(width // 2, ellipsis=True), width)
        taken = "name taken: " if width >= _ROOMY else ""
        tick = (SIGNS.mark if line.source in self.ticked else " ", "bold $accent")
        if line.source in self.replacing:
            aside = shown(f"{taken}replace", "bold $error")
        elif line.taken:
            aside = shown(f"{taken}beside", "$warning")
        else:
            aside = Content.styled(f"{_date(line)} {_size(line):>8}" if width >= _ROOMY else "", "$muted")
        left = Content.assemble(("[", "$muted"), tick, ("] ", "$muted"), shown(line.name))
        return spread(left, aside.pad(1, 1), width)

    def _show_current(self) -> None:
        line = self.rows.current
        if isinstance(line, Store):
            where = shown(short_path(line.path), "$muted")
            self._preview("Cannot be imported", paragraphs(shown(line.reason, "$warning"), where))
        elif isinstance(line, LeftOut):
            names = [short_path(each.folder / each.file) for each in line.files[:_MOST_NAMED]]
            if more := len(line.files) - len(names):
                names.append(f"and {more:,} more. Search to find one.")
            reason = shown(line.reason[:1].upper() + line.reason[1:], "bold")
            self._preview("Left out", paragraphs(reason, shown("\n".join(names), "$muted", lines=True)))
        elif line is None:
            self._preview("", Content())
        else:
            body = line.draft.content.body if line.draft and line.verdict == "imported" else ""
            self._preview(line.name or line.file, self._about(line), body)
        tick = (SIGNS.mark if self.follows else " ", "bold $accent")
        self._follow_line.show(Content.assemble((" [", "$muted"), tick, ("] ", "$muted"), _FOLLOW))
        self.frame.border_subtitle = f"{len(self.ticked):,} of {len(self._offered):,} ticked"
        self.rows.verb = f"import {len(self.ticked):,}" if self.ticked else "done" if self.follows else "none"
        self.rows.redraw()
        self.refresh_bindings()

    def _preview(self, title: str, about: Content, body: str = "") -> None:
        set_titles(self.detail, shown(title))
        self.document.head([Block(about), Block(Content())] if about else [])
        self.document.show(body)

    def _about(self, each: Candidate) -> Content:
        store = self._stores.get(each.folder / each.file) or self._stores.get(each.folder)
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
            shown(content.type, f"$type-{content.type}")
            + shown(f"  {_date(each)}  {_size(each)}\n", "$muted", lines=True)
            + origin,
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "follow":
            return self.follows is not None
        if action == "replace":
            return bool(self._current and self._current.taken)
        return bool(self._offered) or not action.startswith("tick")

    def hint_replace(self) -> str:
        return "beside" if self._current and self._current.source in self.replacing else "replace"

    def action_search(self) -> None:
        self.query_one(Split).turn(second=False)
        self.field.display = True
        self.set_focus(self.field)

    def action_end_search(self) -> None:
        self._narrow()
        self.set_focus(self.rows)
        self.field.display = bool(self.field.value)

    def action_clear_search(self) -> None:
        self.field.value = ""
        self.action_end_search()

    def action_cancel(self) -> None:
        if self.field.value:
            self.action_clear_search()
        else:
            super().action_cancel()

    def hint_cancel(self) -> str:
        return "clear" if self.field.value else self.CANCEL_HINT

    @on(Input.Changed)
    def _narrow(self) -> None:
        if self.field.value != self._searched:
            self._searched = self.field.value
            words = self._searched.casefold().split()
            found = [each for each in self._found if _has_words(each, words)]
            self.rows.show(
                _lines(found, [s for s in self._stores.values() if s.importable or not words]), from_top=True
            )
            self._show_current()

    def action_tick(self) -> None:
        if each := self._current:
            self.ticked ^= {each.source}
            if each is not self._listed[-1]:
                self.rows.action_step(1)
            self._show_current()

    def action_tick_all(self) -> None:
        every = {each.source for each in self._listed}
        self.ticked = self.ticked - every if self.ticked >= every else self.ticked | every
        self._show_current()

    def action_follow(self) -> None:
        """Following ticks Claude Code's notes too. Those that are then unticked stay out."""
        self.follows = not self.follows
        if self.follows:
            own = {store.path.resolve() for store in of_kinds(list(self._stores.values()))}
            self.ticked |= {each.source for each in self._offered if each.folder in own}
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

        if self.ticked or self.follows or not self._offered:
            take()
        else:  # An enter meant for the screen beneath must not answer the question.
            body = "No note is ticked. Carnet will not ask again, and you can still import from Settings."
            self.app.open_dialog(Confirm("Import nothing?", body, take, verb="import nothing", danger=True))


def _date(each: Candidate) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(each.date)) if each.date else ""


def _size(each: Candidate) -> str:
    return size(weight(each.draft.content)) if each.draft else ""


def _has_words(each: Candidate, words: Sequence[str]) -> bool:
    content = each.draft.content if each.draft else None
    texts = (content.description, content.extra, content.body) if content else ()
    text = "\n".join((each.name, each.file, *texts)).casefold()
    return all(word in text for word in words)


def _lines(found: Sequence[Candidate], stores: Sequence[Store]) -> list[Line | Heading]:
    titles = {s.path.resolve(): s.label + (", for all projects" if s.all_projects else "") for s in stores}
    notes: dict[str, list[Line]] = {}
    for each in found:
        if each.verdict == "imported":
            title = titles.get(each.folder / each.file) or titles.get(each.folder, "Notes")
            notes.setdefault(title, []).append(each)
    groups: list[tuple[str, str, Sequence[Line]]] = [
        *((title, "$primary", inside) for title, inside in notes.items()),
        *((t, colour, [e for e in found if e.verdict == v]) for v, (t, _, colour, _) in _LEFT_OUT.items()),
    ]
    groups[-1:-1] = [
        ("Stores that cannot be imported", "$warning", [s for s in stores if not s.importable]),
        ("Left out", "$muted", [LeftOut(why, tuple(e)) for why, e in left_out_by_reason(found).items()]),
    ]
    lines: list[Line | Heading] = []
    for title, colour, inside in groups:
        if number := sum(len(each.files) if isinstance(each, LeftOut) else 1 for each in inside):
            lines += [Heading(), Heading(title, f"{number:,}", f"bold {colour}"), *inside]
    return lines[1:]
