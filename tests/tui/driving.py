"""Driving the app with Textual's pilot, over a real notebook."""

import asyncio
import functools
import time
from contextlib import asynccontextmanager
from dataclasses import replace

from carnet.gate import drafts
from carnet.notebook import sessions, writing
from carnet.notebook.book import Book
from carnet.notes.model import Actor
from carnet.store import enrolment
from carnet.store.home import Home
from carnet_tui.app import CarnetApp

NOW = 1_780_000_000.0
SIZES = {"wide": (120, 32), "medium": (80, 24), "narrow": (40, 20)}


def in_asyncio(test):
    @functools.wraps(test)
    def run(*args, **kwargs):
        asyncio.run(test(*args, **kwargs))

    return run


def new_book(root):
    (root / "shop").mkdir()
    home = Home(root / "carnet")
    return Book(home, enrolment.switch_on(home, root / "shop"), Actor("you", root / "shop"), lambda: NOW)


def add(book, name, text="Some text.", *, age=0, by="you"):
    clock, book.clock = book.clock, lambda: NOW - age
    note = writing.write(book, drafts.from_text(text, replace(book.actor, label=by), name=name)).note
    book.clock = clock
    return note


def drop(book, agent, file, text):
    (book.layout.inbox(sessions.start(book, agent).id) / file).write_text(text)


def screen_of(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


async def until(pilot, condition):
    deadline = time.monotonic() + 12
    while not condition():
        assert time.monotonic() < deadline, screen_of(pilot.app)
        await pilot.pause(0.01)


async def settle(pilot):
    """The screen, once no work is left. A result may start more work, so one quiet look is not enough."""
    app = pilot.app
    for _ in range(3):
        await until(pilot, lambda: app.state and app.desk.passes and app.desk.idle and app.painter.idle)
        await pilot.pause()
    return screen_of(app)


async def press(pilot, *keys):
    await pilot.press(*keys)
    return await settle(pilot)


async def sees(pilot, text):
    await until(pilot, lambda: text in screen_of(pilot.app))
    return await settle(pilot)


@asynccontextmanager
async def running(book, size=SIZES["wide"]):
    async with CarnetApp(book).run_test(size=size, notifications=True) as pilot:
        await settle(pilot)
        yield pilot
