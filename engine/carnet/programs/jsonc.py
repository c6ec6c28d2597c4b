"""Changing one value in JSON, with or without comments, and no other byte. Faults are `ValueError`s.

What is added to an empty `{}` or `[]` starts on the same line, while what is made new is spread over lines.
So `remove` can tell the user's empty table, which stays, from one that was made to hold the value.
"""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

Keys = Sequence[str | int]

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_COMMENT = re.compile(rf"{_STRING}|//[^\r\n]*|/\*.*?\*/", re.DOTALL)
_LAST_COMMA = re.compile(rf"{_STRING}|,(?=\s*[]}}])")
_GAP = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


@dataclass(frozen=True)
class _Member:
    key: str | int
    start: int
    value: int
    end: int


def load(text: str) -> dict[str, Any]:
    try:
        data = json.loads(text)
    except ValueError:
        try:
            data = json.loads(_blank(_LAST_COMMA, _blank(_COMMENT, text)).rstrip() or "{}")
        except json.JSONDecodeError as error:
            raise ValueError(f"it is not valid JSON (line {error.lineno}, column {error.colno})") from None
    if not isinstance(data, dict):
        raise ValueError("it is not a JSON object")
    return data


def put(text: str, keys: Keys, value: object) -> str:
    """Set a value, making the tables on the way to it. An index past a list's end appends."""
    load(text)
    if not _blank(_COMMENT, text).strip():
        text += "\n{\n}\n" if text.strip() and not text.endswith("\n") else "{\n}\n"
    source = _Source(text)
    start = source.root
    for depth, key in enumerate(keys):
        if source.plain[start] != ("[" if isinstance(key, int) else "{"):
            raise ValueError(
                f"{keys[depth - 1]!r} is not {'a list' if isinstance(key, int) else 'an object'}"
            )
        member = source.member(start, key)
        if member is None:
            for inner in reversed(keys[depth + 1 :]):
                value = [value] if isinstance(inner, int) else {inner: value}
            return source.appended(start, key, value)
        start, end = member.value, member.end
    return text[:start] + source.rendered(value, source.indent(start)) + text[end:]


def remove(text: str, keys: Keys) -> str:
    """Remove a value, and the tables that `put` made for it. Returns "" if `put` made the whole file."""
    source = _Source(text)
    start = source.root
    for key in keys:
        parent, member = start, source.member(start, key)
        if member is None:
            return text
        start = member.value
    assert member is not None
    text = source.without(parent, member)
    if not re.compile(r"[\[{]\n\s*[]}]").match(text, parent):
        return text
    if len(keys) > 1:
        return remove(text, keys[:-1])
    return "" if re.fullmatch(r"\s*{\s*}\s*", text) else text


def _blank(pattern: re.Pattern[str], text: str) -> str:
    """Spaces in place of what matches outside strings, so that every offset stays."""
    return pattern.sub(lambda found: found[0] if found[0][0] == '"' else re.sub(".", " ", found[0]), text)


class _Source:
    def __init__(self, text: str) -> None:
        self.text = text
        self.bare = _blank(_COMMENT, text)
        self.plain = _blank(_LAST_COMMA, self.bare)
        self.root = self.plain.index("{")
        indented = re.search(r'^[ \t]+(?=")', text, re.MULTILINE)
        self.step = indented[0] if indented else "  "

    def members(self, start: int) -> tuple[list[_Member], int]:
        """What an object or a list holds, and where it closes."""
        found: list[_Member] = []
        at = self._skip(start + 1)
        while self.plain[at] not in "]}":
            key: str | int = len(found)
            value = at
            if self.plain[start] == "{":
                key, after = _DECODER.raw_decode(self.plain, at)
                value = self._skip(after)
            found.append(_Member(key, at, value, _DECODER.raw_decode(self.plain, value)[1]))
            at = self._skip(found[-1].end)
        return found, at

    def member(self, start: int, key: str | int) -> _Member | None:
        """The member with that key, in the object or list at `start`. Of a repeated key, the last counts."""
        return next((each for each in reversed(self.members(start)[0]) if each.key == key), None)

    def indent(self, at: int) -> str:
        line = self.text[self.text.rfind("\n", 0, at) + 1 : at]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def rendered(self, value: object, indent: str) -> str:
        return json.dumps(value, indent=self.step, ensure_ascii=False).replace("\n", f"\n{indent}")

    def appended(self, start: int, key: str | int, value: object) -> str:
        members, close = self.members(start)
        at = len(self.text[:close].rstrip())
        spread = "\n" in self.text[at:close]
        indent = self.indent(start) + (self.step if spread else "")
        if spread and members and "\n" in self.text[start : members[-1].start]:
            indent = self.indent(members[-1].start)
        name = "" if isinstance(key, int) else f"{json.dumps(key)}: "
        gap = " " if members else ""
        added = (f"\n{indent}" if spread else gap) + name + self.rendered(value, indent)
        if not members:
            return self.text[:at] + added + self.text[at:]
        end = members[-1].end
        if "," in self.bare[end:close]:
            return f"{self.text[:at]}{added},{self.text[at:]}"
        return f"{self.text[:end]},{self.text[end:at]}{added}{self.text[at:]}"

    def without(self, parent: int, member: _Member) -> str:
        text, start, end = self.text, member.start, member.end
        following = self.bare.find(",", end, self._skip(end))
        if following >= 0:
            text = text[:following] + text[following + 1 :]
        before = len(text[:start].rstrip())
        # A line break that ends a comment must stay, unless another comes straight after.
        if "\n" not in text[before:start] or text[end:].lstrip(" \t\r").startswith("\n"):
            start = before
        text = text[:start] + text[end:]
        comma = len(self.bare[: member.start].rstrip()) - 1
        return text[:comma] + text[comma + 1 :] if following < 0 and comma > parent else text

    def _skip(self, at: int) -> int:
        gap = _GAP.match(self.plain, at)
        return gap.end() if gap else at
