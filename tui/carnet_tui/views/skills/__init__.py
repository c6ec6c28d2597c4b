"""The Skills view."""

from carnet_tui.views.skills.view import SkillsView

__all__ = ["SkillsView"]
