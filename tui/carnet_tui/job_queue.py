"""A thread that does slow work in order, so that no key press waits for it."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable
from functools import partial
from typing import TypeVar

from textual.events import Callback
from textual.message_pump import MessagePump

T = TypeVar("T")
_LAST_JOBS = 10.0
"""How many seconds closing waits for what is still queued."""


class JobQueue:
    def __init__(self, name: str) -> None:
        self._queue: dict[Hashable, Callable[[], None]] = {}
        self._newest: dict[Hashable, object] = {}
        self._changed = threading.Condition()
        self._working = False
        self._closed = False
        self._thread = threading.Thread(target=self._work, name=name, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self, timeout: float = _LAST_JOBS) -> None:
        """Finish what is queued, since it may hold a change that the person asked for."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        if self._thread.is_alive():
            self._thread.join(timeout)

    @property
    def idle(self) -> bool:
        with self._changed:
            return not (self._queue or self._working)

    def submit(
        self, owner: MessagePump, job: Callable[[], T], done: Callable[[T], object], *, key: str = ""
    ) -> None:
        """Run `job` here, then `done` on the UI thread, unless the owner is gone. Any thread may call this.

        A job replaces the owner's earlier one with the same `key`, whose `done` is then never called.
        """
        ticket = object()
        slot = (id(owner), key) if key else ticket

        def deliver(finish: Callable[[], object]) -> None:
            with self._changed:
                if self._newest.get(slot) is not ticket:
                    return
                del self._newest[slot]
            finish()

        def run() -> None:
            try:
                finish: Callable[[], object] = partial(done, job())
            except Exception as error:  # A bug. Raised on the UI thread, it is reported like any other.
                finish = partial(_raise, error)
            owner.post_message(Callback(partial(deliver, finish)))

        with self._changed:
            if not self._closed:
                self._queue.pop(slot, None)
                self._queue[slot], self._newest[slot] = run, ticket
                self._changed.notify()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._working = False
                self._changed.wait_for(lambda: self._queue or self._closed)
                if not self._queue:
                    return
                run = self._queue.pop(next(iter(self._queue)))
                self._working = True
            run()


def _raise(error: Exception) -> None:
    raise error
