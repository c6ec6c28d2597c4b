"""The monitor as `carnet watch --all` starts it."""

from __future__ import annotations

from carnet_tui.views.monitor import MonitorView


class EverywhereView(MonitorView):
    EVERYWHERE = True
