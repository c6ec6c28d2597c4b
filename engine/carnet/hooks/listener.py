"""Answering hooks from inside `carnet run`, so that the hook's own process has nothing to load.

`carnet_cli/quick_hook.py` sends the agent's name, a line feed and the event to a socket in the run's folder.
"""

from __future__ import annotations

import socket
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, contextmanager, suppress
from typing import Self

from carnet.errors import UnsupportedSqlite
from carnet.hooks import answer
from carnet.notebook.book import Book
from carnet.notes.text import json_object
from carnet.programs import PROGRAMS
from carnet.programs.hook_events import HookEvent
from carnet.store import disk
from carnet.store.faults import translated_errors
from carnet.store.model import Session

SOCKET = "hook.sock"
_WARM_UP_AFTER = 0.3
"""A command that ends sooner than this is spared the wait for caches that it would never use."""
_SILENCE = 10.0


class Listener:
    """Enter it from the main thread, before the agent starts. With no socket, hooks answer by themselves."""

    def __init__(self, book: Book, session: Session) -> None:
        self._original, self._session = book, session
        self._folder = book.layout.scratch / session.id
        self._book: Book | None = None
        self._socket = socket.socket(socket.AF_UNIX)
        self._worker = ThreadPoolExecutor(1, "hooks")
        self._warm_up = threading.Timer(_WARM_UP_AFTER, self._worker.submit, [self._prepare])
        self.problems: list[str] = []
        """A statement that SQLite could not run, to be told when the agent has ended."""

    def __enter__(self) -> Self:
        with suppress(OSError):
            disk.make_folder(self._folder.parent)
            with chdir(disk.make_folder(self._folder)):  # A socket's whole path could be too long for it.
                self._socket.bind(SOCKET)
            self._socket.listen(64)
            threading.Thread(target=self._accept, daemon=True).start()
            self._warm_up.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._warm_up.cancel()
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()
        with suppress(OSError):
            (self._folder / SOCKET).unlink()
            self._folder.rmdir()
        if self._warm_up.is_alive():
            self._warm_up.join()
        self._worker.shutdown(cancel_futures=True)
        if self._book:
            self._book.close()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=[self._socket.accept()[0]], daemon=True).start()

    def _serve(self, client: socket.socket) -> None:
        with client, client.makefile("rb") as incoming, suppress(Exception):  # No fault may reach the agent.
            client.settimeout(_SILENCE)
            agent, data = incoming.readline().decode().strip(), incoming.read().decode(errors="replace")
            event = PROGRAMS[agent].hooks.event(json_object(data) or {})
            seconds = answer.timeout(event)
            job = self._worker.submit(self._reply, agent, event, time.monotonic() + seconds)
            client.sendall(job.result(seconds).encode(errors="replace"))

    def _reply(self, agent: str, event: HookEvent, deadline: float) -> str:
        with self._recording_problems():
            return answer.reply(self._as_agent(), agent, event, deadline)

    def _prepare(self) -> None:
        with self._recording_problems():
            if not answer.prepare(self._as_agent()):
                self._worker.submit(self._prepare)

    @contextmanager
    def _recording_problems(self) -> Iterator[None]:
        try:
            with translated_errors():
                yield
        except UnsupportedSqlite as error:
            self.problems = [str(error)]
            raise

    def _as_agent(self) -> Book:
        """The session is read each time, because a hook that went to the MCP server may have moved it."""
        self._book = self._book or self._original.reopen()
        self._book.actor = (self._book.ledger.sessions.get(self._session.id) or self._session).actor
        return self._book
