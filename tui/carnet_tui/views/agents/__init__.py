"""The Agents view."""

from carnet_tui.views.agents.view import AgentsView

__all__ = ["AgentsView"]
