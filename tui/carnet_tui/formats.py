"""Wording counts, sizes, ages and events for people, in the TUI and the CLI. No Textual here."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from carnet.notebook.activity import FeedItem
    from carnet.store.model import Event

_UNITS = (("y", 365 * 86_400), ("d", 86_400), ("h", 3_600), ("m", 60))
_SIGNS = {"added": "+", "restored": "+", "replaced": "~", "renamed": "~", "trashed": "-", "purged": "-"}
_SIGNS |= {"cleared": "-", "pinned": "^", "unpinned": "^", "pending": "?", "verified": "~", "rows": "="}


def count(number: int, noun: str) -> str:
    plural = f"{noun}es" if noun.endswith("x") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def setting(value: object) -> str:
    return "on" if value is True else str(value or "off")


def cell(value: object) -> str:
    """A value in a row of a row document."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def size(number: int) -> str:
    for unit, power in (("GiB", 30), ("MiB", 20), ("KiB", 10)):
        if number >= 1 << power:
            return f"{number / (1 << power):.1f} {unit}"
    return f"{number} B"


def age(seconds: float) -> str:
    """Such as `5m` or `3d`. Nothing finer than a minute, so that an idle screen seldom changes."""
    return next((f"{int(seconds // size)}{unit}" for unit, size in _UNITS if seconds >= size), "now")


def ago(seconds: float) -> str:
    return "just now" if seconds < 60 else f"{age(seconds)} ago"


def feed_item(item: FeedItem) -> tuple[str, str, str]:
    """An item of the activity feed as a sign, a headline and a line of detail."""
    if item.event:
        return _event(item.event)
    return ("o", item.name, item.reason) if item.kind == "stale" else ("*", item.name, "fresh again")


def _event(event: Event) -> tuple[str, str, str]:
    agent, detail, headline = event.agent, event.detail, event.name
    match event.kind:
        case "added":
            detail = agent
        case "replaced":
            detail = f"{agent} revised it" if agent == detail else f"{agent} replaced {detail}'s text"
        case "renamed":
            detail = f"{agent} renamed it from {detail}"
        case "trashed":
            detail = f"{agent} moved it to the trash{': ' if detail else ''}{detail}"
        case "purged":
            headline, detail = f"{count(int(detail), 'note')} erased for good", agent
        case "cleared":
            headline, detail = "notebook cleared", agent
        case "quarantine":
            headline, detail = f"held back: {detail}", agent
        case "refused":
            headline, detail = f"refused: {detail}", agent
        case "pending":
            headline, detail = detail, agent
        case "rows":
            detail = f"{agent} {detail}"
        case "recovered":
            headline = "recovered"
        case _:
            detail = f"{agent} {event.kind} it"
    return _SIGNS.get(event.kind, "!"), headline, detail
