"""The Storage view."""

from carnet_tui.views.storage.view import StorageView

__all__ = ["StorageView"]
