"""Every place where Carnet uses a private part of Textual, or replaces what Textual does.

`tests/tui/test_textual_patches.py` has a test for each, which fails if a new Textual breaks it.
"""

from __future__ import annotations

import asyncio
import codecs
import os
import select
import signal
import threading
from collections.abc import Awaitable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from textual import events
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.drivers.linux_driver import LinuxDriver
from textual.filter import LineFilter, Monochrome, NoColor
from textual.notifications import Notification
from textual.screen import Screen
from textual.widget import Widget

from carnet_tui.actions import REGISTRY

_MOST_YIELDS = 1_000
_PAUSE = 0.1
_STRAYS_AS_LATIN_1 = {0xDC00 + byte: byte for byte in range(0x80, 0x100)}
_textuals_check_refresh = Widget._check_refresh


def _check_refresh(self: Widget) -> None:
    """Has a widget measured again for each layout that it asks for.

    Textual drops a widget's cached size only at the first of several requests. If the screen is laid out
    between two of them, a widget with `height: auto` keeps the height of its earlier content.
    """
    if self._layout_required:
        self._layout_updates += 1
    _textuals_check_refresh(self)


Widget._check_refresh = _check_refresh  # type: ignore[method-assign]


class Driver(LinuxDriver):
    """Reads a byte that is not UTF-8 as Latin-1. Textual's own keyboard reader dies of one."""

    def run_input_thread(self) -> None:
        parser = XTermParser()
        decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
        while not self.exit_event.is_set():
            ready, _, _ = select.select([self.fileno], [], [], _PAUSE)
            # On SIGCONT, which a lost terminal sends too, Textual starts a new reader and forgets this one.
            if threading.current_thread() is not self._key_thread:
                return
            data = b""
            with suppress(OSError):
                data = os.read(self.fileno, 4_096) if ready else b""
            if ready and not data:  # The terminal is gone. The system tells only a process that it controls.
                os.kill(os.getpid(), signal.SIGHUP)
                return
            # Latin-1's é looks like the start of a longer character, until a pause shows that it is not.
            text = decoder.decode(data, final=not data).translate(_STRAYS_AS_LATIN_1)
            for message in (*(parser.feed(text) if text else ()), *parser.tick()):
                self.process_message(message)


class PatchedApp(App[None]):
    def __init__(self, css_path: Sequence[Path], filters: Sequence[LineFilter]) -> None:
        """`filters` are applied to each line after Textual's own."""
        super().__init__(driver_class=Driver, css_path=[*css_path])
        self._own_filters = filters
        self._styles_parsed = False
        self._opening_dialog: Awaitable[None] | None = None

    @property
    def is_quitting(self) -> bool:
        """From then on, Textual raises an error for any widget that is mounted."""
        return self.return_code is not None

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Leaves out Textual's filters for NO_COLOR, which send shades of grey."""
        kept = [each for each in super().get_line_filters() if not isinstance(each, Monochrome | NoColor)]
        return kept + [each for each in self._own_filters if each.enabled]

    def refresh_css(self, animate: bool = True) -> None:
        """Parses the style sheets once for the first screen. Textual would do it twice."""
        if self._styles_parsed:
            super().refresh_css(animate)
        else:
            self._styles_parsed = True
            self.stylesheet.set_variables(self.get_css_variables())
            self.stylesheet.parse()
            self.stylesheet.update(self, animate=animate)

    @property
    def toasts(self) -> list[Notification]:
        """Those on screen, oldest first."""
        return list(self._notifications)

    def add_toast(self, toast: Notification) -> None:
        """At once. Textual's `notify` only posts a message, so `toasts` would lag behind."""
        self._notifications.add(toast)
        self._refresh_notifications()

    def remove_toasts(self, toasts: Sequence[Notification]) -> None:
        for toast in toasts:
            self._unnotify(toast)

    def open_dialog(self, dialog: Screen[Any]) -> None:
        """Keys that were typed ahead wait until it is open, and go to it."""
        if not self.is_quitting:
            self._opening_dialog = self.push_screen(dialog)

    async def before_typing(self) -> None:
        """Awaited before each key or paste is handled."""

    async def on_event(self, event: events.Event) -> None:
        """Handles each key before the next one is read, and none after quitting."""
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            await self.before_typing()
            if opening := self._opening_dialog:
                self._opening_dialog = None
                await opening
            self.app_focus = True
            if self.is_quitting or (isinstance(event, events.Key) and await self._run_binding(event)):
                return
        await super().on_event(event)

    async def _run_binding(self, event: events.Key) -> bool:
        """Run the key's action now. False if it has none.

        Textual hands keys to the focused widget and runs their bindings later. Over a slow link `/query`
        comes in one piece, and its letters would reach the list and not the search box.
        """
        focused = self.focused
        if focused and focused.check_consume_key(event.key, event.character):
            return False
        active = self.screen.active_bindings.get(event.key)
        if not (active and active.enabled and (active.binding.id in REGISTRY or active.node is focused)):
            return False
        for _ in range(_MOST_YIELDS):  # What was typed before this key goes in first.
            if not (focused and focused.message_queue_size):
                break
            await asyncio.sleep(0)
        return await self.run_action(active.binding.action, active.node)
