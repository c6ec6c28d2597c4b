"""The views that there are. A new one needs its module or package, with a .tcss, and a line here."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from carnet.upkeep.status import Status

if TYPE_CHECKING:
    from carnet_tui.views.base import View


@dataclass(frozen=True)
class Entry:
    digit: int | None
    """Its key and its tab. With None it has neither, and is shown without the header and the status line."""
    name: str
    path: str
    """Its module in this package and its class, with a colon between them."""
    badge: Callable[[Status, int], int] = lambda _status, _suggestions: 0
    """A count beside its title, shown unless it is zero. It is given the number of Tidy's suggestions too."""

    @property
    def is_tab(self) -> bool:
        return self.digit is not None

    def title(self, status: Status, suggestions: int) -> str:
        badge = self.badge(status, suggestions)
        return f"{self.name.title()}({badge})" if badge else self.name.title()

    def build(self) -> View:
        """Imported only now, so that the first screen does not pay for the others."""
        view: View = resolve_name(f"{__package__}.{self.path}")(id=self.name)
        return view


WELCOME = Entry(None, "welcome", "welcome:WelcomeView")
NOTES = Entry(1, "notes", "notes.view:NotesView")
VIEWS = (
    Entry(0, "tidy", "tidy.view:TidyView", badge=lambda _, suggestions: suggestions),
    NOTES,
    Entry(2, "graph", "graph.view:GraphView"),
    Entry(
        3,
        "trays",
        "trays.view:TraysView",
        badge=lambda status, _: status.pending + status.refused + status.quarantine,
    ),
    Entry(4, "agents", "agents.view:AgentsView"),
    Entry(5, "storage", "storage.view:StorageView"),
    Entry(6, "settings", "settings.view:SettingsView"),
    Entry(7, "rows", "rows.view:RowsView"),
    Entry(8, "skills", "skills.view:SkillsView"),
    Entry(9, "chats", "chats.view:ChatsView"),
    Entry(None, "monitor", "monitor.view:MonitorView"),
    Entry(None, "everywhere", "monitor.view:MonitorView"),
    WELCOME,
)
TABS = [each for each in VIEWS if each.is_tab]


def entry(name: str) -> Entry:
    return {each.name: each for each in VIEWS}[name]
