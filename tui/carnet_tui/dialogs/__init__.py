"""Dialogs for any view. Each works by keyboard and fits 40x20. Show one with `app.open_dialog`."""

from carnet_tui.dialogs.base import Dialog
from carnet_tui.dialogs.menu import Choice, Menu
from carnet_tui.dialogs.progress import Progress
from carnet_tui.dialogs.questions import Confirm, Prompt, TypeName
from carnet_tui.dialogs.viewer import Viewer

__all__ = ["Choice", "Confirm", "Dialog", "Menu", "Progress", "Prompt", "TypeName", "Viewer"]
