"""A lease that one process on each host holds for as long as it keeps renewing it.

It is a lock on a range of an empty file, where a byte's offset stands for a time. The holder locks the bytes
from now until the lease ends. So renewing writes nothing, the kernel frees the lease of a process that dies,
and that of a suspended process runs out.
"""

from __future__ import annotations

import errno
import fcntl
import os
import time
from pathlib import Path
from zlib import crc32

_BYTES_A_SECOND = 10
_BYTES_A_HOST = 1 << 30


class Lease:
    """Use it from one thread. Leases on one file within one process do not exclude each other."""

    def __init__(self, path: Path, seconds: float) -> None:
        self._path, self._length = path, round(seconds * _BYTES_A_SECOND)
        self._host = crc32(os.fsencode(os.uname().nodename)) * _BYTES_A_HOST
        self._descriptor: int | None = None

    def renew(self) -> bool:
        """Take or extend it. Returns False only if another process is known to hold it."""
        now = self._host + int(time.monotonic() * _BYTES_A_SECOND) % _BYTES_A_HOST
        try:
            if self._descriptor is None:
                self._descriptor = os.open(self._path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
            fcntl.lockf(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB, self._length, now)
            fcntl.lockf(self._descriptor, fcntl.LOCK_UN, now, 0)
        except OSError as error:
            return self._descriptor is None or error.errno not in (errno.EAGAIN, errno.EACCES)
        return True

    def release(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None
