"""From bytes to text, and from text to something that a terminal can show."""

from __future__ import annotations

import codecs
import json
import re
from typing import Any

from carnet.errors import NotText

_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Python's codec leaves five bytes undefined; Windows reads them as Latin-1 does.
_WINDOWS = {byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(0x80, 0x100)}
_ESCAPED_AS_WINDOWS = {0xDC00 + byte: char for byte, char in _WINDOWS.items()}
_ESCAPED = re.compile("[\udc80-\udcff]")
# Bell, backspace, form feed and escape are left out: pasted terminal output has them.
_BINARY = re.compile("[\x01-\x06\x0e-\x1a\x1c-\x1f\x7f]")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_VISIBLE: dict[int, str | None] = {
    **{code: chr(0x2400 + code) for code in range(0x20) if chr(code) not in "\n\t"},
    0x7F: "\u2421",
    **dict.fromkeys([*range(0x80, 0xA0), 0x2028, 0x2029, *range(0xD800, 0xE000), 0xFFFE, 0xFFFF], "\ufffd"),
    **dict.fromkeys([0x061C, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A), 0xFEFF]),
}


def decode(data: bytes) -> str:
    """The text of a file, with `\\n` line ends. Raises `NotText` for a binary one."""
    if data.startswith(_UTF16_MARKS):
        text = data.decode("utf-16", "replace")
        binary = _looks_binary(text, one_in=100, damaged=text.count("\ufffd"))
    else:
        try:
            text = data.decode("utf-8-sig")
            # Whatever `render` wrote must be readable again, however odd its body.
            binary = not text.startswith("---\n") and _looks_binary(text, one_in=4)
        except UnicodeDecodeError:
            text = _decode_mixed(data)
            binary = _looks_binary(text, one_in=50)
    if binary or "\x00" in text:
        raise NotText()
    return _unix_lines(text)


def text_in(data: bytes) -> str | None:
    """As `decode`, but None for a binary file."""
    try:
        return decode(data)
    except NotText:
        return None


def json_object(text: str | bytes) -> dict[str, Any] | None:
    """None for broken JSON, and for any value other than an object."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def readings(data: bytes) -> list[str]:
    """The ways in which a file that is not text might still be read, for the secret screen."""
    found = [
        data.decode("utf-8", "replace"),
        data.decode("latin-1"),
        # This one finds ASCII in UTF-16 and UTF-32 of either byte order, at any offset.
        data.replace(b"\x00", b"").decode("latin-1"),
    ]
    if data.startswith(_UTF16_MARKS):
        found.append(data.decode("utf-16", "replace"))
    return list(dict.fromkeys(_unix_lines(text) for text in found))


def printable(s: str) -> str:
    """Text that cannot steer a terminal: controls become visible, and direction marks go."""
    return s.replace("\r\n", "\n").translate(_VISIBLE)


def one_line(s: str) -> str:
    return " ".join(s.split())


def storable(s: str) -> str:
    """Text that comes back the same from a UTF-8 file."""
    return _UNSTORABLE.sub("\ufffd", _unix_lines(s))


def _unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _looks_binary(text: str, one_in: int, damaged: int = 0) -> bool:
    return len(_BINARY.findall(text)) + damaged > max(1, len(text) // one_in)


def _decode_mixed(data: bytes) -> str:
    """Read bytes that are not all UTF-8: as UTF-8 if most of them are, and the rest as Windows-1252."""
    text = data.decode("utf-8-sig", "surrogateescape")
    invalid = len(_ESCAPED.findall(text))
    valid = len(text) - len(text.encode("ascii", "ignore")) - invalid
    # A character cut short leaves up to three invalid bytes, so one valid character outweighs that many.
    if valid * 3 >= invalid or data.startswith(codecs.BOM_UTF8):
        return text.translate(_ESCAPED_AS_WINDOWS)
    return data.decode("latin-1").translate(_WINDOWS)
