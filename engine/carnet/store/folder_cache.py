"""The signatures of a folder's files, without a thousand stats on every pass.

A process that keeps asking about a folder has the kernel name what changes in it. The kernel queues an event
before the write returns, so reading the queue misses nothing; watchfiles delivers later, from a thread, and
cannot promise that. Elsewhere than on a local Linux disk, and every 30 seconds, the folder is read in full.
"""

from __future__ import annotations

import os
import re
import struct
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from carnet.store import disk

_TRUSTED_FOR = 30.0
"""A write through a hard link or a memory map raises no event."""
_ASKS_BEFORE_WATCHING = 6
"""Closing a watch makes a process slow to end, so a single command never opens one."""
_MOST_FOLDERS = 256
# Modify, attrib, close-write, moved from and to, create, delete, and the folder's own deletion or move.
_EVENTS = 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200 | 0x400 | 0x800
_ATTRIB, _OVERFLOW = 0x4, 0x4000
_HEAD = struct.Struct("iIII")


@dataclass
class _Folder:
    owners: set[FolderCache] = field(default_factory=set)
    asks: int = 0
    watch: int = -1
    inode: int = 0
    read_at: float = float("-inf")
    touched: set[str] = field(default_factory=set)
    signatures: dict[str, str] = field(default_factory=dict)


class _Listings:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._folders: dict[Path, _Folder] = {}
        self._queue = -1

    def signatures(self, path: Path, owner: FolderCache) -> Mapping[str, str]:
        with self._lock:
            if path not in self._folders and len(self._folders) >= _MOST_FOLDERS:
                self._unwatch(self._folders.pop(next(iter(self._folders))))
            folder = self._folders.setdefault(path, _Folder())
            folder.asks += 1
            folder.owners.add(owner)
            self._drain()
            now, inode = time.monotonic(), _inode(path)
            if folder.watch < 0 or inode != folder.inode or now - folder.read_at > _TRUSTED_FOR:
                if inode and folder.asks >= _ASKS_BEFORE_WATCHING:
                    self._watch(path, folder)
                found = _read(path)
                folder.inode, folder.read_at = inode, now
            elif folder.touched:
                found = folder.signatures | {
                    name: disk.signature_of(f"{path}/{name}") for name in folder.touched
                }
                for name in (each for each in folder.touched if not found[each]):
                    del found[name]
            else:
                return folder.signatures
            folder.touched.clear()
            if found != folder.signatures:
                folder.signatures = found
            return folder.signatures

    def release(self, owner: FolderCache) -> None:
        with self._lock:
            for path, folder in list(self._folders.items()):
                folder.owners.discard(owner)
                if not folder.owners:
                    self._unwatch(folder)
                    del self._folders[path]

    def watches(self, path: Path) -> bool:
        return self._folders.get(path, _Folder()).watch >= 0

    def _watch(self, path: Path, folder: _Folder) -> None:
        if (libc := _libc()) is None or is_remote(path.stat().st_dev):
            return
        if self._queue < 0:
            self._queue = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        watch = libc.inotify_add_watch(self._queue, os.fsencode(path), _EVENTS) if self._queue >= 0 else -1
        if watch != folder.watch:
            self._unwatch(folder)
        folder.watch = watch

    def _unwatch(self, folder: _Folder) -> None:
        if folder.watch >= 0 and sum(each.watch == folder.watch for each in self._folders.values()) <= 1:
            _libc().inotify_rm_watch(self._queue, folder.watch)

    def _drain(self) -> None:
        for watch, mask, name in _events(self._queue) if self._queue >= 0 else ():
            for folder in self._folders.values():
                if folder.watch == watch and name:
                    folder.touched.add(name)
                elif mask & _OVERFLOW or (folder.watch == watch and not mask & _ATTRIB):
                    folder.read_at = float("-inf")

    def forget(self) -> None:
        """A forked child would otherwise take its parent's events."""
        if self._queue >= 0:
            os.close(self._queue)
        self._lock, self._folders, self._queue = threading.Lock(), {}, -1


_LISTINGS = _Listings()
os.register_at_fork(after_in_child=_LISTINGS.forget)


class FolderCache:
    """One owner's listings. A process has one queue of events, so its owners share their watches."""

    def signatures(self, folder: Path) -> Mapping[str, str]:
        """Each file's signature, by name; empty for a missing folder. Do not alter the mapping."""
        return _LISTINGS.signatures(folder, self)

    def names(self, folder: Path) -> Set[str]:
        """For a folder that is not watched, this spares the stats."""
        if _LISTINGS.watches(folder):
            return self.signatures(folder).keys()
        return {entry.name for entry in disk.entries(folder)}

    def close(self) -> None:
        """Stop watching the folders that no other owner has asked about."""
        _LISTINGS.release(self)


def differing(one: Mapping[str, str], other: Mapping[str, str]) -> set[str]:
    """The names that only one has, or that have another value in each."""
    return set() if one == other else {name for name, _ in one.items() ^ other.items()}


def is_remote(device: int) -> bool:
    """Whether another machine can write there unseen."""
    try:
        mounts = Path("/proc/self/mountinfo").read_text(errors="replace")
    except OSError:
        return False
    kinds = "nfs|cifs|smb|fuse|9p|virtiofs|ceph|lustre|gpfs|afs"
    return bool(re.search(rf"^\d+ \d+ {os.major(device)}:{os.minor(device)} .* - (?:{kinds})", mounts, re.M))


def _read(folder: Path) -> dict[str, str]:
    found = {}
    for entry in disk.entries(folder):
        try:
            found[entry.name] = disk.signature(entry.stat(follow_symlinks=False))
        except FileNotFoundError:
            continue
    return found


def _inode(folder: Path) -> int:
    try:
        return folder.stat().st_ino
    except (FileNotFoundError, NotADirectoryError):
        return 0


def _events(queue: int) -> Iterator[tuple[int, int, str]]:
    with suppress(BlockingIOError):
        while data := os.read(queue, 65_536):
            at = 0
            while at < len(data):
                watch, mask, _, size = _HEAD.unpack_from(data, at)
                at += _HEAD.size + size
                yield watch, mask, os.fsdecode(data[at - size : at].rstrip(b"\0"))


@cache
def _libc() -> Any:
    if sys.platform == "linux":
        with suppress(ImportError, OSError):
            import ctypes

            return ctypes.CDLL(None)
    return None
