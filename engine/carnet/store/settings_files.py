"""Reading a settings file that a person may have edited, linked or replaced with anything."""

from __future__ import annotations

import stat
from pathlib import Path

LARGEST = 16 << 20


def read(path: Path, largest: int = LARGEST) -> bytes:
    """Follows a link. Raises `ValueError` for what would block or fill the memory."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise ValueError("it is not a regular file")
    if status.st_size > largest:
        raise ValueError(f"it is too large: the limit is {largest >> 20} MiB")
    return path.read_bytes()


def text(path: Path, largest: int = LARGEST) -> str:
    """With its byte order mark and line ends as they are. JSON and TOML are UTF-8 by their standards."""
    try:
        return read(path, largest).decode()
    except UnicodeError:
        raise ValueError("it is not UTF-8 text") from None
