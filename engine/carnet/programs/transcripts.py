"""What the readers of agents' transcripts share. The formats are internal, so nothing in them is trusted."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from carnet.notes.text import json_object

_LONGEST_LINE = 64 << 20


class NotUnderstood(Exception):
    """A transcript is in a format that its reader does not know."""


def records(path: Path) -> Iterator[dict[str, Any]]:
    """The objects of a JSON Lines file. A broken line is passed over: a killed agent leaves one."""
    with path.open("rb") as file:
        while line := file.readline(_LONGEST_LINE):
            if record := json_object(line):
                yield record


def table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def texts(content: object) -> list[str]:
    """The text in a message's content, which is a string or a list of blocks."""
    if isinstance(content, str):
        return [content]
    if not isinstance(content, list):
        raise NotUnderstood
    blocks = [block for block in map(table, content) if not block.get("thought")]
    return [block["text"] for block in blocks if isinstance(block.get("text"), str)]


def key(value: object) -> str:
    if not isinstance(value, str):
        raise NotUnderstood
    return value


def moment(value: object) -> float | None:
    try:
        seconds = datetime.fromisoformat(str(value)).timestamp()
    except (ValueError, OverflowError):
        return None
    return seconds if 0 < seconds < 1e11 else None
