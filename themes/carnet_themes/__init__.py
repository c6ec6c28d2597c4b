"""Carnet's themes: TOML files that give a colour to each named role. No Textual here."""

from __future__ import annotations

import re
import stat
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

DEFAULT = "dark"
TERMINAL = "terminal"
SHIPPED = (DEFAULT, "light", "high-contrast", TERMINAL)

_HUES = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
TERMINAL_COLOURS = ("default", *_HUES, *(f"bright-{hue}" for hue in _HUES))
_HEX = re.compile(r"#[0-9a-fA-F]{6}")
_LARGEST = 1 << 20
_FIELDS = ("base", "description", "colours")


@dataclass(frozen=True)
class Theme:
    name: str
    description: str
    colours: Mapping[str, str]
    """Every role, as `#rrggbb` or as one of `TERMINAL_COLOURS`."""


class BadTheme(ValueError):
    pass


def load(folder: Path | None = None) -> tuple[dict[str, Theme], list[str]]:
    """The shipped themes and those in `folder`, by name, and what is wrong with each file left out."""
    shipped: dict[str, Theme] = {}
    for name in SHIPPED:
        shipped[name] = _read(Path(__file__).with_name(f"{name}.toml"), shipped)
    themes, problems = dict(shipped), []
    for path in sorted(folder.glob("[!.]*.toml")) if folder else ():
        try:
            themes[path.stem] = _read(path, shipped)
        except UnicodeError:
            problems.append(f"Theme {path.name}: it is not UTF-8 text")
        except (OSError, ValueError, RecursionError) as error:
            problems.append(f"Theme {path.name}: {getattr(error, 'strerror', None) or error}")
    return themes, problems


def _read(path: Path, bases: Mapping[str, Theme]) -> Theme:
    """The first theme, which has no base, says what roles there are."""
    if not stat.S_ISREG((status := path.stat()).st_mode):
        raise BadTheme("it is not a regular file.")
    if status.st_size > _LARGEST:
        raise BadTheme("it is too large for a theme.")
    fields = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    if unknown := [field for field in fields if field not in _FIELDS]:
        raise BadTheme(f"{unknown[0]} is not a field. There are: {', '.join(_FIELDS)}.")
    base, description = fields.get("base", DEFAULT), fields.get("description", "")
    colours = fields.get("colours", {})
    if base not in SHIPPED:
        raise BadTheme(f"base must be one of: {', '.join(SHIPPED)}.")
    if not isinstance(description, str):
        raise BadTheme("description must be a string.")
    if not isinstance(colours, dict):
        raise BadTheme("colours must be a table.")
    inherited = bases[base].colours if bases else colours
    for role, colour in colours.items():
        if role not in inherited:
            raise BadTheme(f"colours.{role} is not a role.")
        if not (colour in TERMINAL_COLOURS or (isinstance(colour, str) and _HEX.fullmatch(colour))):
            raise BadTheme(f'colours.{role} is {colour!r}. Write a colour as "#7fb2f0" or "bright-blue".')
    return Theme(path.stem, description, {**inherited, **colours})
