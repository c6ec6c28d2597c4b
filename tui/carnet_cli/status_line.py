"""`carnet status --short`. A tmux status line runs it every few seconds, so it does without click."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from carnet.errors import CarnetError, NoProject
from carnet.gate.limits import LIVE_NOTES
from carnet.notebook.opening import open_book, person_types
from carnet.notes.text import one_line, printable
from carnet.store.faults import explained
from carnet.store.home import Home
from carnet.upkeep.status import Status, status


def line(found: Status) -> str:
    # tmux reads `#[...]` in a command's output as a style, and `##` as a plain `#`.
    parts = [one_line(printable(found.project)).replace("#", "##"), f"{found.notes}/{LIVE_NOTES}"]
    parts += [
        f"{tray} {count}" for tray in ("pending", "refused", "quarantine") if (count := getattr(found, tray))
    ]
    return " ".join(parts + ([] if found.on else ["off"]))


def printed() -> bool:
    """False on any fault, which the full command then explains."""
    try:
        with explained():
            home = Home.find(None, os.environ)
            with open_book(home, None, Path.cwd(), os.environ, at_terminal=person_types()) as book:
                sys.stdout.write(f"{line(status(book))}\n")
    except CarnetError as error:
        return isinstance(error, NoProject)  # A status line follows its pane into folders with no notebook.
    return True
