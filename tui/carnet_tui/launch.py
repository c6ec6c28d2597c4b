"""Running the app in the terminal."""

from __future__ import annotations

import asyncio
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from carnet.notebook.book import Book
from carnet.store.home import Home
from carnet_tui.app import CarnetApp
from carnet_tui.ascii_filter import supports_utf8


def open_tui(
    book: Book | None,
    *,
    home: Home | None = None,
    folder: Path | None = None,
    view: str = "notes",
    ascii: bool = False,
) -> None:
    """Run the app until the person quits. The caller still owns `book`.

    Where there is no project, give the `home` and the `folder` instead.
    """
    app = CarnetApp(book, home=home, folder=folder, view=view, ascii=ascii or not supports_utf8(os.environ))
    asyncio.run(_run(app))
    if app.return_code:
        raise SystemExit(app.return_code)


@contextmanager
def on_termination(handle: Callable[[int], object]) -> Iterator[None]:
    """While the block runs, SIGTERM and SIGHUP call `handle` and do not end the process."""
    numbers = (signal.SIGTERM, signal.SIGHUP)
    before = [signal.signal(number, lambda received, _: handle(received)) for number in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, handler)


async def _run(app: CarnetApp) -> None:
    loop = asyncio.get_running_loop()

    def leave(number: int) -> None:
        if not os.isatty(2):
            # The terminal is gone. Writing to it would kill Textual's writer, which leaving waits for.
            nowhere = os.open(os.devnull, os.O_WRONLY)
            os.dup2(nowhere, 1)
            os.dup2(nowhere, 2)
            os.close(nowhere)
        loop.call_soon_threadsafe(lambda: app.exit(return_code=128 + number))

    with on_termination(leave):
        await app.run_async()
