"""Durable writes, careful reads and the cross-process lock."""

from __future__ import annotations

import _thread
import fcntl
import os
import stat
import threading
import time
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from carnet.errors import Busy
from carnet.store import folder_walk

LOCK_TIMEOUT = 15.0
SHORT_LOCK_TIMEOUT = 2.0
"""For work that can be left to a later pass."""
TEMPORARY = ".carnet-tmp-"
_HEARTBEAT_SECONDS = 0.1
_STANDARD_SIGNALS = 31


def token(size: int = 4) -> str:
    return os.urandom(size).hex()


def make_folder(path: Path) -> Path:
    path.mkdir(mode=0o700, exist_ok=True)
    return path


def entries(folder: Path | str) -> list[os.DirEntry[str]]:
    """What is in a folder; nothing if it is missing."""
    try:
        with os.scandir(folder) as found:
            return list(found)
    except (FileNotFoundError, NotADirectoryError):
        return []


def paths(folder: Path | str) -> list[Path]:
    return [Path(entry.path) for entry in entries(folder)]


def signature(status: os.stat_result) -> str:
    """A string that changes whenever the file does, even if its size and modification time are put back."""
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def signature_of(path: Path | str) -> str:
    try:
        return signature(os.lstat(path))
    except OSError:
        return ""


@contextmanager
def opened(path: Path | str, flags: int = os.O_RDONLY) -> Iterator[int]:
    """A file descriptor that is closed after the block. A file that this creates is private."""
    descriptor = os.open(path, flags, 0o600)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def sync(descriptor: int) -> None:
    """Wait until the drive has stored a file or folder. On macOS, `fsync` leaves it in the drive's cache."""
    if hasattr(fcntl, "F_FULLFSYNC"):
        with suppress(OSError):  # Some file systems, such as network ones, do not have it.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def sync_folder(folder: Path) -> None:
    with opened(folder) as descriptor:
        sync(descriptor)


def stage(folder: Path, data: bytes, *, mode: int = 0o600, durable: bool = True) -> Path:
    """Write a temporary file that is ready to be renamed into place."""
    path = folder / f"{TEMPORARY}{token()}"
    try:
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(data)
            file.flush()
            if durable:
                sync(file.fileno())
    except OSError as error:
        with suppress(OSError):
            path.unlink()
        raise OSError(error.errno, error.strerror, str(folder)) from None
    return path


def write_durably(path: Path, data: bytes) -> None:
    staged = stage(path.parent, data)
    try:
        staged.replace(path)
    except OSError:
        staged.unlink(missing_ok=True)
        raise
    sync_folder(path.parent)


def read_regular(path: Path, limit: int) -> bytes:
    """Read at most `limit` bytes, without following a link or waiting on a pipe swapped in meanwhile."""
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
        return file.read(limit) if stat.S_ISREG(os.fstat(file.fileno()).st_mode) else b""


def remove(path: Path) -> None:
    """Remove a file or a tree, read-only folders included. Links are removed, never followed."""
    with suppress(FileNotFoundError):
        if not stat.S_ISDIR(path.lstat().st_mode):
            path.unlink()
            return
        path.chmod(0o700)
        try:
            for entry in folder_walk.bottom_up(path, make_writable=True):
                entry.remove()
        except OSError as error:  # It names only the entry.
            raise OSError(error.errno, error.strerror, str(path)) from None
        path.rmdir()


def keep_only(folder: Path, names: Container[str]) -> None:
    """Remove everything else that is in the folder."""
    for entry in entries(folder):
        if entry.name not in names:
            remove(Path(entry.path))


@contextmanager
def locked(path: Path, timeout: float = LOCK_TIMEOUT) -> Iterator[None]:
    """Exclude other processes and threads. The kernel frees the lock when its process dies."""
    with opened(path, os.O_RDWR | os.O_CREAT) as descriptor:
        _acquire(descriptor, path, timeout)
        with _heartbeat(descriptor):
            yield


@contextmanager
def _heartbeat(descriptor: int) -> Iterator[None]:
    """Keep rewriting the lock file while the calling thread uses processor time.

    Waiters time out only when the file stops changing, so they wait for a long job but not for a stuck one.
    Where a thread's processor time cannot be read, only a suspended process counts as stuck.
    """
    done, guard = threading.Event(), threading.Lock()
    has_clock = hasattr(time, "pthread_getcpuclockid")
    clock = time.pthread_getcpuclockid(threading.get_ident()) if has_clock else time.CLOCK_MONOTONIC

    def beat() -> None:
        with suppress(OSError):  # A full disk must not stop the commands that free space.
            os.pwrite(descriptor, f"{os.getpid():<10}{token()}".encode(), 0)

    def keep_beating() -> None:
        worked = 0.0
        while not done.wait(_HEARTBEAT_SECONDS):
            with guard:
                if done.is_set():
                    return
                before, worked = worked, time.clock_gettime(clock)
                if worked != before:
                    beat()

    beat()
    with suppress(RuntimeError):  # With no thread to be had, the work can still be done.
        _start_without_signals(keep_beating)
    try:
        yield
    finally:
        with guard:
            done.set()


def _start_without_signals(job: Callable[[], None]) -> None:
    """Run `job` in a new thread that has signals blocked.

    The thread can outlive the lock. It must not receive a signal that the main thread has blocked by then.
    """
    import signal

    before = signal.pthread_sigmask(signal.SIG_BLOCK, ())
    try:
        signal.pthread_sigmask(signal.SIG_BLOCK, range(1, _STANDARD_SIGNALS + 1))
        _thread.start_new_thread(job, ())  # Unlike `Thread.start`, this does not wait for it to run.
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _acquire(descriptor: int, path: Path, timeout: float) -> None:
    # The timeout starts again whenever the file changes: at each heartbeat, and with each new holder.
    holder, since = b"", time.monotonic()
    while True:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return
        except BlockingIOError:
            if (current := os.pread(descriptor, 32, 0)) != holder:
                holder, since = current, time.monotonic()
            if time.monotonic() - since > timeout:
                raise Busy(path, holder[:10].decode(errors="replace").strip(), timeout) from None
            time.sleep(0.003)
