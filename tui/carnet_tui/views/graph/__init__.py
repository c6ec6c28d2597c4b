"""The Graph view."""

from carnet_tui.views.graph.view import GraphView

__all__ = ["GraphView"]
