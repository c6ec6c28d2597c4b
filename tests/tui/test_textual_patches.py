"""What `textual_patches.py` changes in Textual. Look here first when a new Textual fails."""

import asyncio
import os
import queue
import sys
import threading

import pytest
from textual import events
from textual.app import App
from textual.content import Content
from textual.css.stylesheet import Stylesheet
from textual.filter import Monochrome, NoColor
from textual.notifications import Notification

from carnet_tui.ascii_filter import AsciiOnly
from carnet_tui.dialogs import Viewer
from carnet_tui.textual_patches import Driver, PatchedApp
from carnet_tui.widgets.label import Label
from tui.driving import add, burst, in_asyncio, running, screen_of, until


@in_asyncio
async def test_the_keyboard_reader_takes_latin_1_and_ends_once_textual_has_started_another(monkeypatch):
    keyboard, typing = os.pipe()
    with os.fdopen(keyboard) as stdin, os.fdopen(typing, "wb", buffering=0) as keys:
        monkeypatch.setattr(sys, "__stdin__", stdin)
        driver, messages = Driver(App()), queue.SimpleQueue()
        assert driver._key_thread is None
        driver.process_message = messages.put
        driver._key_thread = reader = threading.Thread(target=driver.run_input_thread, daemon=True)
        reader.start()
        keys.write(b"\xe9a\x1b[A")
        assert [messages.get(timeout=30).key for _ in range(3)] == ["é", "a", "up"]
        driver._key_thread = None
        reader.join(30)
        assert not reader.is_alive()


def test_our_filters_take_the_place_of_textuals_greys(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    ours = AsciiOnly(True)
    assert any(isinstance(each, Monochrome | NoColor) for each in App().get_line_filters())
    filters = PatchedApp([], [ours, AsciiOnly(False)]).get_line_filters()
    assert filters[-1] is ours and not any(isinstance(each, Monochrome | NoColor) for each in filters)


@in_asyncio
async def test_style_sheets_are_not_parsed_anew_for_the_first_screen_but_are_for_a_new_theme(monkeypatch):
    calls, reparse = [], Stylesheet.reparse
    monkeypatch.setattr(Stylesheet, "reparse", lambda self: calls.append(self) or reparse(self))
    app = PatchedApp([], [])
    app.theme = "nord"
    async with app.run_test() as pilot:
        await pilot.pause()
        assert not calls and app.screen.styles.background.hex == "#2E3440"
        app.theme = "gruvbox"
        await until(pilot, lambda: calls and app.screen.styles.background.hex == "#282828")


@in_asyncio
async def test_a_toast_is_listed_at_once_and_can_be_taken_off_the_screen():
    async with PatchedApp([], []).run_test(notifications=True) as pilot:
        app, first, second = (
            pilot.app,
            Notification("First", timeout=600),
            Notification("Second", timeout=600),
        )
        app.add_toast(first)
        app.add_toast(second)
        assert app.toasts == [first, second]
        await until(pilot, lambda: "First" in screen_of(app))
        app.remove_toasts([first])
        await until(pilot, lambda: "First" not in screen_of(app) and "Second" in screen_of(app))


@in_asyncio
async def test_keys_that_come_in_one_piece_reach_the_box_or_dialog_that_the_first_opens(book):
    add(book, "Ports")
    async with running(book) as pilot:
        await burst(pilot, *"/ports", "enter")
        await burst(pilot, *"rxy")
        assert pilot.app.view.box.value == "ports" and pilot.app.screen.field.value == "Portsxy"


@in_asyncio
@pytest.mark.parametrize("key", ["3", "n", "d"])
async def test_a_key_that_comes_right_after_quitting_does_nothing(book, key):
    add(book, "Ports")
    async with running(book) as pilot:
        for each in ("q", key):
            pilot.app.post_message(events.Key(each, each))
        while pilot.app.return_code is None:
            await asyncio.sleep(0.01)
    assert pilot.app.return_code == 0 and len(book.notes()) == 1


@in_asyncio
async def test_an_answer_that_comes_right_after_quitting_opens_no_view_or_dialog(book):
    async with running(book) as pilot:
        app = pilot.app
        app.exit()
        app.open_dialog(Viewer("Late", "An answer"))
        await app.action_view("trays")
        assert len(app.screen_stack) == 1 and list(app.views) == ["notes"]
    assert app.return_code == 0


@in_asyncio
async def test_a_widget_that_changes_twice_around_a_layout_is_as_high_as_its_last_content():
    app, widget = PatchedApp([], []), Label(Content("one"))
    widget.styles.height = "auto"
    async with app.run_test() as pilot:
        await app.mount(widget)
        await until(pilot, lambda: widget.size.height == 1)
        widget.show(Content("one\ntwo"))
        app.screen._clear_arrangement_cache()
        app.screen._refresh_layout()  # As its timer does on a busy machine, before the widget has had a turn.
        assert widget.size.height == 2
        widget.show(Content("one\ntwo\nthree"))
        await until(pilot, lambda: "three" in screen_of(app))
