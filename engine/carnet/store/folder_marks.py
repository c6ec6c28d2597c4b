"""What a folder is known by when its path changes: after a move, or when it is mounted in a container."""

from __future__ import annotations

import fcntl
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from carnet.store import disk
from carnet.store.repositories import git_environment, repository_at

_FS_IOC_GETVERSION = 0x80087601


def of(folder: Path) -> list[str]:
    """The folder's inode and, since that changes between disks, a repository's first commits."""
    import subprocess

    marks = [_inode(folder)]
    if repository := repository_at(folder):
        command = ["git", f"--git-dir={repository.git}", "rev-list", "--max-parents=0", "HEAD", "--"]
        with suppress(OSError, subprocess.TimeoutExpired):
            done = subprocess.run(command, env=git_environment(), capture_output=True, text=True, timeout=5)
            marks += [f"commit:{root}" for root in done.stdout.split()]
    return marks


def has_inode(folder: Path, marks: Iterable[str]) -> bool:
    """Whether it is the very folder that these marks were taken of. A device's number may have changed."""
    try:
        inode = _inode(folder).split(":")[2:]
    except (OSError, ValueError):
        return False
    return any(str(mark).split(":")[2:] == inode for mark in marks)


def _inode(folder: Path) -> str:
    status = folder.stat()
    generation = b""  # Inode numbers are soon used again; where there is a generation, the pair is not.
    with disk.opened(folder, os.O_RDONLY | os.O_DIRECTORY) as descriptor, suppress(OSError, OverflowError):
        generation = fcntl.ioctl(descriptor, _FS_IOC_GETVERSION, bytes(8))
    return f"inode:{status.st_dev}:{status.st_ino}:{generation.hex()}"
