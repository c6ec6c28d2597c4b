"""The command palette: every action that works where the person is, found by typing."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from carnet_tui.actions import AvailableAction
from carnet_tui.dialogs import Choice, Menu

_NEEDLESS = ("app.palette", "app.interrupt")


class Palette(Menu[AvailableAction]):
    """Each action shows its id, by which its keys are remapped."""

    def __init__(
        self, available_actions: Sequence[AvailableAction], run: Callable[[AvailableAction], object]
    ) -> None:
        # Nobody comes here to move the cursor, so those actions go last.
        ranked = sorted(available_actions, key=lambda offer: offer.is_common and not offer.hint)
        choices = [
            Choice(offer, offer.action.help, offer.action.id, offer.label.partition(" ")[0])
            for offer in ranked
            if offer.action.id not in _NEEDLESS
        ]
        super().__init__("Actions", choices, run, searchable=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "palette"

    def hint_choose(self) -> str:
        return "run"
