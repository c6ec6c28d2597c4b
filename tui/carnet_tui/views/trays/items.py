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
from carnet_tui.widgets.split import Heading, excerpt

LOOKS: dict[Tray, tuple[str, str, str]] = {
    "pending": (*TRAYS["pending"], "Not taken in yet"),
    "refused": (*TRAYS["refused"], "Turned down by the gate"),
    "quarantine": (*TRAYS["quarantine"], "May hold a secret"),
}
LEGEND = tuple((Content.styled(sign, f"bold {colour}"), meaning) for sign, colour, meaning in LOOKS.values())
_AGENT = 8
_ROOM_FOR_AGENT, _ROOM_FOR_REASON = 44, 52


@dataclass(frozen=True)
class TrayLine:
    item: TrayItem
    path: Path | None
    """None while the file is still in its inbox, where it has not been screened."""

    @property
    def title(self) -> str:
        return self.item.file or self.item.reason

    @property
    def releasable(self) -> bool:
        return self.path is not None and self.item.tray != "quarantine"


@dataclass(frozen=True)
class Reading:
    slip: TrayLine
    text: str | None = None
    diff: str | None = None


def slips(book: Book) -> list[TrayLine]:
    kept = {item.id for item in trays.kept(book)}
    return [TrayLine(i, trays.path_of(book, i) if i.id in kept else None) for i in tray_items.items(book)]


def read(book: Book, slip: TrayLine) -> Reading:
    if not slip.releasable:
        return Reading(slip)
    text = trays.text_of(book, slip.item)
    preview = release.preview(book, slip.item) if slip.item.held else text
    return Reading(slip, text, None if preview == text else preview)


def under_headings(every: Sequence[TrayLine]) -> list[TrayLine | Heading]:
    lines: list[TrayLine | Heading] = []
    for tray, (_, colour, _) in LOOKS.items():
        inside = [slip for slip in every if slip.item.tray == tray]
        aside = f"{len(inside):,}" if inside else "empty"
        lines += [Heading(), Heading(tray.title(), aside, colour if inside else "$muted"), *inside]
    return lines[1:]


def slip_row(slip: TrayLine, width: int, now: float) -> Content:
    item = slip.item
    sign, colour, _ = LOOKS[item.tray]
    left = shown(slip.title)
    if item.file and width >= _ROOM_FOR_REASON:
        left = fitted(left, width // 3) + " " + shown(item.reason.partition(" (")[0], "$muted")
    right = Content.assemble(
        " " + fitted(shown(item.agent, "$muted"), _AGENT) if width >= _ROOM_FOR_AGENT else "",
        (f" {formats.age(now - item.time):>3} ", "$muted"),
    )
    return spread(Content.styled(f"{sign} ", f"bold {colour}") + left, right, width)


def explained(reading: Reading) -> tuple[Content, Content | None]:
    """The prose, and the diff if there is one."""
    slip, item = reading.slip, reading.slip.item
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(item.time))
    head = Content.assemble(
        shown(item.reason[:1].upper() + item.reason[1:], f"bold {LOOKS[item.tray][1]}"),
        "\n",
        shown(f"From {item.agent}, {when}", "$muted"),
    )
    if slip.path is None:
        return paragraphs(
            head, "It is still in its inbox and has not been screened, so it is not shown."
        ), None
    kept = Content.assemble(("Kept unchanged in\n", "$muted"), shown(short_path(slip.path), "$secondary"))
    if item.tray == "quarantine":
        advice = (
            "None of it is shown, and no agent sees it. Write the note again without the value, then drop "
            "this. If it is a false alarm, allow that one value."
        )
        return paragraphs(head, advice, kept), None
    if reading.diff:
        before, _, _, changes = reading.diff.split("\n", 3)
        if "\n@@" in changes:
            return head, coloured(excerpt(reading.diff))
        # One hunk needs no header, and a short pane needs the lines.
        return head + shown(f"; replaces {before.removeprefix('--- ')}", "$muted"), coloured(excerpt(changes))
    if reading.text is None:
        return paragraphs(head, "It cannot be shown as text.", kept), None
    return paragraphs(head, excerpt(reading.text)), None
