"""An inbox that only its own `carnet run` takes files from, because it knows secrets that others do not.

The reservation is a lock on the inbox's folder. It writes nothing, and ends with its process.
"""

from __future__ import annotations

import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from carnet.store.home import inbox_address

_own: set[str] = set()
"""The sessions whose inbox this process has reserved."""


@contextmanager
def reserved(inbox: Path) -> Iterator[None]:
    """Where the folder cannot be locked, nothing is reserved."""
    with ExitStack() as stack:
        with suppress(OSError):
            fcntl.flock(stack.enter_context(_opened(inbox)), fcntl.LOCK_EX)
        _own.add(inbox.name)
        stack.callback(_own.discard, inbox.name)
        yield


def own() -> list[str]:
    """The sessions whose inbox this process has reserved."""
    return list(_own)


def is_for_another_process(inbox: Path) -> bool:
    """A command that was started inside the session has inherited its environment, so it may take them."""
    address = inbox_address(os.environ)
    if inbox.name in _own or (address and address.session == inbox.name):
        return False
    try:
        with _opened(inbox) as descriptor:
            fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


@contextmanager
def _opened(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
