"""Telling a finished file from one that is still being written."""

from __future__ import annotations

import errno
import fcntl
import os
import re
import signal
import stat
import sys
import time
from pathlib import Path

from carnet.store.folder_cache import is_remote

QUIET = 0.1
"""How long a closed file must stay as it is: a script may write one in several appends."""
_QUIET_UNSURE = 1.5
"""The same, where the system cannot say whether a writer has the file open."""
_EMPTY = 5.0
"""An empty file is often a name taken before its text is ready."""

_TEMPORARY = re.compile(r"^[.#]|~$|\.(?:tmp|temp|sw[a-p]|part|partial|crdownload)(?:$|[.\d])|^4913$", re.I)


def looks_temporary(name: str) -> bool:
    """Whether an editor or an atomic write made this name, meaning to rename or remove it."""
    return bool(_TEMPORARY.search(name)) and (name[0] in ".#" or not name.lower().endswith(".md"))


def time_to_settle(path: Path) -> float | None:
    """Seconds until the file counts as finished: 0 if it does now, None while a writer has it open."""
    status = path.lstat()
    if not stat.S_ISREG(status.st_mode):
        return 0
    is_open = _open_for_writing(path)
    if is_open:
        return None
    quiet = _EMPTY if status.st_size == 0 else QUIET if is_open is False else _QUIET_UNSURE
    # The system's clock, not the notebook's: it is compared with the file's. A date in the future is no sign.
    age = time.time() - status.st_mtime
    return max(0, quiet - age) if age > -quiet else 0


def _open_for_writing(path: Path) -> bool | None:
    """Linux refuses a read lease on a file that any process has open for writing. None if it cannot say."""
    if sys.platform != "linux":
        return None
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    except OSError:
        return None
    try:
        # A writer arriving during the lease signals us, by default with SIGIO, which would be fatal.
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except OSError as error:
        # A network disk answers the same for any file that it holds no delegation on.
        if error.errno == errno.EAGAIN and not is_remote(os.fstat(descriptor).st_dev):
            return True
        return None
    finally:
        os.close(descriptor)
    return False
