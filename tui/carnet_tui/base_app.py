"""The part of the app that needs no notebook: theme, key settings, toasts and the clipboard."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from textual import events, on
from textual.filter import NoColor
from textual.notifications import Notification, SeverityLevel
from textual.screen import Screen

import carnet_themes
from carnet.notes.text import printable
from carnet_tui import gc_settings, preferences, theme
from carnet_tui.actions import keymap_problems
from carnet_tui.ascii_filter import AsciiOnly
from carnet_tui.job_queue import JobQueue
from carnet_tui.sanitize import shown
from carnet_tui.textual_patches import PatchedApp

_PACKAGE = Path(__file__).parent
_FIRST_STYLES = (_PACKAGE / "app.tcss", _PACKAGE / "views" / "notes" / "notes.tcss")
_SECONDS: dict[SeverityLevel, int] = {"information": 4, "warning": 8, "error": 8}
_GLANCE = 1.5
"""A toast that has been shown for this many seconds is dismissed by the next key."""
_LINES_A_TOAST = 11
"""The screen has room for one toast in so many lines."""
_MOST_PROBLEMS = 3
_STARTING = 1.0
_TMUX_TIMEOUT = 5


class BaseApp(PatchedApp):
    AUTO_FOCUS = ""
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (60, "-medium"), (100, "-wide")]  # noqa: RUF012 (Textual's type)

    def __init__(self, *, ascii: bool = False) -> None:
        no_color = bool(os.environ.get("NO_COLOR"))
        super().__init__(_FIRST_STYLES, [NoColor(no_color), AsciiOnly(ascii)])
        self.no_color = no_color
        self.animation_level = "none"
        self._all_styles = False
        self.render_queue = JobQueue("render_queue")
        """For slow work that needs no notebook, such as laying out markdown."""
        self._config = preferences.folder()
        self._preferences = preferences.read(self._config)
        self._chosen = carnet_themes.TERMINAL if self.no_color else self._preferences.theme
        self._apply_theme(carnet_themes.load()[0][self._chosen] if self.no_color else self._chosen_theme)

    def read_styles(self) -> None:
        """Load the style sheets that the first screen does not need. Call it before showing another."""
        if not self._all_styles:
            self._all_styles = True
            self.stylesheet.read_all(sorted({*_PACKAGE.rglob("*.tcss")}.difference(_FIRST_STYLES)))

    @on(events.Mount)
    def _set_up(self) -> None:
        self.render_queue.start()
        self.set_timer(_STARTING, gc_settings.started)
        self.set_keymap(self._preferences.keys)

    def on_ready(self) -> None:
        keys, problems = self._preferences.keys, self._preferences.problems
        self.render_queue.submit(
            self,
            lambda: [*problems, *(f"{preferences.FILE}: {each}" for each in keymap_problems(keys))],
            self._report_config_problems,
        )

    async def before_typing(self) -> None:
        self.remove_toasts([each for each in self.toasts if _was_seen(each)])

    def say(
        self, message: str, *, title: str = "", severity: SeverityLevel = "information", lasting: bool = False
    ) -> None:
        """A toast. Use this and not `notify`, which reads markup. The title must be our own words.

        A `lasting` one stays as long as a warning does.
        """
        seconds = _SECONDS["warning" if lasting else severity]
        text = shown(message, lines=True).plain
        spare = [each for each in self.toasts if each.severity == "information" or _was_seen(each)]
        too_many = len(self.toasts) + 1 - max(1, self.size.height // _LINES_A_TOAST)
        self.remove_toasts(spare[: max(0, too_many)])
        self.add_toast(Notification(text, title, severity, seconds, markup=False))

    def complain(self, problem: str) -> None:
        self.say(problem, severity="error")

    def open_dialog(self, dialog: Screen[Any]) -> None:
        self.read_styles()
        super().open_dialog(dialog)

    def copy(self, text: str, what: str = "the text") -> None:
        """Copy to the clipboard of the terminal that the person sits at, also through SSH and tmux."""
        text = printable(text)
        super().copy_to_clipboard(text)

        def tell(copied: bool) -> None:
            if copied:
                self.say(f"Copied {what}.")
            else:
                self.complain(f"tmux did not take {what}. Is `tmux` on the PATH?")

        self.render_queue.submit(self, lambda: not os.environ.get("TMUX") or _copy_through_tmux(text), tell)

    def copy_to_clipboard(self, text: str) -> None:
        self.copy(text, "the selection")

    @property
    def _chosen_theme(self) -> carnet_themes.Theme:
        themes = self._preferences.themes
        return themes.get(self._chosen, themes[carnet_themes.DEFAULT])

    def _apply_theme(self, chosen: carnet_themes.Theme) -> None:
        converted = theme.textual_theme(chosen)
        self.register_theme(converted)
        self.theme = converted.name

    def _report_config_problems(self, problems: Sequence[str]) -> None:
        if problems:
            more = len(problems) - _MOST_PROBLEMS
            lines = [*problems[:_MOST_PROBLEMS], *([f"And {more} more."] if more > 0 else [])]
            self.say("\n".join(lines), title="In your config folder", severity="warning")


def _was_seen(toast: Notification) -> bool:
    return toast.timeout - toast.time_left > _GLANCE


def _copy_through_tmux(text: str) -> bool:
    """Fill tmux's paste buffer and, from tmux 3.2, the clipboard of the terminal around it.

    By default, tmux drops the escape sequence that other terminals copy by.
    """
    for options in (["-w"], []):
        try:
            command = ["tmux", "load-buffer", *options, "-"]
            done = subprocess.run(command, input=text.encode(), capture_output=True, timeout=_TMUX_TIMEOUT)
        except (OSError, subprocess.TimeoutExpired):
            return False
        if done.returncode == 0:
            return True
    return False
