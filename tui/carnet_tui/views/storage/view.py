"""The Storage view: where the bytes are, how near the caps the project is, and ways to free space."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content

from carnet.notebook import rows
from carnet.notebook.book import Book
from carnet.upkeep import footprint
from carnet.upkeep.footprint import Cap, Footprint
from carnet_tui import dialogs
from carnet_tui.actions import Action, available_actions, declare
from carnet_tui.formats import count, size
from carnet_tui.projects import switch_to
from carnet_tui.rich_formats import short_path
from carnet_tui.sanitize import bar, fitted, shown, spread
from carnet_tui.views.base import View
from carnet_tui.views.storage.cleanup import Cleanup, cleanups
from carnet_tui.widgets.item_list import Heading, ItemList
from carnet_tui.widgets.split import Detail, Split

_LABEL, _FIGURE, _REMARK = 9, 10, 18
_ROOM_FOR_REMARK = 54
_NEARLY_FULL = 0.9
_COLOURS = {"notes": "$primary", "history": "$secondary", "trash": "$warning", "trays": "$warning"}


@dataclass(frozen=True)
class Gauge:
    id: str
    label: str
    part: int
    whole: int
    figure: str
    colour: str
    remark: str = ""
    project: str = ""
    """The id of the other project that it leads to."""

    def line(self, width: int) -> Content:
        roomy = width >= _ROOM_FOR_REMARK
        label = fitted(shown(self.label), _LABEL + 3 if roomy else _LABEL) + " "
        right = Content(f" {self.figure:>{_FIGURE - 1}} ")
        if roomy:
            right += fitted(shown(self.remark, "$muted").pad_left(1), _REMARK)
        room = max(2, width - label.cell_length - right.cell_length)
        return label + bar(self.part, self.whole, room, self.colour) + right


class StorageView(View):
    BINDINGS = declare(
        "storage",
        "Storage",
        Action("empty_trash", "t", "Empty the trash", "empty trash", 75, "free('empty_trash')"),
        Action("drop_refused", "r", "Drop the refused files", call="free('drop_refused')"),
        Action("erase_revisions", "h", "Erase old revisions", call="free('erase_revisions')"),
        Action("trash_stale", "s", "Settle the stale notes in Tidy", call="free('trash_stale')"),
        Action("compact", "c", "Compact the ledger and the index", "compact", 76, "free('compact')"),
    )

    def __init__(self, *, id: str) -> None:
        super().__init__(id=id)
        self.gauges: ItemList[Gauge] = _Gauges(
            lambda line: line.id,
            Gauge.line,
            moved=self.refresh_bindings,
            opened=lambda gauge: switch_to(self.app, gauge.project),
            empty=shown("Measuring", "$muted"),
        )
        self.cleanups: ItemList[Cleanup] = ItemList(
            lambda cleanup: cleanup.name,
            self._cleanup_row,
            moved=self._show_current,
            opened=lambda cleanup: self.action_free(cleanup.name),
            verb="review",
        )
        self.detail = Detail()
        self.detail.text.can_focus = False
        self._usage, cleanups = (
            Vertical(self.gauges, classes="pane"),
            Vertical(self.cleanups, classes="pane ways"),
        )
        self._usage.border_title, cleanups.border_title = "On disk", "Free space"
        self.split = Split(self._usage, Vertical(cleanups, self.detail, classes="side"), verb="free space")
        self._keys: dict[str, str] = {}
        self._home = ""

    def compose(self) -> ComposeResult:
        yield self.split

    def enter(self) -> None:
        self.split.turn(second=False)
        self._keys = {offer.action.id: offer.label for offer in available_actions(self.screen)}

    def tick(self) -> None:
        """Measure again, since changes to other projects cause no sync pass here."""
        self.worker.ask(self, _measure, self._show, key="measure")
        self.show_suggestions()

    def show_suggestions(self) -> None:
        self.worker.ask(self, partial(cleanups, self._stale), self._offer, key="remedies")

    @property
    def _stale(self) -> int:
        return sum(each.kind == "stale" for each in self.app.suggestions.items)

    def remark(self) -> Content:
        return shown(self._home, "$muted")

    def _show(self, measured: tuple[Footprint, list[Gauge | Heading]]) -> None:
        found, lines = measured
        if lines != self.gauges.items:
            self.gauges.show(lines)
            self._home = f"{size(found.bytes)} in {short_path(found.path)}"
            self.post_message(self.Remarked())

    def _offer(self, found: list[Cleanup]) -> None:
        if found != self.cleanups.items:
            self.cleanups.show(found)
            self._show_current()

    def _cleanup_row(self, cleanup: Cleanup, width: int) -> Content:
        key = Content.styled(f"{self._keys.get(f'storage.{cleanup.name}', '')} ", "bold $accent")
        amount = shown(cleanup.amount or "nothing", "" if cleanup.amount else "$muted")
        return spread(key + shown(cleanup.title, "" if cleanup.amount else "$muted"), amount.pad(1, 1), width)

    def _show_current(self) -> None:
        if cleanup := self.cleanups.current:
            self.detail.show("What would go", cleanup.affected)

    def action_free(self, name: str) -> None:
        """Measure again, and then ask whether to run that clean-up."""
        self.cleanups.go_to(name)
        job = partial(cleanups, self._stale)
        self.worker.ask(self, job, lambda found: self._ask({e.name: e for e in found}[name]), key="free")

    def _ask(self, cleanup: Cleanup) -> None:
        def done(said: str) -> None:
            self.app.say(said)
            self.tick()

        if not (job := cleanup.run):
            self.app.show_view("tidy", "stale")
        elif cleanup.amount:
            progress = dialogs.Progress(cleanup.title, lambda book, _: job(book), done)
            run = partial(self.app.open_dialog, progress)
            question = dialogs.Confirm(
                cleanup.title, cleanup.affected, run, verb=cleanup.verb, danger=cleanup.danger
            )
            self.app.open_dialog(question)
        else:
            self.app.say(cleanup.affected.plain)


class _Gauges(ItemList[Gauge]):
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "open":
            return bool(self.current and self.current.project)
        return super().check_action(action, parameters)


def _measure(book: Book) -> tuple[Footprint, list[Gauge | Heading]]:
    found = footprint.measure(book.home)
    own = next((each for each in found.projects if each.id == book.project.id), None)
    if own is None:  # It has just been deleted.
        return found, []
    caps = {"notes": own.caps["notes"], "rows": Cap(*rows.usage_of_cap(book))}
    caps["inbox"] = own.caps["inbox"]
    lines: list[Gauge | Heading] = [Heading("Caps"), *(_cap(name, cap) for name, cap in caps.items())]
    lines += [Heading(), Heading("This project, by kind", size(own.bytes))]
    for part, use in own.parts.items():
        counted = count(use.count, footprint.PARTS[part])
        colour = _COLOURS.get(part, "$muted")
        lines.append(Gauge(part, part, use.bytes, own.bytes, size(use.bytes), colour, counted))
    lines += [Heading(), Heading("By project", size(found.bytes))]
    for each in found.projects:
        other = "" if each is own else each.id
        colour, remark = ("$muted", "") if other else ("$primary", "this one")
        lines.append(
            Gauge(each.id, each.name, each.bytes, found.bytes, size(each.bytes), colour, remark, other)
        )
    return found, lines


def _cap(name: str, cap: Cap) -> Gauge:
    remark = "in the fullest" if name == "inbox" else f"room for {max(0, cap.limit - cap.used):,}"
    colour = "$warning" if cap.used >= _NEARLY_FULL * cap.limit else "$success"
    if cap.used >= cap.limit:
        colour, remark = "$error", "full"
    return Gauge(f"cap {name}", name, cap.used, cap.limit, f"{cap.used}/{cap.limit}", colour, remark)
