"""What keeps freshness checks quick: noticing by stat that no file changed, and caching what was found."""

from __future__ import annotations

import json
import os
import time
from contextlib import suppress
from operator import attrgetter
from pathlib import Path
from typing import Any
from zlib import crc32

from carnet.store import disk

_FORMAT = 3
_LIMIT = 32 << 20
_TABLES = ("files", "commits", "moved", "lost", "watched_paths", "forks", "answers", "sparse")
_SECOND = 10**9
_identity = attrgetter("st_size", "st_mtime_ns", "st_ctime_ns", "st_ino")
"""What a signature is made of. Comparing these is quicker than making the text."""


def signature(status: os.stat_result) -> str:
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_ino}"


def status_of(abs_path: str) -> os.stat_result | None:
    try:
        return os.stat(abs_path)  # noqa: PTH116 (hundreds of these run on every read)
    except (OSError, ValueError):
        return None


def signature_of(abs_path: str) -> str:
    return signature(status) if (status := status_of(abs_path)) else ""


class StatSet:
    """The stat of every file that some verdicts depend on. While none changes, the verdicts stand."""

    def __init__(self) -> None:
        self.statuses: dict[str, os.stat_result | None] = {}
        self.expires = float("inf")
        self._signatures: dict[str, str] = {}
        self._racy: set[str] = set()

    def look(self, abs_path: str) -> str:
        """A file's signature, "" if it is missing. Call this before reading the file."""
        if abs_path not in self._signatures:
            now = time.time_ns()
            status = self.statuses[abs_path] = status_of(abs_path)
            self._signatures[abs_path] = signature(status) if status else ""
            # Git's "racily clean": a second write within one tick of the clock leaves the same signature.
            if status and now - status.st_ctime_ns < _tick(status):
                self._racy.add(abs_path)
        return self._signatures[abs_path]

    def is_settled(self, abs_path: str) -> bool:
        """Whether any later write is sure to change the signature."""
        return abs_path not in self._racy

    def holds(self) -> bool:
        """Whether every file is sure to be as it was when it was looked at."""
        if self._racy or time.time() >= self.expires:
            return False
        for abs_path, before in self.statuses.items():
            now = status_of(abs_path)
            if (now and _identity(now)) != (before and _identity(before)):
                return False
        return True


def _tick(status: os.stat_result) -> int:
    """File systems that keep whole seconds may round to two; the others follow the kernel's timer."""
    return _SECOND // 10 if status.st_ctime_ns % _SECOND else 3 * _SECOND


class CheckCache:
    """What earlier checks found, kept in a JSON file as `[checksum, tables]`. It never holds code."""

    def __init__(self, file: Path | None, owner: str) -> None:
        self._file = file
        self._seed = crc32(ascii((_FORMAT, owner)).encode())
        self._tables: dict[str, dict[str, Any]] = {name: {} for name in _TABLES}
        self._changed = False
        if file:
            with suppress(OSError, ValueError):
                check, _, body = disk.read_regular(file, _LIMIT)[1:-1].partition(b",")
                if int(check) == crc32(body, self._seed):
                    self._tables = json.loads(body)

    def get(self, table: str, key: str) -> Any:
        return self._tables[table].get(key)

    def put(self, table: str, key: str, value: Any) -> None:
        """Keep a value made of lists, dicts, strings and numbers; forget the key for None."""
        if self.get(table, key) != value:
            self._changed = True
            self._tables[table].pop(key, None)
            if value is not None:
                self._tables[table][key] = value

    def save(self, room: int) -> None:
        """Write what changed, keeping the `room` newest entries of each table."""
        if not self._changed:
            return
        self._changed = False
        self._tables = {name: dict(list(rows.items())[-room:]) for name, rows in self._tables.items()}
        if self._file:
            body = json.dumps(self._tables, separators=(",", ":")).encode()
            with suppress(OSError):
                folder = disk.make_folder(self._file.parent)
                staged = disk.stage(folder, b"[%d,%s]" % (crc32(body, self._seed), body), durable=False)
                try:
                    staged.replace(self._file)
                finally:
                    staged.unlink(missing_ok=True)
