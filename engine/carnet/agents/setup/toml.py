"""Changing one table in TOML, and no other byte. Faults are `ValueError`s.

A whole table is added and removed as text, because tomlkit moves blank lines and takes the comments that
follow a table to be part of it. Where that gives anything but the intended data, tomlkit does it.
"""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from carnet.programs.jsonc import Keys


def load(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"\(at (line \d+, column \d+)\)$", str(error))
        raise ValueError(f"it is not valid TOML ({place[1] if place else 'at its end'})") from None


def put(text: str, keys: Keys, value: object) -> str:
    """Set a value, making the tables on the way to it."""
    import tomlkit

    def change(table: Any) -> None:
        for key in keys[:-1]:
            table = table.setdefault(key, {})
            if not isinstance(table, dict):
                raise ValueError(f"{key!r} is not a table")
        table[keys[-1]] = value

    if not isinstance(value, dict):
        return _edited(text, change)
    block = f"[{'.'.join(map(str, keys))}]\n{tomlkit.dumps(value)}"
    if text and not text.endswith("\n"):
        return _edited(text, change, f"{text}\n\n{block.rstrip()}")
    return _edited(text, change, f"{text}\n{block}" if text else block)


def remove(text: str, keys: Keys) -> str:
    def change(table: Any) -> None:
        for key in keys[:-1]:
            table = table[key]
        del table[keys[-1]]

    def comments(found: re.Match[str]) -> str:
        return "".join(re.findall(r"(?m)^[ \t]*#.*\n", found[0]))

    name = r"\.".join(re.escape(str(key)) for key in keys)
    # The blank line above a header, the header, and on to the last key before the next header.
    table = rf"(?m)(?:^\n)?^\[{name}(?:\..*)?\].*\n(?:(?:[ \t]*(?:#.*)?\n)*[ \t]*[^\s#\[].*\n)*"
    ended = text.endswith("\n")
    cut = re.sub(table, comments, text if ended else f"{text}\n")
    return _edited(text, change, cut if ended else cut.removesuffix("\n"))


def _edited(text: str, change: Callable[[Any], None], as_text: str | None = None) -> str:
    """The text after `change`: `as_text` if that holds the right data, or else what tomlkit makes."""
    import tomlkit

    wanted = load(text)
    change(wanted)
    with suppress(ValueError):
        if as_text is not None and _without_empty(load(as_text)) == _without_empty(wanted):
            return as_text
    with suppress(ValueError, tomlkit.exceptions.TOMLKitError):
        document = tomlkit.parse(text)
        change(document)
        if _without_empty(load(edited := tomlkit.dumps(document))) == _without_empty(wanted):
            return edited
    raise ValueError("its layout is one that Carnet cannot change safely")


def _without_empty(data: dict[str, Any]) -> dict[str, Any]:
    """The data without its empty tables: removing `[a.b]` also removes an `a` that had no header."""
    return {key: value for key, value in data.items() if value != {}}
