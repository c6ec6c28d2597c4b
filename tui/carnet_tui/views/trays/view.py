"""The Trays view: what did not get in, why, and what a person can do about it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content

from carnet.errors import CarnetError, Conflict
from carnet.notebook import release
from carnet.notebook.book import Book, Progress
from carnet.store.model import Event
from carnet.upkeep import tray_items
from carnet_tui import dialogs
from carnet_tui.actions import Action, declare
from carnet_tui.formats import count
from carnet_tui.rich_formats import listed, paragraphs
from carnet_tui.sanitize import shown
from carnet_tui.state import State
from carnet_tui.views.base import View
from carnet_tui.views.trays import items
from carnet_tui.views.trays.items import LOOKS, Reading, TrayLine
from carnet_tui.widgets.item_list import ItemList
from carnet_tui.widgets.label import Label
from carnet_tui.widgets.split import Detail, Heading, Split, is_heading
from carnet_tui.widgets.titles import entitle


class TraysView(View):
    LEGEND = items.LEGEND
    BINDINGS = declare(
        "trays",
        "Trays",
        Action("release", "a", "Accept or release: let it in through the gate", "release", rank=6),
        Action("allow", "f", "False alarm: allow the matched value", "false alarm", rank=7),
        Action("drop", "d", "Drop it for good", "drop", rank=8),
        Action("edit", "e", "Edit it, then release it", "edit", rank=9),
        Action("copy", "y", "Copy the path of its file"),
    )

    def __init__(self, *, id: str) -> None:
        super().__init__(id=id)
        self.rows: ItemList[TrayLine | Heading] = ItemList(
            lambda line: line.item.id if isinstance(line, TrayLine) else line,
            self._row,
            moved=self._look,
            opened=lambda: self.split.turn(second=True),
            marked=self._marked,
            inert=is_heading,
            verb="read",
        )
        self.detail = Detail()
        self._listing = Vertical(self.rows, Label(_nothing_waits(), classes="notice"), classes="pane listing")
        self.split = Split(self._listing, self.detail)
        self._reading: Reading | None = None

    def compose(self) -> ComposeResult:
        yield self.split

    def enter(self) -> None:
        self.split.turn(second=False)
        self._load()

    def follow(self, state: State, news: Sequence[Event]) -> None:
        if self.display:
            self._load()

    def tick(self) -> None:
        self.rows.redraw()

    def remark(self) -> Content:
        return Content.styled(f"{len(self.rows.marks)} marked" if self.rows.marks else "", "bold $accent")

    @property
    def _current(self) -> TrayLine | None:
        return self.rows.current if isinstance(self.rows.current, TrayLine) else None

    @property
    def _targets(self) -> list[TrayLine]:
        return [each for each in self.rows.targets if isinstance(each, TrayLine)]

    @property
    def _releasable(self) -> list[TrayLine]:
        return [each for each in self._targets if each.releasable]

    def _row(self, line: TrayLine | Heading, width: int) -> Content:
        if isinstance(line, Heading):
            return line.line(width)
        return items.slip_row(line, width, self.worker.clock())

    def _load(self) -> None:
        self.worker.ask(self, items.slips, self._list, key="slips")

    def _list(self, slips: list[TrayLine]) -> None:
        before = self._current
        self.rows.show(items.under_headings(slips) if slips else ())
        entitle(self._listing, Content(count(len(slips), "file") if slips else "Trays"))
        self.set_class(not slips, "-empty")
        if self.split.turned and self._current != before:
            self.split.turn(second=False)
        self._look()
        self._marked()

    def _look(self) -> None:
        if slip := self._current:
            self.worker.ask(self, partial(items.read, slip=slip), self._show, key="reading")
        self.refresh_bindings()

    def _show(self, reading: Reading) -> None:
        if reading.slip == self._current:
            self._reading, item = reading, reading.slip.item
            self.detail.show(item.file or item.tray.title(), *items.explained(reading))
            self.refresh_bindings()

    def _marked(self) -> None:
        self.refresh_bindings()
        self.post_message(self.Remarked())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        slip, single = self._current, not self.rows.marks
        match action:
            case "release":
                return bool(self._releasable)
            case "allow":
                return bool(single and slip and slip.item.tray == "quarantine")
            case "edit":
                unreadable = self._reading and self._reading.slip == slip and self._reading.text is None
                return bool(single and slip and slip.releasable and not unreadable)
            case "copy":
                return bool(slip and slip.path)
        return slip is not None

    def hint_release(self) -> str:
        slips = self._releasable
        verb = "accept" if all(each.item.tray == "pending" for each in slips) else "release"
        return f"{verb} {len(slips)}" if self.rows.marks else verb

    def hint_drop(self) -> str:
        return f"drop {len(self.rows.marks)}" if self.rows.marks else "drop"

    def action_release(self) -> None:
        slips = self._releasable
        self.rows.set_marks()
        if slips[1:]:
            job = partial(_release_each, slips)
            self.shell.open_dialog(dialogs.Progress("Letting them in", job, self._released))
        else:
            self._release(slips[0])

    def _release(self, slip: TrayLine, *, overrule: bool = False) -> None:
        def failed(error: CarnetError) -> None:
            self._load()
            if isinstance(error, Conflict) and not overrule:
                self.worker.ask(self, partial(items.read, slip=slip), partial(self._ask_to_overrule, error))
            else:
                self.shell.complain(str(error))

        job = partial(release.release, item=slip.item, overrule=overrule)
        self.worker.change(self, job, self._went_in, failed=failed)

    def _went_in(self, written: object) -> None:
        said = str(written)
        self.shell.say(f"{said[:1].upper()}{said[1:]}.")

    def _ask_to_overrule(self, conflict: Conflict, reading: Reading) -> None:
        body = paragraphs(
            f"The note has moved on since this was written ({conflict.reason.removeprefix('conflict: ')}).",
            "Replace it all the same? Its present text stays in its history.",
            items.explained(reading)[1] or "",
        )
        then = partial(self._release, reading.slip, overrule=True)
        self.shell.open_dialog(
            dialogs.Confirm("The note has changed", body, then, verb="replace", danger=True)
        )

    def _released(self, outcomes: list[tuple[TrayLine, str]]) -> None:
        stayed = [(slip.title, problem) for slip, problem in outcomes if problem]
        said = f"{count(len(outcomes) - len(stayed), 'file')} went in."
        if stayed:
            self.shell.open_dialog(
                dialogs.Viewer("Not all went in", paragraphs(said, listed("These stay:", stayed)))
            )
        else:
            self.shell.say(said)

    def action_edit(self) -> None:
        from carnet_tui.views.trays.edit import Amendment

        if slip := self._current:
            Amendment(self, slip.item, partial(self._release, slip), self._load).begin()

    def action_allow(self) -> None:
        def failed(error: CarnetError) -> None:
            self._load()
            self.shell.complain(str(error))

        if slip := self._current:
            body = paragraphs(
                shown(f"From {slip.item.agent}: {slip.item.reason}.", "bold"),
                "That one value will pass the secret screen from now on, in every project, and this file "
                "becomes a note that agents read. Look at the file first if you are not sure.",
            )
            job = partial(release.allow, item=slip.item)
            then = partial(self.worker.change, self, job, self._went_in, failed=failed)
            self.shell.open_dialog(dialogs.Confirm("A false alarm?", body, then, verb="allow", danger=True))

    def action_drop(self) -> None:
        slips = self._targets
        files = count(len(slips), "file")

        def drop(book: Book) -> None:
            for slip in slips:
                tray_items.drop(book, slip.item)

        def then() -> None:
            self.rows.set_marks()
            self.worker.change(self, drop, lambda _: self.shell.say(f"Dropped {files}."))

        going = ((slip.title, f"{slip.item.tray}, from {slip.item.agent}") for slip in slips)
        body = listed(f"Deletes {files} for good:", going)
        self.shell.open_dialog(dialogs.Confirm("Drop", body, then, verb="drop", danger=True))

    def action_copy(self) -> None:
        if self._current:
            self.shell.copy(str(self._current.path), "the path")


def _release_each(slips: Sequence[TrayLine], book: Book, progress: Progress) -> list[tuple[TrayLine, str]]:
    """Oldest first, as they were written. Each comes with what kept it out, if anything did."""
    outcomes = []
    for slip in sorted(slips, key=lambda slip: slip.item.time):
        try:
            release.release(book, slip.item)
            outcomes.append((slip, ""))
        except CarnetError as error:
            outcomes.append((slip, getattr(error, "reason", str(error))))
        progress(len(outcomes), len(slips))
    return outcomes


def _nothing_waits() -> Content:
    kinds = [
        Content.assemble((f"{tray.title()}\n", f"bold {colour}"), (meaning, "$muted"))
        for tray, (_, colour, meaning) in LOOKS.items()
    ]
    opening = Content.assemble(("The trays are empty\n", "bold"), "What does not get in is kept here.")
    return paragraphs(opening, *kinds)
