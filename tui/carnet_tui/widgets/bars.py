"""The lines above and below every view. Each drops what matters least when it is narrow."""

from __future__ import annotations

from collections.abc import Sequence

from textual.content import Content
from textual.widget import Widget

from carnet.gate.limits import LIVE_NOTES
from carnet.upkeep.status import Status
from carnet_tui.actions import Offer, key_label, offers
from carnet_tui.text import fitted, shown, spread

_GAP = Content("  ")
_NEARLY_FULL = 0.9


class Header(Widget):
    """The project, the views by digit, how full the notebook is, and whether it is on."""

    _facts: tuple[Status, Sequence[tuple[int, str]], int] | None = None

    def show(self, status: Status, views: Sequence[tuple[int, str]], active: int) -> None:
        if self._facts != (status, views, active):
            self._facts = (status, views, active)
            self.refresh()

    def render(self) -> Content:
        if not self._facts:
            return Content()
        status, views, active = self._facts
        width = self.size.width
        right = Content.assemble(
            (f" {status.notes}", "$warning" if status.notes >= _NEARLY_FULL * LIVE_NOTES else ""),
            (f"/{LIVE_NOTES} ", "$muted"),
            (" on ", "bold $success") if status.on else (" off ", "bold reverse $error"),
        )
        name = shown(status.project).truncate(max(8, width // 4), ellipsis=True).pad(1, 1)
        name = name.stylize("bold reverse $primary") + " "
        choices = (
            [_tab(digit, title, digit == active) for digit, title in views],
            [_tab(digit, title if digit == active else "", digit == active) for digit, title in views],
            [_tab(digit, title, True) for digit, title in views if digit == active],
        )
        lines = [name + Content("").join(tabs) for tabs in choices]
        room = width - right.cell_length
        return spread(next((line for line in lines if line.cell_length <= room), lines[-1]), right, width)


def _tab(digit: int, title: str, active: bool) -> Content:
    if active:
        return Content.assemble((f" {digit} ", "$accent"), (title, "bold underline"), " ").stylize(
            "on $cursor"
        )
    return Content.styled(f" {digit} {title} " if title else f" {digit} ", "$muted")


class StatusLine(Widget):
    """What the view has to say, and what waits in the trays."""

    _remark = Content()
    _status: Status | None = None

    def show(self, status: Status, remark: Content) -> None:
        if status != self._status or not remark.is_same(self._remark):
            self._status, self._remark = status, remark
            self.refresh()

    def render(self) -> Content:
        if not (status := self._status):
            return Content()
        trays = (
            ("pending", status.pending, "$primary"),
            ("refused", status.refused, "$warning"),
            ("quarantine", status.quarantine, "$error"),
        )
        counts = [
            Content.styled(f"{tray} {number}", f"bold {colour}" if number else "$muted")
            for tray, number, colour in trays
            if number or self.size.width >= 60
        ]
        return spread(self._remark, _GAP.join(counts), self.size.width)


class Footer(Widget):
    """The keys that work just now. The actions in `always` stay at any width."""

    def __init__(self, always: Sequence[str] = ("app.help", "app.quit")) -> None:
        super().__init__()
        self._always = always
        self._hints: Sequence[tuple[str, str, str]] = ()

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self._gather())
        self._gather()

    def _gather(self) -> None:
        ranked = sorted(offers(self.screen), key=lambda offer: offer.action.rank)
        hints = [(o.action.id, _keys(o), o.hint) for o in ranked if o.keys and o.hint]
        if hints != self._hints:
            self._hints = hints
            self.refresh()

    def render(self) -> Content:
        hints = {id: Content.assemble((key, "bold $accent"), f" {word}") for id, key, word in self._hints}
        right = _GAP.join([hints.pop(id) for id in self._always if id in hints])
        left, room = Content(), self.size.width - right.cell_length
        for hint in hints.values():
            if left.cell_length + hint.cell_length + _GAP.cell_length > room:
                break
            left += hint + _GAP
        return fitted(left, room) + right


def _keys(offer: Offer) -> str:
    """Esc is slow or taken in some terminals, so the other way out is named too."""
    return "/".join(map(key_label, offer.keys[: 2 if offer.keys[0] == "escape" else 1]))
