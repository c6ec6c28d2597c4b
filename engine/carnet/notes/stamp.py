"""The `carnet:` line of a note's file: its id, author, times and anchors, for use without the ledger."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from carnet.notes.model import Anchor, Evidence, Note
from carnet.notes.names import MAX_NAME, clean_name
from carnet.notes.text import one_line, printable

MOST_ALIASES = 50
MOST_PATHS = 20
_ID = re.compile(r"[0-9a-f]{12}")
MOST_ANCHORS = 50
_COMMIT = re.compile(r"(?:[0-9a-f]{40}|[0-9a-f]{64})?")
_MARK = re.compile(r"[0-9a-z.]{1,64}")
_LONGEST_PATH = 1_024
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
    evidence: Evidence = Evidence()  # noqa: RUF009 (it is frozen)
    imported: float | None = None
    locked: bool = False
    paths: tuple[str, ...] = ()

    @classmethod
    def read(cls, line: Mapping[str, Any]) -> Stamp | None:
        """The stamp in a parsed `carnet:` line; None unless the line is as Carnet writes it."""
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
                _checked(evidence_from(line)),
                float(line["imported"]) if "imported" in line else None,
                line.get("locked") is True,
                paths=_paths(line.get("paths", [])),
            )
            in_time = all(
                0 <= time < _YEAR_3000 for time in (stamp.created, stamp.updated, stamp.imported or 0)
            )
            return stamp if _ID.fullmatch(stamp.id) and 0 < stamp.revision < 2**31 and in_time else None
        except (KeyError, TypeError, ValueError, OverflowError):
            return None

    @property
    def words(self) -> tuple[str, ...]:
        """Its free text, for the secret screen."""
        evidence = self.evidence
        paths = (anchor.path for anchor in evidence.anchors)
        return (
            self.author,
            self.stem,
            *self.aliases,
            *self.paths,
            evidence.scope,
            evidence.caveat,
            evidence.branch,
            *paths,
            evidence.absent,
        )


def stamp_line(note: Note) -> dict[str, Any]:
    always = {"id": note.id, "revision": note.revision, "author": note.author}
    times = {"created": note.created, "updated": note.updated}
    optional = {
        "pinned": note.pinned,
        "locked": note.locked,
        "stem": note.stem,
        "aliases": list(note.aliases),
        "imported": note.imported,
        "paths": list(note.paths),
    }
    return (
        always
        | times
        | {key: value for key, value in optional.items() if value}
        | evidence_keys(note.evidence)
    )


def evidence_keys(evidence: Evidence) -> dict[str, Any]:
    anchors = [[anchor.path, anchor.mark, anchor.start, anchor.end] for anchor in evidence.anchors]
    keys = {"commit": evidence.commit, "scope": evidence.scope, "anchors": anchors, "caveat": evidence.caveat}
    keys |= {"branch": evidence.branch, "aging_from": evidence.aging_from, "absent": evidence.absent}
    return {key: value for key, value in keys.items() if value}


def evidence_from(keys: Mapping[str, Any]) -> Evidence:
    anchors = tuple(Anchor(*each) for each in keys.get("anchors", ()))
    texts = {
        key: keys.get(key, "") for key in ("commit", "scope", "caveat", "branch", "aging_from", "absent")
    }
    return Evidence(anchors=anchors, **texts)


def _checked(evidence: Evidence) -> Evidence:
    texts = (evidence.scope, evidence.caveat, evidence.branch, *(anchor.path for anchor in evidence.anchors))
    if not (
        _COMMIT.fullmatch(evidence.commit)
        and _COMMIT.fullmatch(evidence.aging_from)
        and len(evidence.anchors) <= MOST_ANCHORS
        and all(isinstance(text, str) and is_plain(text) for text in texts)
        and isinstance(evidence.absent, str)
        and all(map(is_plain, evidence.absent.split(" ")))
        and all(_MARK.fullmatch(anchor.mark) for anchor in evidence.anchors)
        and all(
            type(a.start) is type(a.end) is int and 0 <= a.start <= a.end < 2**31 for a in evidence.anchors
        )
    ):
        raise ValueError
    return evidence


def is_plain(text: str) -> bool:
    """Whether the text is printable and short enough to go unchanged in one line of frontmatter."""
    return (
        len(text) <= _LONGEST_PATH and one_line(printable(text)).split() == text.split() and "\n" not in text
    )


def _paths(value: object) -> tuple[str, ...]:
    if not (isinstance(value, list) and all(isinstance(path, str) for path in value)):
        raise TypeError
    return tuple(path for path in value[:MOST_PATHS] if "/" in path and is_plain(path))


def _word(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return clean_name(value[:MAX_NAME])
