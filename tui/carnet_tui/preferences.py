"""The person's own theme and keys, from `tui.toml` in their config folder. No mistake in it is fatal."""

from __future__ import annotations

import json
import re
import shutil
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from platformdirs import user_config_path
from textual.keys import Keys, key_to_character

import carnet_themes
from carnet.errors import Invalid
from carnet.store import disk, settings_files

FILE = "tui.toml"
_THEME_LINE = re.compile(r"""^([ \t]*theme[ \t]*=[ \t]*)("[^"\n]*"|'[^'\n]*')""", re.MULTILINE)
_MODIFIED = re.compile(r"(?:(?:ctrl|shift|alt)\+)+(.+)")


@dataclass(frozen=True)
class Preferences:
    themes: Mapping[str, carnet_themes.Theme]
    theme: str = carnet_themes.DEFAULT
    keys: Mapping[str, str] = field(default_factory=dict)
    """By action id, with commas between an action's keys."""
    problems: tuple[str, ...] = ()


def folder() -> Path:
    return user_config_path("carnet")


def read(root: Path) -> Preferences:
    themes, problems = carnet_themes.load(root / "themes")
    try:
        fields = tomllib.loads(_text(root / FILE))
    except (OSError, ValueError, RecursionError) as error:
        return Preferences(themes, problems=(*problems, f"{FILE} is ignored: {_reason(error)}"))
    theme, table = fields.pop("theme", carnet_themes.DEFAULT), fields.pop("keys", {})
    wrong = [f"{name} is not a setting. There are: theme, keys." for name in fields]
    if not (isinstance(theme, str) and theme in themes):
        wrong.append(f"theme is {theme!r}. There are: {', '.join(themes)}.")
        theme = carnet_themes.DEFAULT
    if not isinstance(table, dict):
        wrong.append("keys must be a table.")
        table = {}
    keys = {}
    for action, given in _flattened(table):
        listed: list[Any] = given if isinstance(given, list) and given else [given]
        if bad := [key for key in listed if not _is_key(key)]:
            wrong.append(f'keys.{action}: {bad[0]!r} is not a key such as "x", "ctrl+x" or "f5".')
        else:
            keys[action] = ",".join("comma" if key == "," else key.strip() or "space" for key in listed)
    return Preferences(themes, theme, keys, (*problems, *(f"{FILE}: {each}" for each in wrong)))


def remember_theme(root: Path, name: str) -> None:
    """Write the theme's name to `tui.toml`. The rest of the file stays as it is, and so does a link to it."""
    path, value = (root / FILE).resolve(), json.dumps(name, ensure_ascii=False)
    try:
        before = _text(path)
        wanted = tomllib.loads(before) | {"theme": name}
        after, found = _THEME_LINE.subn(lambda line: line[1] + value, before, count=1)
        after = after if found else f"theme = {value}\n{before}"
        if tomllib.loads(after) != wanted:
            raise ValueError("set its theme by hand")
        path.parent.mkdir(parents=True, exist_ok=True)
        staged = disk.stage(path.parent, after.encode())
        with suppress(FileNotFoundError):
            shutil.copymode(path, staged)
        staged.replace(path)
    except (OSError, ValueError) as error:
        raise Invalid(f"The theme is not remembered. {path}: {_reason(error)}") from error


def _text(path: Path) -> str:
    try:
        return re.sub("\r\n?", "\n", settings_files.text(path).removeprefix("\ufeff"))
    except FileNotFoundError:
        return ""


def _reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Nested tables as dotted names, since TOML reads an unquoted `notes.search` as a table in a table."""
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _is_key(key: object) -> bool:
    if not isinstance(key, str):
        return False
    name = modified[1] if (modified := _MODIFIED.fullmatch(key)) else key
    if len(name) == 1:
        return name.isprintable()
    return name in {each.value for each in Keys} or (name.islower() and bool(key_to_character(name)))
