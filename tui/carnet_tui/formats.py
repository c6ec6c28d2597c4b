"""Wording counts, sizes, ages and events for people, in the TUI and the CLI. No Textual here."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from carnet.notebook.activity import FeedItem
    from carnet.notebook.pushes import Mute, Pushed
    from carnet.notes.model import CheckedNote, Note
    from carnet.store.model import Event, Push
    from carnet.upkeep.retention import Plan

_UNITS = (("y", 365 * 86_400), ("d", 86_400), ("h", 3_600), ("m", 60))
_SIGNS = {"added": "+", "restored": "+", "replaced": "~", "renamed": "~", "trashed": "-", "purged": "-"}
_SIGNS |= {"cleared": "-", "pinned": "^", "unpinned": "^", "pending": "?", "verified": "~", "rows": "="}
_SIGNS |= {"locked": "^", "unlocked": "^"}
_MOMENTS = {"file": "a file", "command": "a command", "failure": "a failure", "prompt": "a prompt"}


def count(number: int, noun: str) -> str:
    plural = f"{noun}es" if noun.endswith("x") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def setting(value: object) -> str:
    return "on" if value is True else str(value or "off")


def moments(chosen: str) -> str:
    """The setting `push`, in brief."""
    from carnet.store.settings import MOMENTS

    return "all" if chosen == ",".join(MOMENTS) else setting(chosen.replace(",", ", "))


def session_name(session_id: str) -> str:
    """Its agent, and as much of its id as `carnet session undo` needs to find it."""
    from carnet.notebook.sessions import label_in

    return f"{label_in(session_id)} {session_id.rpartition('-')[2][:4]}"


def recipient(push: Push) -> str:
    return session_name(push.session) if push.session else push.agent


def cue(push: Push | Mute, *, with_text: bool = True) -> str:
    """Such as `on a file: src/db.py`."""
    moment = f"on {_MOMENTS.get(push.kind, push.kind)}"
    return f"{moment}: {push.cue}" if push.cue and with_text else moment


def push_detail(pushed: Pushed, *, with_text: bool = True) -> str:
    """To whom a note was pushed, and on which cue."""
    return f"to {recipient(pushed.push)} {cue(pushed.push, with_text=with_text)}"


def mute_outcome(name: str, push: Push | Mute, is_muted: bool) -> str:
    return f'"{name}" {"is no longer pushed" if is_muted else "may be pushed again"} {cue(push)}'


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


def state(note: CheckedNote) -> str:
    """Its freshness, or "unchecked" if it is fresh only because it has no anchors."""
    return "unchecked" if note.freshness == "fresh" and not note.evidence.anchors else note.freshness


def state_and_reason(note: CheckedNote) -> str:
    word = state(note)
    reason = "it has no anchors" if word == "unchecked" else note.reason
    return f"{word}: {reason}" if reason else word


def marks(note: CheckedNote) -> list[str]:
    """The warnings about a note that its freshness and its reason do not give."""
    unmerged = "" if note.freshness == "stale" else note.unmerged_mark
    return [mark for mark in (unmerged, note.gone_mark) if mark]


def later_revision(latest: Note) -> str:
    """For a note that is shown at an earlier revision."""
    where = f"on {latest.evidence.branch}" if latest.evidence.branch else "for other code"
    return f"a later revision ({latest.revision}) is {where}"


def several(branches: Iterable[str]) -> bool:
    """Whether they are worth showing: a list that is all from one branch does not name it."""
    return len(set(branches) - {""}) > 1


def spans_branches(notes: Iterable[CheckedNote], events: Iterable[Event] = ()) -> bool:
    """Whether a notebook's notes and events are from more than the reader's one branch."""
    branches = {event.branch for event in events}
    for note in notes:
        if note.unmerged or note.latest:
            return True
        branches.add(note.evidence.branch)
    return several(branches)


def paused(plan: Plan) -> str:
    return f"Nothing is taken while {plan.paused}." if plan.paused else ""


def feed_item(item: FeedItem, *, with_branch: bool = False) -> tuple[str, str, str]:
    """An item of the activity feed as a sign, a headline and a line of detail."""
    if item.pushed:
        return ">", item.name, push_detail(item.pushed)
    if item.event:
        sign, headline, detail = _event(item.event)
        if item.kind == "pending" and item.name:
            headline, detail = item.name, f"{detail}: {headline}"
        if with_branch and item.branch:  # Beside the agent, since a narrow pane cuts the end.
            detail = detail.replace(item.event.agent, f"{item.event.agent} on {item.branch}", 1)
        return sign, headline, detail
    if item.is_unchecked:
        return ".", item.name, "no longer stale, but unchecked"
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
        case "overwritten":
            detail = f"{agent} {detail} this pinned note"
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
