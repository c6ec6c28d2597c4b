"""The Trays view: what did not get in, why, and what a person can do about it."""

from __future__ import annotations

from functools import partial

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content

from carnet.errors import CarnetError, Conflict
from carnet.notebook import release, trays
from carnet.notebook.book import Book, Progress
from carnet.notebook.release import Released
from carnet.store.model import TrayItem
from carnet.upkeep import tray_items
from carnet_tui import dialogs
from carnet_tui.actions import Action, declare
from carnet_tui.formats import count
from carnet_tui.rich_formats import listed, paragraphs
from carnet_tui.sanitize import shown
from carnet_tui.state import State
from carnet_tui.views.base import View
from carnet_tui.views.trays import items
from carnet_tui.views.trays.items import TRAY_STYLES, Preview, TrayEntry
from carnet_tui.widgets.item_list import ItemList
from carnet_tui.widgets.label import Label, set_titles
from carnet_tui.widgets.split import Detail, Split


class TraysView(View):
    LEGEND = items.LEGEND
    BINDINGS = declare(
        "trays",
        "Trays",
        Action("release", "a", "Accept or release: let it in through the gate", "release", rank=6),
        Action("allow", "f", "False alarm: allow the matched value", "false alarm", rank=7),
        Action("drop", "d", "Drop it for good", "drop", rank=8),
        Action("edit", "e", "Edit it, then release it", "edit", rank=9),
        Action("mark_session", "s", "Mark all that its session has proposed", "session", rank=10),
        Action("copy", "y", "Copy the path of its file"),
    )

    def __init__(self, *, id: str) -> None:
        super().__init__(id=id)
        self.rows: ItemList[TrayEntry] = ItemList(
            lambda entry: entry.item.id,
            lambda entry, width: items.entry_row(entry, width, self.worker.clock()),
            moved=self._show_current,
            opened=lambda _: self.split.turn(second=True),
            marked=self._marked,
            verb="read",
        )
        self.detail = Detail()
        self._listing = Vertical(self.rows, Label(_nothing_waits(), classes="notice"), classes="pane listing")
        self.split = Split(self._listing, self.detail)
        self._preview: Preview | None = None

    def compose(self) -> ComposeResult:
        yield self.split

    def enter(self) -> None:
        self.split.turn(second=False)
        self._load()

    def follow(self, state: State) -> None:
        if self.display:
            self._load()

    def tick(self) -> None:
        self.rows.redraw()

    def remark(self) -> Content:
        return Content.styled(f"{len(self.rows.marks)} marked" if self.rows.marks else "", "bold $accent")

    @property
    def _releasable(self) -> list[TrayEntry]:
        return [each for each in self.rows.targets if each.releasable]

    @property
    def _same_session(self) -> list[TrayEntry]:
        """The proposals of the session that made the current one."""
        proposals = [each for each in self.rows.listed if each.item.held and each.item.tray == "pending"]
        current = self.rows.current
        if current is None or current not in proposals:
            return []
        return [each for each in proposals if each.item.session == current.item.session]

    def _load(self) -> None:
        self.worker.ask(self, items.entries, self._list, key="entries")

    def _list(self, entries: list[TrayEntry]) -> None:
        before = self.rows.current
        self.rows.show(items.under_headings(entries) if entries else ())
        set_titles(self._listing, Content(count(len(entries), "file") if entries else "Trays"))
        self.set_class(not entries, "-empty")
        if self.split.turned and self.rows.current != before:
            self.split.turn(second=False)
        self._show_current()
        self._marked()

    def _show_current(self) -> None:
        if entry := self.rows.current:
            self.worker.ask(self, partial(items.read, entry=entry), self._show, key="reading")
        self.refresh_bindings()

    def _show(self, preview: Preview) -> None:
        if preview.entry == self.rows.current:
            self._preview, item = preview, preview.entry.item
            self.detail.show(item.file or item.tray.title(), *items.detail_text(preview))
            self.refresh_bindings()

    def _marked(self) -> None:
        self.refresh_bindings()
        self.post_message(self.Remarked())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        entry, single = self.rows.current, not self.rows.marks
        match action:
            case "release":
                return bool(self._releasable)
            case "allow":
                return bool(single and entry and entry.item.tray == "quarantine")
            case "edit":
                unreadable = self._preview and self._preview.entry == entry and self._preview.text is None
                return bool(single and entry and entry.releasable and not (unreadable or entry.is_removal))
            case "mark_session":
                return len(self._same_session) > 1
            case "copy":
                return bool(entry and entry.path)
        return entry is not None

    def hint_release(self) -> str:
        entries = self._releasable
        verb = "accept" if all(each.item.tray == "pending" for each in entries) else "release"
        return f"{verb} {len(entries)}" if self.rows.marks else verb

    def hint_drop(self) -> str:
        return f"drop {len(self.rows.marks)}" if self.rows.marks else "drop"

    def action_mark_session(self) -> None:
        self.rows.set_marks(each.item.id for each in self._same_session)

    def action_release(self) -> None:
        entries = self._releasable
        self.rows.set_marks()
        if entries[1:]:
            chosen = [entry.item for entry in entries]

            def job(book: Book, progress: Progress) -> list[tuple[TrayItem, Released | CarnetError]]:
                return release.release_each(book, chosen, progress)

            self.app.open_dialog(dialogs.Progress("Letting them in", job, self._released))
        else:
            self._release(entries[0])

    def _release(self, entry: TrayEntry, *, overrule: bool = False) -> None:
        def failed(error: CarnetError) -> None:
            self._load()
            if isinstance(error, Conflict) and not overrule:
                self.worker.ask(self, partial(items.read, entry=entry), partial(self._ask_to_overrule, error))
            else:
                self.app.complain(str(error))

        job = partial(release.release, item=entry.item, overrule=overrule)
        self.worker.change(self, job, self._went_in, failed=failed)

    def _went_in(self, written: object) -> None:
        said = str(written)
        self.app.say(f"{said[:1].upper()}{said[1:]}.")

    def _ask_to_overrule(self, conflict: Conflict, preview: Preview) -> None:
        verb = "remove" if preview.entry.is_removal else "replace" if conflict.revision else "add"
        kept = " Its present text stays in its history." if conflict.revision else ""
        body = paragraphs(
            f"The note has moved on since this was written ({conflict.reason.removeprefix('conflict: ')}).",
            f"{verb.title()} it all the same?{kept}",
            items.detail_text(preview)[1] or "",
        )
        then = partial(self._release, preview.entry, overrule=True)
        self.app.open_dialog(dialogs.Confirm("The note has changed", body, then, verb=verb, danger=True))

    def _released(self, outcomes: list[tuple[TrayItem, Released | CarnetError]]) -> None:
        stayed = [
            (item.file or item.reason, getattr(outcome, "reason", str(outcome)))
            for item, outcome in outcomes
            if isinstance(outcome, CarnetError)
        ]
        said = f"{count(len(outcomes) - len(stayed), 'file')} went in."
        if stayed:
            self.app.open_dialog(
                dialogs.Viewer("Not all went in", paragraphs(said, listed("These stay:", stayed)))
            )
        else:
            self.app.say(said)

    def action_edit(self) -> None:
        from carnet_tui.views.trays.edit import TrayEdit

        def start(entry: TrayEntry, text: str | None) -> None:
            if text is None:
                self.app.say("It cannot be edited as text.", severity="warning")
            else:
                edit = TrayEdit(self.app, entry.item, partial(self._release, entry), self._load)
                edit.start(text, self.worker.layout.scratch)

        if entry := self.rows.current:
            self.worker.ask(self, partial(trays.text_of, item=entry.item), partial(start, entry), key="edit")

    def action_allow(self) -> None:
        def failed(error: CarnetError) -> None:
            self._load()
            self.app.complain(str(error))

        if entry := self.rows.current:
            body = paragraphs(
                shown(f"From {entry.item.agent}: {entry.item.reason}.", "bold"),
                "That one value will pass the secret screen from now on, in every project, and this file "
                "becomes a note that agents read. Look at the file first if you are not sure.",
            )
            job = partial(release.allow, item=entry.item)
            then = partial(self.worker.change, self, job, self._went_in, failed=failed)
            if release.is_unsure(entry.item):
                then()
            else:
                self.app.open_dialog(dialogs.Confirm("A false alarm?", body, then, verb="allow", danger=True))

    def action_drop(self) -> None:
        entries = self.rows.targets
        files = count(len(entries), "file")

        def drop(book: Book) -> None:
            for entry in entries:
                tray_items.drop(book, entry.item)

        def then() -> None:
            self.rows.set_marks()
            self.worker.change(self, drop, lambda _: self.app.say(f"Dropped {files}."))

        going = ((entry.title, f"{entry.item.tray}, from {entry.item.agent}") for entry in entries)
        body = listed(f"Erases {files} for good:", going)
        self.app.open_dialog(dialogs.Confirm("Drop", body, then, verb="drop", danger=True))

    def action_copy(self) -> None:
        if self.rows.current:
            self.app.copy(str(self.rows.current.path), "the path")


def _nothing_waits() -> Content:
    kinds = [
        Content.assemble((f"{tray.title()}\n", f"bold {colour}"), (meaning, "$muted"))
        for tray, (_, colour, meaning) in TRAY_STYLES.items()
    ]
    opening = Content.assemble(("The trays are empty\n", "bold"), "What does not get in is kept here.")
    return paragraphs(opening, *kinds)
