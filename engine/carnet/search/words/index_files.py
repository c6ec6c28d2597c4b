"""The index folder: segment files, and the list of those in use.

Nothing is synced, since all can be rebuilt. Instead each file has a checksum, so one that is half
written, outdated or from elsewhere is never used. Writers hold the lock; readers need none.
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
from carnet.store.disk import keep_only, remove

_FORMAT = 2
_SEGMENT_LIST = "manifest"
_TEMPORARY = "scratch"


@dataclass(frozen=True)
class Snapshot:
    """The index as of one generation of the notebook. Without a generation, it has yet to be built."""

    generation: str | None = None
    parts: Sequence[Part] = ()
    mended: float | None = None
    """When it was last found damaged, so that a person can be told after it has been built again."""


class IndexFiles:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # The segments known to be in the folder, by file name.
        self._files: dict[str, Segment] = {}

    def segment_list(self) -> bytes:
        """The bytes of the list's file, which change whenever anyone saves or erases the index."""
        try:
            return (self._folder / _SEGMENT_LIST).read_bytes()
        except OSError:
            return b""

    def load(self, segment_list: bytes) -> Snapshot:
        """The index that a segment list describes, or an empty one if anything is amiss."""
        known, self._files = self._files, {}
        checksum, _, body = segment_list.partition(b"\n")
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
            self._write(_TEMPORARY, b"\n")
            remove(self._folder / _TEMPORARY)
        except OSError:
            return False
        return True

    def save(self, snapshot: Snapshot) -> bytes:
        """Replaces the index in one step, and returns the new segment list."""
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
            segment_list = _checksum(body).encode() + b"\n" + body
            self._write(_SEGMENT_LIST, segment_list)
            self._files = files
        finally:
            # After a failure too: half a save must not keep the last free space.
            with suppress(OSError):
                keep_only(self._folder, {_SEGMENT_LIST, *self._files})
        return segment_list

    def _damaged(self) -> Snapshot:
        return Snapshot(mended=time.time() if (self._folder / _SEGMENT_LIST).exists() else None)

    def _read(self, name: str) -> Segment:
        data = (self._folder / name).read_bytes()
        if _file_name(data) != name:
            raise ValueError(f"{name} is damaged")
        return Segment(data)

    def _write(self, name: str, data: bytes) -> None:
        if not self._folder.is_dir():
            remove(self._folder)
            self._folder.mkdir(mode=0o700, parents=True)
        scratch, target = self._folder / _TEMPORARY, self._folder / name
        remove(scratch)
        scratch.write_bytes(data)
        if target.is_dir():
            remove(target)
        scratch.replace(target)


def _checksum(data: bytes) -> str:
    return f"{zlib.crc32(data):08x}"


def _file_name(data: bytes) -> str:
    return f"{_checksum(data)}-{len(data)}.seg"
