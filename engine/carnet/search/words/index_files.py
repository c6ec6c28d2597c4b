"""The index folder: a manifest, and the segment files that it names.

Nothing is synced, since all can be rebuilt. Instead each file has a checksum, so a torn, stale or
foreign one is never believed. Writers hold the lock; readers need none.
"""

import json
import time
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from carnet.search.words import tokens
from carnet.search.words.segments import Part, Segment
from carnet.store.disk import remove

_FORMAT = 1
_MANIFEST = "manifest"
_SCRATCH = "scratch"


@dataclass(frozen=True)
class Snapshot:
    """The index at one generation of the notebook; with none, it is to be built."""

    generation: str | None = None
    parts: Sequence[Part] = ()
    mended: float | None = None
    """When it was last found damaged, so that a person can be told after it has been built again."""


class IndexFiles:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # The segments known to be in the folder, by file name.
        self._files: dict[str, Segment] = {}

    def manifest(self) -> bytes:
        """Changes whenever anyone saves or erases the index."""
        try:
            return (self._folder / _MANIFEST).read_bytes()
        except OSError:
            return b""

    def load(self, manifest: bytes) -> Snapshot:
        """The index that a manifest describes, or an empty one if anything is amiss."""
        known, self._files = self._files, {}
        checksum, _, body = manifest.partition(b"\n")
        if checksum != _checksum(body).encode():
            return self._damaged()
        try:
            record = json.loads(body)
            if record["version"] != [_FORMAT, tokens.VERSION]:
                return Snapshot()
            files = {name: known.get(name) or self._read(name) for name in record["segments"]}
            parts = [Part(files[name], frozenset(dead)) for name, dead in record["segments"].items()]
            snapshot = Snapshot(record["generation"], parts, record.get("mended"))
        except (OSError, ValueError, LookupError, TypeError):
            return self._damaged()
        self._files = files
        return snapshot

    def writable(self) -> bool:
        try:
            self._write(_SCRATCH, b"\n")
            remove(self._folder / _SCRATCH)
        except OSError:
            return False
        return True

    def save(self, snapshot: Snapshot) -> bytes:
        """Replaces the index in one step, and returns the new manifest."""
        names = {segment: name for name, segment in self._files.items()}
        files, dead = {}, {}
        try:
            for part in snapshot.parts:
                name = names.get(part.segment)
                if name is None:
                    name = _file_name(part.segment.data)
                    self._write(name, part.segment.data)
                files[name], dead[name] = part.segment, sorted(part.dead)
            record = {"version": [_FORMAT, tokens.VERSION], "generation": snapshot.generation}
            body = json.dumps({**record, "mended": snapshot.mended, "segments": dead}).encode()
            manifest = _checksum(body).encode() + b"\n" + body
            self._write(_MANIFEST, manifest)
            self._files = files
        finally:
            # After a failure too: half a save must not keep the last free space.
            self._sweep()
        return manifest

    def _damaged(self) -> Snapshot:
        return Snapshot(mended=time.time() if (self._folder / _MANIFEST).exists() else None)

    def _read(self, name: str) -> Segment:
        data = (self._folder / name).read_bytes()
        if _file_name(data) != name:
            raise ValueError(f"{name} is damaged")
        return Segment(data)

    def _write(self, name: str, data: bytes) -> None:
        if not self._folder.is_dir():
            remove(self._folder)
            self._folder.mkdir(mode=0o700, parents=True)
        scratch, target = self._folder / _SCRATCH, self._folder / name
        remove(scratch)
        scratch.write_bytes(data)
        if target.is_dir():
            remove(target)
        scratch.replace(target)

    def _sweep(self) -> None:
        with suppress(OSError):
            for path in self._folder.iterdir():
                if path.name != _MANIFEST and path.name not in self._files:
                    remove(path)


def _checksum(data: bytes) -> str:
    return f"{zlib.crc32(data):08x}"


def _file_name(data: bytes) -> str:
    return f"{_checksum(data)}-{len(data)}.seg"
