"""The Trays view."""

from carnet_tui.views.trays.view import TraysView

__all__ = ["TraysView"]
