"""The line of `carnet status --short`."""

from __future__ import annotations

from carnet.gate.limits import LIVE_NOTES
from carnet.notes.text import one_line, printable
from carnet.upkeep.status import Status


def line(found: Status) -> str:
    # tmux reads `#[...]` in a command's output as a style, and `##` as a plain `#`.
    parts = [one_line(printable(found.project)).replace("#", "##"), f"{found.notes}/{LIVE_NOTES}"]
    parts += [
        f"{tray} {count}" for tray in ("pending", "refused", "quarantine") if (count := getattr(found, tray))
    ]
    return " ".join(parts + ([] if found.on else ["off"]))
