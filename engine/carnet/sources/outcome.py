"""What a sync pass did, gathered as it goes."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from carnet.errors import Busy
    from carnet.notebook.written import Written
    from carnet.store.model import TrayItem


@dataclass
class Outcome:
    written: list[Written] = field(default_factory=list)
    kept: list[TrayItem] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """What could not be done this time. Its files are where they were."""
    busy: Busy | None = None
    """Set if one of the problems is a stuck lock."""
    retry_in: float | None = None
    """Seconds until a waiting file is worth another look."""

    def wait(self, seconds: float) -> None:
        self.retry_in = seconds if self.retry_in is None else min(self.retry_in, seconds)

    def problem(self, error: Exception) -> None:
        if str(error) not in self.problems:
            self.problems.append(str(error))
