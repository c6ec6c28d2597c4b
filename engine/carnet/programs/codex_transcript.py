"""Codex's rollouts: one file a conversation, in a folder for the day that it began."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

from carnet.programs.model import UUID, user_folder
from carnet.programs.transcripts import NotUnderstood, key, moment, records, table, texts
from carnet.store.chat_model import AGENT, PERSON, Message

_ROLES = {"UserMessage": PERSON, "AgentMessage": AGENT}
_DAY = 86_400


def transcript(environ: Mapping[str, str], _: Path, conversation: str) -> Iterator[Message] | None:
    if not UUID.fullmatch(conversation):
        return None
    home = user_folder(environ, "CODEX_HOME", ".codex")
    name = f"rollout-*-{conversation}.jsonl*"
    begun = int(conversation[:13].replace("-", ""), 16) / 1000  # A version 7 UUID starts with its time.
    patterns = [f"{day}/{name}" for day in _days(begun, begun)]
    patterns += [f"sessions/*/*/*/{name}", f"archived_sessions/{name}"]
    paths = (path for pattern in patterns for path in sorted(home.glob(pattern)) if path.is_file())
    return next(map(_messages, paths), None)


def _messages(path: Path) -> Iterator[Message]:
    """The messages that Codex showed. Those that it sent to the model mix its own text with the user's."""
    understood = False
    for record in records(path):
        payload = table(record.get("payload"))
        item = table(payload.get("item"))
        if payload.get("type") == "item_completed" and (role := _ROLES.get(str(item.get("type")))):
            understood = True
            text = "\n\n".join(texts(item.get("content")))
            yield Message(key(item.get("id")), role, moment(record.get("timestamp")), text)
    if not understood:
        raise NotUnderstood


def traces(
    environ: Mapping[str, str], inbox: Path, started: float, ended: float | None, anywhere: bool
) -> list[tuple[str, float]]:
    """The conversations whose workspace has this run's inbox, which no other run is given."""
    home = user_folder(environ, "CODEX_HOME", ".codex")

    def within(days: Iterable[str]) -> Iterator[tuple[str, float]]:
        for path in (path for day in days for path in home.glob(f"{day}/rollout-*.jsonl")):
            with suppress(OSError):
                if path.is_file() and path.stat().st_mtime >= started - 2:
                    yield from _trace(path, inbox, started, whole=ended is not None)

    found = list(within(_days(started, ended or time.time())))
    return found or list(within(["sessions/*/*/*"] if anywhere else []))


def _trace(path: Path, inbox: Path, started: float, *, whole: bool) -> Iterator[tuple[str, float]]:
    lines = records(path)
    about = table(next(lines, {}).get("payload"))
    if not UUID.fullmatch(conversation := str(about.get("id"))) or "subagent" in table(about.get("source")):
        return
    begun = moment(about.get("timestamp")) or started
    if _has(about, inbox):
        yield conversation, begun
    elif whole and begun < started:  # It may have been resumed. A newer one could be another run's fork.
        for record in lines:
            if _has(table(table(record.get("payload")).get("thread_settings")), inbox):
                yield conversation, moment(record.get("timestamp")) or started
                return


def _has(settings: Mapping[str, Any], inbox: Path) -> bool:
    roots = settings.get("runtime_workspace_roots")
    return isinstance(roots, list) and str(inbox) in roots


def _days(first: float, last: float) -> list[str]:
    """The folders of the days between two times, and one more at each end, since they go by local time."""
    with suppress(ValueError, OverflowError):
        times = range(int(first) - _DAY, int(last) + 2 * _DAY, _DAY)
        return list(dict.fromkeys(f"sessions/{date.fromtimestamp(each):%Y/%m/%d}" for each in times))
    return []
