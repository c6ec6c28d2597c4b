"""The Settings view."""

from carnet_tui.views.settings.view import SettingsView

__all__ = ["SettingsView"]
