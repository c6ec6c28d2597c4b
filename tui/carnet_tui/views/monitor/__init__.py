"""The Monitor view."""

from carnet_tui.views.monitor.view import MonitorView

__all__ = ["MonitorView"]
