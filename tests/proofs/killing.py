"""Forked processes that are killed at a chosen step, or that get a small disk of their own."""

import ctypes
import os
import signal
import sqlite3
import sys
import tempfile
import threading
import traceback
import warnings
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest

_CHANGES = {"os.rename", "os.remove", "os.rmdir", "os.mkdir", "os.link"}
_COMMITS = ("COMMIT", "VACUUM", "PRAGMA user_version =", "ALTER")
_CANNOT = 77
_GIVE_UP = 300
_NEW_MOUNTS, _NEW_USERS = 0x2_0000, 0x1000_0000
_READ_ONLY, _BIND, _REMOUNT, _PRIVATE_TREE = 0x1, 0x1000, 0x20, 0x4_4000
_DETACH = 2


class Child:
    """`job` in a fork of this process, which is warm and so starts at once."""

    def __init__(self, job):
        self._report = tempfile.TemporaryFile()  # noqa: SIM115
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            self.pid = os.fork()
        if self.pid:
            return
        try:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(_GIVE_UP)
            job()
        except BaseException:
            os.write(self._report.fileno(), traceback.format_exc().encode())
            os._exit(1)
        os._exit(0)

    def was_killed(self):
        """Waits for its end. Its failure is the test's."""
        status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        with self._report as report:
            report.seek(0)
            if status == _CANNOT:
                pytest.skip("this machine gives no mount namespace")
            assert status in (0, -signal.SIGKILL), f"Status {status}: {report.read().decode()}"
        return bool(status)


def _die():
    os.kill(os.getpid(), signal.SIGKILL)


def die_at(step, delay=0, die=_die):
    """Kill this process before its nth rename, removal, new file or folder, fsync or commit.

    With a delay, death comes that much later, wherever the process has got to: inside SQLite too.
    """
    steps = count(1)

    def take_step():
        if next(steps) == step:
            threading.Timer(delay, die).start() if delay else die()

    def audit(event, arguments):
        if event in _CHANGES or (event == "open" and arguments[2] & os.O_EXCL):
            take_step()

    def fsync(descriptor, real=os.fsync):
        take_step()
        real(descriptor)

    def connect(*arguments, real=sqlite3.connect, **options):
        db = real(*arguments, **options)
        db.set_trace_callback(lambda sql: sql.strip().startswith(_COMMITS) and take_step())
        return db

    os.fsync, sqlite3.connect, sys.dont_write_bytecode = fsync, connect, True
    sys.addaudithook(audit)


def with_own_mounts(job):
    """Run `job` where it may mount. Mode bits would not do: they do not bind root."""

    def isolated():
        user, group = os.getuid(), os.getgid()
        try:
            if sys.platform != "linux":
                raise OSError
            if ctypes.CDLL(None).unshare(_NEW_MOUNTS):
                if ctypes.CDLL(None).unshare(_NEW_MOUNTS | _NEW_USERS):
                    raise OSError
                for name, text in (("setgroups", "deny"), ("uid_map", user), ("gid_map", group)):
                    Path("/proc/self", name).write_text(text if text == "deny" else f"{text} {text} 1")
            _mount("none", "/", None, _PRIVATE_TREE)
        except OSError:
            os._exit(_CANNOT)
        job()

    assert not Child(isolated).was_killed()


def mount_small_disk(folder):
    _mount("tmpfs", folder, b"tmpfs", 0, b"size=4m,mode=700")


@contextmanager
def read_only(folder):
    """`folder` is inside a small disk."""
    _mount(folder, folder, None, _BIND)
    _mount("none", folder, None, _REMOUNT | _BIND | _READ_ONLY)
    yield
    assert ctypes.CDLL(None).umount2(os.fsencode(folder), _DETACH) == 0


def fill(disk, pages_left):
    """Take all of the disk but so many pages. Returns the file that does."""
    (filler := disk / "filler").write_bytes(b"")
    status = os.statvfs(disk)
    filler.write_bytes(bytes((status.f_bavail - pages_left) * status.f_frsize))
    return filler


def _mount(source, target, kind, flags, options=None):
    libc = ctypes.CDLL(None, use_errno=True)
    if libc.mount(os.fsencode(source), os.fsencode(target), kind, ctypes.c_ulong(flags), options):
        raise OSError(ctypes.get_errno(), f"cannot mount {target}")
