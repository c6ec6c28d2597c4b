"""The views that there are. A new one needs its module or package, with a .tcss, and a line here."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from carnet.upkeep.status import Status

if TYPE_CHECKING:
    from carnet_tui.views.base import View


@dataclass(frozen=True)
class Entry:
    digit: int
    """Its key and its tab. With 0 it has neither, and is shown without the header and the status line."""
    name: str
    badge: Callable[[Status], int] = lambda _: 0
    """A count beside its title, shown unless it is zero."""
    module: str = ""
    """Its module in this package, where that is not its name. `notes` must hold a `NotesView`."""

    def title(self, status: Status) -> str:
        badge = self.badge(status)
        return f"{self.name.title()}({badge})" if badge else self.name.title()

    def build(self) -> View:
        """Imported only now, so that the first screen does not pay for the others."""
        module = self.module or self.name
        view: View = getattr(import_module(f"{__package__}.{module}"), f"{module.title()}View")(id=self.name)
        return view


WELCOME = Entry(0, "welcome")
VIEWS = (
    Entry(1, "notes"),
    Entry(2, "graph"),
    Entry(3, "trays", badge=lambda status: status.pending + status.refused + status.quarantine),
    Entry(4, "agents"),
    Entry(5, "storage"),
    Entry(6, "settings"),
    Entry(7, "rows"),
    Entry(8, "skills"),
    Entry(9, "chats"),
    Entry(0, "monitor"),
    Entry(0, "everywhere", module="monitor"),
    WELCOME,
)
TABS = sorted((each for each in VIEWS if each.digit), key=lambda each: each.digit)


def entry(name: str) -> Entry:
    return {each.name: each for each in VIEWS}[name]
