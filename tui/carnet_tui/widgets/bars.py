"""The lines above and below every view. Each drops what matters least when it is narrow."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain

from textual.content import Content
from textual.widget import Widget

from carnet.gate.limits import LIVE_NOTES
from carnet.upkeep.status import Status
from carnet_tui.actions import AvailableAction, available_actions, key_label
from carnet_tui.sanitize import fitted, shown, spread
from carnet_tui.theme import TRAYS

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
        room = width - right.cell_length - name.cell_length - 1  # Or the count would read as one more digit.
        return spread(name + tabs(views, active, room), right, width)


def tabs(views: Sequence[tuple[int, str]], active: int, room: int) -> Content:
    """Titles give way from the last to the first, and then the digits that are farthest from the active one.

    A title that counts something, as `Trays(2)` does, is the last to go.
    """
    named = sorted(views, key=lambda view: (view[0] != active, "(" not in view[1]))
    near = sorted(views, key=lambda view: abs(view[0] - active))
    choices = chain(
        [_tabs(views, views, active, "  ")],
        (_tabs(views, named[:size], active, " ") for size in range(len(views), 0, -1)),
        (_tabs(sorted(near[:size]), named[:1], active, " ") for size in range(len(views) - 1, 1, -1)),
    )
    return next((line for line in choices if line.cell_length <= room), _tabs(near[:1], near, active, ""))


def _tabs(
    listed: Sequence[tuple[int, str]], titled: Sequence[tuple[int, str]], active: int, gap: str
) -> Content:
    line = Content()
    for digit, title in listed:
        if digit == active:
            tab = Content.assemble((f" {digit} ", "$accent"), (title, "bold underline"), " ")
            line += Content(gap[1:] if line else "") + tab.stylize("on $cursor")
        else:
            lead = (gap[1:] if line.plain.endswith(" ") else gap) if line else " "
            words = f"{digit} {title}" if (digit, title) in titled else str(digit)
            line += Content.styled(lead + words, "$muted")
    return line


class StatusLine(Widget):
    """What the view has to say, and what waits in the trays."""

    _remark = Content()
    _status: Status | None = None

    def show(self, status: Status, remark: Content) -> None:
        if status != self._status or not remark.is_same(self._remark):
            self._status, self._remark = status, remark
            self.refresh()

    def render(self) -> Content:
        return status_line(self._status, self._remark, self.size.width) if self._status else Content()


def status_line(status: Status, remark: Content, width: int) -> Content:
    """The remark and the trays' counts. When room is short, empty trays are left out, then all are summed."""
    counts = {tray: getattr(status, tray) for tray in TRAYS}
    named = {
        tray: Content.styled(f"{tray} {counts[tray]}", f"bold {colour}" if counts[tray] else "$muted")
        for tray, (_, colour) in TRAYS.items()
    }
    filled = [tray for tray in TRAYS if counts[tray]]
    ways = [_GAP.join(named.values())] if width >= 60 else []
    ways.append(_GAP.join(named[tray] for tray in filled))
    if filled[1:]:
        ways.append(Content.styled(f"{sum(counts.values())} in trays", f"bold {TRAYS[filled[-1]][1]}"))
    room = width - (remark.cell_length + _GAP.cell_length if remark else 0)
    right = next((way for way in ways if way.cell_length <= room), ways[-1])
    return spread(remark, right.pad_left(1) if right and remark else right, width)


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
        ranked = sorted(available_actions(self.screen), key=lambda offer: offer.action.rank)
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


def _keys(offer: AvailableAction) -> str:
    """The key to show in the footer. Esc is slow or taken in some terminals, so its alternative is added."""
    return "/".join(map(key_label, offer.keys[: 2 if offer.keys[0] == "escape" else 1]))
