"""The private folder in which an editor works, and finding those that a killed process left."""

from __future__ import annotations

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from carnet.store import disk

_PREFIX = "edit-"


@contextmanager
def held(parent: Path) -> Iterator[tuple[Path, int]]:
    """A new folder, and the descriptor that marks it as in use. An editor that inherits it does so too."""
    folder = disk.make_folder(disk.make_folder(parent) / f"{_PREFIX}{disk.token()}")
    with disk.opened(folder) as descriptor:
        try:
            with suppress(OSError):  # Where a folder cannot be locked, it is never taken for abandoned.
                fcntl.flock(descriptor, fcntl.LOCK_SH)
            yield folder, descriptor
        finally:
            disk.remove(folder)


def abandon(path: Path) -> None:
    """Leave an editor's file to the next pass, as a killed process would have."""
    path.rename(disk.make_folder(path.parents[1] / f"{_PREFIX}{disk.token()}") / path.name)


def abandoned(parent: Path) -> list[Path]:
    """Those that nobody holds. An empty one may be about to be held."""
    folders = (each.path for each in disk.entries(parent) if each.name.startswith(_PREFIX))
    return [Path(folder) for folder in folders if disk.entries(folder) and _is_free(folder)]


def _is_free(folder: str) -> bool:
    with suppress(OSError), disk.opened(folder, os.O_RDONLY | os.O_NOFOLLOW) as descriptor:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    return False
