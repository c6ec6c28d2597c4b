"""What the search box understands, and the orders that the list can be in. No Textual here."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from posixpath import basename
from typing import Any

from carnet.errors import Invalid
from carnet.notebook.filters import Selector
from carnet.notes.model import FRESHNESS, TYPE_ALIASES, TYPES, CheckedNote
from carnet.notes.query import Term

Test = Callable[[CheckedNote], bool]

STATES = (*FRESHNESS, "pinned", "new", "global")
_FILTER = re.compile(r'(?<!\S)(type|by|is|scope|older|newer):("[^"]*"?|\S*)', re.IGNORECASE)
_AGE = re.compile(r"(\d{1,6})([mhdwy]?)")
_SECONDS = {"m": 60, "h": 3_600, "d": 86_400, "": 86_400, "w": 7 * 86_400, "y": 365 * 86_400}
_AGES = ("30m", "12h", "30d", "2w", "1y")
_MOST_NAMED = 12


@dataclass(frozen=True)
class Order:
    label: str
    key: Callable[[CheckedNote], Any] | None = None


ORDERS = (
    Order("pinned, then newest"),
    Order("oldest first", lambda note: note.updated),
    Order("by name", lambda note: note.name.casefold()),
    Order("by type", lambda note: TYPES.index(note.type)),
    Order("by author", lambda note: note.author.casefold()),
    Order("stale first", lambda note: -FRESHNESS.index(note.freshness)),
    Order("largest first", lambda note: -note.size),
)


@dataclass(frozen=True)
class Query:
    words: str = ""
    tests: tuple[Test, ...] = ()
    problem: str = ""
    """What is wrong with a filter. Then nothing matches, lest a bulk action hit more than was meant."""
    advice: str = ""
    """What may follow a filter that has no value yet."""

    def admits(self, note: CheckedNote) -> bool:
        return not self.problem and all(test(note) for test in self.tests)


def parse(text: str, notes: Sequence[CheckedNote], now: float, new: Collection[str] = ()) -> Query:
    """A value may be cut short, and commas join alternatives. Any other `word:` is searched for."""
    words = " ".join(_FILTER.sub(" ", text).split())
    tests, advice = [], ""
    for found in _FILTER.finditer(text):
        key, typed = found[1].lower(), [each for each in found[2].strip('"').casefold().split(",") if each]
        if not typed:
            advice = f"{key}: {' '.join(values(key, notes))}"
            continue
        try:
            tests.append(_any([test for each in typed for test in _tests(key, each, notes, now, new)]))
        except Invalid as error:
            return Query(words, problem=str(error))
    return Query(words, tuple(tests), advice=advice)


def values(key: str, notes: Iterable[CheckedNote]) -> Sequence[str]:
    """The values to suggest for a filter."""
    match key:
        case "by":
            return sorted({note.author for note in notes})
        case "scope":
            return sorted({note.evidence.scope or "." for note in notes})
    return {"type": TYPES, "is": STATES}.get(key, _AGES)


def _tests(
    key: str, typed: str, notes: Sequence[CheckedNote], now: float, new: Collection[str]
) -> list[Test]:
    if key in ("older", "newer"):
        if not (age := _AGE.fullmatch(typed)):
            raise Invalid(f"{key}:{typed[:40]} is not an age. Try {_listed(_AGES)}.")
        edge = now - int(age[1]) * _SECONDS[age[2]]
        return [lambda note: (note.updated <= edge) == (key == "older")]
    offered = values(key, notes)
    others = {"type": list(TYPE_ALIASES), "scope": list(map(basename, offered))}.get(key, [])
    known = [*offered, *others]
    typed = typed.rstrip("/") or typed
    meant = [each for each in known if each.casefold() == typed]
    meant = meant or [each for each in known if each.casefold().startswith(typed)]
    if not meant:
        what = {"type": "is not a type", "is": "is not a state"}.get(key, "fits no note here")
        raise Invalid(f"{key}:{typed[:40]} {what}." + (f" Try {_listed(offered)}." if offered else ""))
    return [_test(key, each, new) for each in meant]


def _test(key: str, value: str, new: Collection[str]) -> Test:
    if (key, value) == ("is", "pinned"):
        return lambda note: note.pinned
    if (key, value) == ("is", "global"):
        return lambda note: note.is_global
    if (key, value) == ("is", "new"):
        return lambda note: note.id in new
    return lambda note: bool(Selector([note], 0).select([Term(key, (value,))]))


def _any(tests: Sequence[Test]) -> Test:
    return lambda note: any(test(note) for test in tests)


def _listed(choices: Sequence[str]) -> str:
    *first, last = choices[:_MOST_NAMED]
    return f"{', '.join(first)} or {last}" if first else last
