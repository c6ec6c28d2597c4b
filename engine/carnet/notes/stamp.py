"""The `carnet:` line of a note's file: what makes the file whole without the ledger."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from carnet.notes.model import Note
from carnet.notes.names import MAX_NAME, clean_name

MOST_ALIASES = 50
_ID = re.compile(r"[0-9a-f]{12}")
_YEAR_3000 = 32_503_680_000


@dataclass(frozen=True)
class Stamp:
    id: str
    revision: int
    author: str
    created: float
    updated: float
    pinned: bool = False
    stem: str = ""
    aliases: tuple[str, ...] = ()

    @classmethod
    def read(cls, line: Mapping[str, Any]) -> Stamp | None:
        """None unless the line is as Carnet writes it."""
        try:
            stamp = cls(
                line["id"],
                int(line["revision"]),
                _word(line["author"]),
                float(line["created"]),
                float(line["updated"]),
                line.get("pinned") is True,
                _word(line.get("stem", "")),
                tuple(filter(None, map(_word, line.get("aliases", [])[:MOST_ALIASES]))),
            )
            in_time = all(0 <= time < _YEAR_3000 for time in (stamp.created, stamp.updated))
            return stamp if _ID.fullmatch(stamp.id) and 0 < stamp.revision < 2**31 and in_time else None
        except (KeyError, TypeError, ValueError, OverflowError):
            return None

    @property
    def words(self) -> tuple[str, ...]:
        """Its free text, for the secret screen."""
        return (self.author, self.stem, *self.aliases)


def stamp_line(note: Note) -> dict[str, Any]:
    always = {"id": note.id, "revision": note.revision, "author": note.author}
    times = {"created": note.created, "updated": note.updated}
    optional = {"pinned": note.pinned, "stem": note.stem, "aliases": list(note.aliases)}
    return always | times | {key: value for key, value in optional.items() if value}


def _word(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return clean_name(value[:MAX_NAME])
