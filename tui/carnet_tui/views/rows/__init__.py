"""The Rows view."""

from carnet_tui.views.rows.view import RowsView

__all__ = ["RowsView"]
