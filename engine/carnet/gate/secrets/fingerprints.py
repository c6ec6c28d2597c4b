"""Stored secrets and allowed values, kept as keyed fingerprints.

The folder holds `key` and `fingerprints.json`. The second carries a hash made with the first, so
damage to either is noticed instead of quietly matching nothing.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from carnet.errors import Invalid, ScreenUnavailable
from carnet.store.disk import locked, token, write_durably

MIN_LENGTH = 8
# At worst, each place in a text costs one hash of the value's length.
MAX_BYTES = 16 * 1024

_FORMAT = 1
_KEY_BYTES = 32
# Written before the key is made, so that a crash during the first write does not look like a lost file.
_UNSTARTED = b'{"unstarted": true}\n'
_NAME = r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}"
_INVISIBLE = (
    "[\x00\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff9-\ufffb\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)


def visible(text: str) -> str:
    """The text without characters that take no room; its lines keep their numbers."""
    return re.sub(_INVISIBLE, "", text)


def _single_spaced(text: str) -> bytes:
    """The text with each run of whitespace as one space, so that layout cannot hide a secret."""
    return " ".join(text.split()).encode("utf-8", "surrogatepass")


@dataclass(frozen=True)
class Entry:
    length: int
    fingerprint: str
    """In hex: a check byte, then the keyed hash. Only text with the same check byte has to be hashed."""


@dataclass(frozen=True)
class Table:
    """The fingerprints at one moment. Texts given to it have been through `visible`."""

    key: bytes = field(default=b"", repr=False)
    stored: Mapping[str, Entry] = field(default_factory=dict)
    allowed: frozenset[str] = frozenset()
    addition: str = ""
    """A random token that changes when a secret is stored, but not when one is forgotten or allowed."""
    excused: str = field(default="", repr=False)
    """A text whose values count as allowed. It is never written."""

    @classmethod
    def of(cls, values: Mapping[str, str]) -> "Table":
        """A table in memory, to see what storing these values would match."""
        table = cls(os.urandom(_KEY_BYTES))
        entries = {name: table.entry(_single_spaced(visible(value))) for name, value in values.items()}
        return replace(table, stored=entries)

    def fingerprint(self, data: bytes, purpose: bytes) -> str:
        return hashlib.blake2b(data, key=self.key, person=purpose, digest_size=32).hexdigest()

    def allows(self, value: str) -> bool:
        data = _single_spaced(value)
        if self.excused and data in _single_spaced(self.excused):
            return True
        return self.fingerprint(data, b"allowed") in self.allowed

    def find(self, text: str) -> tuple[str, int, str] | None:
        """The name, line and value of the first stored secret in the text."""
        if not self.stored:
            return None
        data = _single_spaced(text)
        by_length: dict[int, dict[int, dict[str, str]]] = {}
        for name, entry in sorted(self.stored.items()):
            by_check = by_length.setdefault(entry.length, {})
            by_check.setdefault(int(entry.fingerprint[:2], 16), {})[entry.fingerprint[2:]] = name
        copies, finds = self._substituted(data), []
        for length in (each for each in by_length if each <= len(data)):
            checks = _check_bytes(copies, len(data), length)
            for check, names in by_length[length].items():
                start = -1
                while (start := checks.find(check, start + 1)) >= 0:
                    value = data[start : start + length]
                    if found := names.get(self.fingerprint(value, b"stored")):
                        finds.append((start, found, value))
                        break
        if not finds:
            return None
        start, name, value = min(finds)
        return name, line_of_word(text, data.count(b" ", 0, start)), value.decode("utf-8", "surrogatepass")

    def entry(self, data: bytes) -> Entry:
        check = _check_bytes(self._substituted(data), len(data), len(data))
        return Entry(len(data), check.hex() + self.fingerprint(data, b"stored"))

    def _substituted(self, data: bytes) -> list[int]:
        """Four copies of the data, each with its bytes replaced through a table that the key decides.

        They are integers so that `_check_bytes` can combine every position in one fast operation.
        """
        tables = hashlib.shake_256(b"lanes" + self.key).digest(4 * 256)
        return [int.from_bytes(data.translate(tables[n * 256 :][:256]), "little") for n in range(4)]


def _check_bytes(copies: list[int], size: int, length: int) -> bytes:
    """For each position in the data, the check byte of the `length` bytes from there, made from four."""
    mixed = 0
    for number, copy in enumerate(copies):
        mixed ^= copy >> 8 * ((length - 1) * number // 3)
    return mixed.to_bytes(size, "little")[: size - length + 1]


def line_of_word(text: str, index: int) -> int:
    rest = text.split(maxsplit=index)[-1]
    return text.count("\n", 0, len(text) - len(rest)) + 1


class Fingerprints:
    """The secrets folder. Every method raises `ScreenUnavailable` if it is damaged or unreadable."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._key_file = folder / "key"
        self._table_file = folder / "fingerprints.json"

    def add(self, name: str, value: str) -> None:
        """Keep the value's length and fingerprint, in place of any under the same name."""
        from carnet.gate.secrets.detectors import detect

        value = " ".join(visible(value).split())
        data = _single_spaced(value)
        if not re.fullmatch(_NAME, name):
            raise Invalid("A secret's name is 1 to 100 letters, digits, '_', '.' or '-', such as API_KEY.")
        if len(value) < MIN_LENGTH:
            raise Invalid(
                f"The value is too short to be told from ordinary text: it needs {MIN_LENGTH} characters."
            )
        if len(data) > MAX_BYTES:
            raise Invalid(f"The value is too long: the limit is {MAX_BYTES // 1024} KiB.")
        if value in name:
            raise Invalid("A secret's name is shown and kept as it is, so it cannot hold the value.")
        with self._changing() as table:
            if table.find(name) or detect(name):
                raise Invalid(
                    "That name looks like a secret. Give a name, such as API_KEY; the value comes next."
                )
            self._write(replace(table, stored={**table.stored, name: table.entry(data)}, addition=token(8)))

    def names(self) -> list[str]:
        return sorted(self.read().stored)

    def remove(self, name: str) -> bool:
        """Forget a stored secret, and say whether there was one."""
        if name not in self.read().stored:
            return False
        with self._changing() as table:
            self._write(replace(table, stored={n: e for n, e in table.stored.items() if n != name}))
            return name in table.stored

    def allow(self, value: str) -> None:
        """Let one matched value through from now on."""
        value = visible(value)
        if not value.strip():
            raise Invalid("There is no value to allow.")
        with self._changing() as table:
            if found := table.find(value):
                raise Invalid(f"That holds the stored secret {found[0]}, which cannot be allowed.")
            fingerprint = table.fingerprint(_single_spaced(value), b"allowed")
            self._write(replace(table, allowed=table.allowed | {fingerprint}))

    def read(self) -> Table:
        """Read the table from disk. It is never cached: the files are small, and times can hide a change."""
        data, key = _read(self._table_file), _read(self._key_file)
        if data is None and key is not None:
            # Another process may have made both files between the two reads.
            data = _read(self._table_file)
        if data == _UNSTARTED or (data is None and key is None):
            return Table()
        if data is None or key is None:
            raise ScreenUnavailable(f"{self._table_file if data is None else self._key_file} is missing")
        if len(key) != _KEY_BYTES:
            raise ScreenUnavailable(f"{self._key_file} is damaged")
        try:
            content = json.loads(data)
            if content["format"] != _FORMAT:
                raise ScreenUnavailable(f"{self._table_file} is in a format that this version cannot read")
            stored = {name: Entry(**entry) for name, entry in content["stored"].items()}
            table = Table(key, stored, frozenset(content["allowed"]), content["addition"])
            if _with_seal(table) == content:
                return table
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            pass
        raise ScreenUnavailable(f"{self._table_file} is damaged or does not belong to its key")

    @contextmanager
    def _changing(self) -> Iterator[Table]:
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._folder.chmod(0o700)
            with locked(self._folder / "lock"):
                table = self.read()
                if not table.key:
                    table = Table(os.urandom(_KEY_BYTES))
                    _write_private(self._table_file, _UNSTARTED)
                    _write_private(self._key_file, table.key)
                yield table
        except OSError as error:
            raise ScreenUnavailable(f"{self._folder} cannot be written ({error.strerror})") from error

    def _write(self, table: Table) -> None:
        _write_private(self._table_file, json.dumps(_with_seal(table), indent=1).encode() + b"\n")


def _with_seal(table: Table) -> dict[str, object]:
    content = {
        "format": _FORMAT,
        "stored": {name: vars(entry) for name, entry in table.stored.items()},
        "allowed": sorted(table.allowed),
        "addition": table.addition,
    }
    return {**content, "seal": table.fingerprint(json.dumps(content, sort_keys=True).encode(), b"seal")}


def _read(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except OSError as error:
        # A link to nowhere, such as a disk that is not mounted, is not an empty folder.
        if isinstance(error, FileNotFoundError) and not any(
            place.is_symlink() and not place.exists() for place in (path, path.parent)
        ):
            return None
        raise ScreenUnavailable(f"{path} cannot be read ({error.strerror})") from error


def _write_private(path: Path, data: bytes) -> None:
    write_durably(path, data)
    path.chmod(0o600)
