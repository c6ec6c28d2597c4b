"""Keeping the interpreter's own housekeeping out of the way of the first screen and of key presses."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_TURN = 0.0005
"""How long a busy thread may keep the UI thread waiting, each time that one has let go of the interpreter."""


@contextmanager
def fewer_collections() -> Iterator[None]:
    """Enter it before importing Textual. Starting makes many objects and little garbage."""
    turn = sys.getswitchinterval()
    sys.setswitchinterval(_TURN)
    gc.disable()
    try:
        yield
    finally:
        sys.setswitchinterval(turn)
        gc.enable()


def started() -> None:
    """What has been made so far is never looked at again, which keeps later collections short."""
    if not gc.isenabled():
        gc.freeze()
        gc.enable()
