"""Settings for Python's garbage collector and thread switching, for a fast start and fast keys."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_TURN = 0.0005
"""The thread switch interval: how many seconds a busy thread may keep the UI thread waiting."""


@contextmanager
def fewer_collections() -> Iterator[None]:
    """Switch garbage collection off until `started`. Enter it before importing Textual."""
    turn = sys.getswitchinterval()
    sys.setswitchinterval(_TURN)
    gc.disable()
    try:
        yield
    finally:
        sys.setswitchinterval(turn)
        gc.enable()


def started() -> None:
    """Switch garbage collection on again, leaving out all objects made so far to keep it short."""
    if not gc.isenabled():
        gc.freeze()
        gc.enable()
