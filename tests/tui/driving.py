"""Driving the app with Textual's pilot, over a real notebook."""

import asyncio
import functools
import time
from contextlib import asynccontextmanager
from dataclasses import replace

import pytest
from textual import events

from carnet.gate import drafts
from carnet.notebook import sessions, write
from carnet.notebook.book import Book
from carnet.notes.model import Actor
from carnet.store import project_setup
from carnet.store.home import Home
from carnet_tui import preferences
from carnet_tui.app import CarnetApp
from terminal import pause_after

NOW = 1_780_000_000.0
SIZES = {"wide": (120, 32), "medium": (80, 24), "narrow": (40, 20)}


def scenes_at(size, scenes, **also):
    """Parameters for a snapshot of each scene at one size.

    A scene whose layout changes with the width is named again under another size: `narrow=["list"]`.
    """
    pairs = [(scene, each) for each, chosen in {size: scenes, **also}.items() for scene in chosen]
    return pytest.mark.parametrize(("scene", "size"), pairs)


def in_asyncio(test):
    @functools.wraps(test)
    def run(*args, **kwargs):
        asyncio.run(test(*args, **kwargs))

    return run


def new_book(root):
    (root / "shop").mkdir()
    home = Home(root / "carnet")
    return Book(home, project_setup.switch_on(home, root / "shop"), Actor("you", root / "shop"), lambda: NOW)


def add(book, name, text="Some text.", *, age=0, by="you"):
    clock, book.clock = book.clock, lambda: NOW - age
    note = write.write(book, drafts.from_text(text, replace(book.actor, label=by), name=name)).note
    book.clock = clock
    return note


def drop(book, agent, file, text):
    (book.layout.inbox(sessions.start(book, agent).id) / file).write_text(text)


def screen_of(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


async def until(pilot, condition):
    start = time.monotonic()
    while not condition():
        waited = time.monotonic() - start
        assert waited < 12, screen_of(pilot.app)
        await pilot.pause(pause_after(waited))


def _read_and_synced(app):
    return app.state and app.worker.passes and app.worker.idle


async def settle(pilot):
    """The screen, once no work is left. A result may start more work, so one quiet look is not enough."""
    app = pilot.app

    def is_quiet():
        # Textual lays widgets out on a timer, and some draw themselves again once they have a size.
        is_drawn = app.render_queue.idle and not app.screen._layout_required
        return is_drawn and (not app.has_book or _read_and_synced(app))

    for _ in range(3):
        await until(pilot, is_quiet)
        await pilot.pause()
    return screen_of(app)


async def _painted_out(pilot):
    """Textual paints on a timer, some time after a widget has asked for it."""
    await settle(pilot)
    screen = pilot.app.screen
    await until(pilot, lambda: not (screen._dirty_widgets or screen._layout_required or screen._callbacks))


@asynccontextmanager
async def paints(pilot):
    """A list of what is sent to the terminal because of the block."""
    painted = []
    await _painted_out(pilot)
    pilot.app._display = lambda _, update: update is None or painted.append(update)
    yield painted
    await _painted_out(pilot)
    del pilot.app._display


async def press(pilot, *keys):
    await pilot.press(*keys)
    return await settle(pilot)


async def burst(pilot, *keys):
    """Keys that come in one piece, as over a slow link."""
    for key in keys:
        name = {":": "colon", "/": "slash", " ": "space"}.get(key, key)
        pilot.app.post_message(events.Key(name, key if len(key) == 1 else None))
    return await settle(pilot)


async def opens(pilot, dialog):
    pilot.app.open_dialog(dialog)
    return await settle(pilot)


def words_of(screen):
    """The screen's text with borders and line breaks gone, to find a phrase that may be wrapped."""
    return " ".join(screen.replace("│", " ").split())


def prefer(text, file="tui.toml"):
    """Write a file in the scratch HOME's config folder."""
    path = preferences.folder() / file
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


async def sees(pilot, text):
    await until(pilot, lambda: text in screen_of(pilot.app))
    return await settle(pilot)


@asynccontextmanager
async def running(book, size=SIZES["wide"], **options):
    async with CarnetApp(book, **options).run_test(size=size, notifications=True) as pilot:
        await settle(pilot)
        yield pilot
