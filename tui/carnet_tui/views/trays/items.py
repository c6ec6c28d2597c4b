"""What the Trays view reads of an item, and how it is drawn. Nothing here opens a file in Quarantine."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from textual.content import Content

from carnet.notebook import release, trays
from carnet.notebook.book import Book
from carnet.store.model import Tray, TrayItem
from carnet.upkeep import tray_items
from carnet_tui import formats
from carnet_tui.diffs import coloured
from carnet_tui.rich_formats import paragraphs, short_path
from carnet_tui.sanitize import fitted, shown, spread
from carnet_tui.theme import TRAYS
from carnet_tui.widgets.item_list import Heading
from carnet_tui.widgets.split import excerpt

TRAY_STYLES: dict[Tray, tuple[str, str, str]] = {
    "pending": (*TRAYS["pending"], "Not taken in yet"),
    "refused": (*TRAYS["refused"], "Turned down by the gate"),
    "quarantine": (*TRAYS["quarantine"], "May hold a secret"),
}
LEGEND = tuple(
    (Content.styled(sign, f"bold {colour}"), meaning) for sign, colour, meaning in TRAY_STYLES.values()
)
_AGENT = 8
_ROOM_FOR_AGENT, _ROOM_FOR_REASON = 44, 52


@dataclass(frozen=True)
class TrayEntry:
    item: TrayItem
    path: Path | None
    """None while the file is still in its inbox, where it has not been screened."""

    @property
    def title(self) -> str:
        return self.item.file or self.item.reason

    @property
    def is_removal(self) -> bool:
        return trays.is_removal(self.item)

    @property
    def releasable(self) -> bool:
        return self.path is not None and self.item.tray != "quarantine"


@dataclass(frozen=True)
class Preview:
    entry: TrayEntry
    text: str | None = None
    diff: str | None = None


def entries(book: Book) -> list[TrayEntry]:
    kept = {item.id for item in trays.kept(book)}
    return [TrayEntry(i, trays.path_of(book, i) if i.id in kept else None) for i in tray_items.items(book)]


def read(book: Book, entry: TrayEntry) -> Preview:
    if not entry.releasable:
        return Preview(entry)
    text = trays.text_of(book, entry.item)
    diff = release.preview(book, entry.item) if entry.item.held else text
    if diff and diff != text and diff.startswith("--- "):
        return Preview(entry, text, diff)
    return Preview(entry, diff)


def under_headings(every: Sequence[TrayEntry]) -> list[TrayEntry | Heading]:
    lines: list[TrayEntry | Heading] = []
    for tray, (_, colour, _) in TRAY_STYLES.items():
        inside = [entry for entry in every if entry.item.tray == tray]
        aside = f"{len(inside):,}" if inside else "empty"
        lines += [
            Heading(),
            Heading(tray.title(), aside, f"bold {colour}" if inside else "bold $muted"),
            *inside,
        ]
    return lines[1:]


def entry_row(entry: TrayEntry, width: int, now: float) -> Content:
    item = entry.item
    sign, colour, _ = TRAY_STYLES[item.tray]
    left = shown(entry.title, "strike" if entry.is_removal else "")
    if item.file and width >= _ROOM_FOR_REASON:
        left = fitted(left, width // 3) + " " + shown(item.reason.partition(" (")[0], "$muted")
    right = Content.assemble(
        " " + fitted(shown(item.agent, "$muted"), _AGENT) if width >= _ROOM_FOR_AGENT else "",
        (f" {formats.age(now - item.time):>3} ", "$muted"),
    )
    return spread(Content.styled(f"{sign} ", f"bold {colour}") + left, right, width)


def detail_text(preview: Preview) -> tuple[Content, Content | None]:
    """The prose, and the diff if there is one."""
    entry, item = preview.entry, preview.entry.item
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(item.time))
    head = Content.assemble(
        shown(item.reason[:1].upper() + item.reason[1:], f"bold {TRAY_STYLES[item.tray][1]}"),
        "\n",
        shown(f"From {item.agent}, {when}", "$muted"),
    )
    if entry.path is None:
        return paragraphs(
            head, "It is still in its inbox and has not been screened, so it is not shown."
        ), None
    kept = Content.assemble(("Kept unchanged in\n", "$muted"), shown(short_path(entry.path), "$secondary"))
    if item.tray == "quarantine":
        advice = (
            "None of it is shown, and no agent sees it. Write the note again without the value, then drop "
            "this. If it is a false alarm, allow that one value."
        )
        if release.is_unsure(item):
            advice = (
                "It holds a generated string, and nothing says what that is. If it is only an id, call this "
                "a false alarm: the string is allowed at once, and the file becomes a note. If not, drop it."
            )
        return paragraphs(head, advice, kept), None
    if preview.diff:
        before, _, _, changes = preview.diff.split("\n", 3)
        if "\n@@" in changes:
            return head, coloured(excerpt(preview.diff))
        # One hunk needs no header, and a short pane needs the lines.
        verb = "removes" if entry.is_removal else "replaces"
        return head + shown(f"; {verb} {before.removeprefix('--- ')}", "$muted"), coloured(excerpt(changes))
    if preview.text is None:
        return paragraphs(head, "It cannot be shown as text.", kept), None
    return paragraphs(head, excerpt(preview.text)), None
