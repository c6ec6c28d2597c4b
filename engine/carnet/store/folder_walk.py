"""Walking a folder that others write, which may be of any depth. Links are never followed.

`os.walk`, `Path.rglob` and `shutil.rmtree` recurse in Python 3.11, and fail at about 1,000 levels.
"""

from __future__ import annotations

import errno
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_AS_FOLDER = os.O_RDONLY | os.O_DIRECTORY


class Entry(NamedTuple):
    parent: int
    """A descriptor of its folder, for `dir_fd`. It is valid until the walk goes on."""
    name: str
    status: os.stat_result
    depth: int
    """1 for what is directly in the top folder."""

    @property
    def is_folder(self) -> bool:
        return stat.S_ISDIR(self.status.st_mode)

    def remove(self) -> None:
        """Remove a file, or a folder that is empty."""
        with suppress(FileNotFoundError):
            (os.rmdir if self.is_folder else os.unlink)(self.name, dir_fd=self.parent)


class _Level(NamedTuple):
    name: str
    status: os.stat_result
    names_left: list[str]


def top_down(top: Path, enters: Callable[[str], bool] = lambda _: True) -> Iterator[os.DirEntry[str]]:
    """All that a path can reach below `top`, but for the folders whose names `enters` refuses."""
    waiting = [os.fspath(top)]
    while waiting:
        try:
            with os.scandir(waiting.pop()) as listing:
                found = list(listing)
        except OSError:
            continue
        for entry in found:
            if entry.is_dir(follow_symlinks=False):
                if not enters(entry.name):
                    continue
                waiting.append(entry.path)
            yield entry


def bottom_up(top: Path, *, make_writable: bool = False) -> Iterator[Entry]:
    """Everything below `top`, each folder after its contents. A folder that cannot be read is not entered.

    It has one folder open at a time and builds no paths, so the system's limits on both do not apply.
    """
    if not (entered := _enter(os.fspath(top), None)):
        return
    here, levels = entered[0], [entered[1]]
    try:
        while levels[-1].names_left or len(levels) > 1:
            if not levels[-1].names_left:
                done, below = levels.pop(), here
                here = os.open("..", _AS_FOLDER, dir_fd=below)
                os.close(below)
                if not os.path.samestat(os.fstat(here), levels[-1].status):
                    raise OSError(errno.EBUSY, "a folder in it was moved meanwhile", str(top))
                yield Entry(here, done.name, done.status, len(levels))
                continue
            name = levels[-1].names_left.pop()
            try:
                entry = Entry(here, name, os.lstat(name, dir_fd=here), len(levels))
                if entry.is_folder and make_writable:
                    os.chmod(name, 0o700, dir_fd=here)
            except FileNotFoundError:
                continue
            if entry.is_folder and (entered := _enter(name, here)):
                os.close(here)
                here = entered[0]
                levels.append(entered[1])
            else:
                yield entry
    finally:
        os.close(here)


def _enter(name: str, parent: int | None) -> tuple[int, _Level] | None:
    """Open and list a folder. Only the top one, which has no `parent`, may be a link."""
    try:
        descriptor = os.open(name, _AS_FOLDER | (0 if parent is None else os.O_NOFOLLOW), dir_fd=parent)
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return None
    try:
        # Unlike `fstat`, this fails in a folder that may not be searched, where ".." would fail too.
        status = os.stat(".", dir_fd=descriptor)
        return descriptor, _Level(name, status, os.listdir(descriptor))  # noqa: PTH208
    except OSError:
        os.close(descriptor)
        return None
