"""What each file of a view was made from, and its signature then. Only a cache.

The first line of its file says everything, and each later line what one write changed.
"""

from __future__ import annotations

import json
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from carnet.store import disk

_MOST_LINES = 50


@dataclass(frozen=True)
class ViewState:
    state: str = ""
    folder: str = ""
    tags: dict[str, str] = field(default_factory=dict)
    seen: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _Parsed:
    data: bytes = b""
    lines: int = 0
    manifest: ViewState = field(default_factory=ViewState)


_PARSED: dict[Path, _Parsed] = {}


def load(view: Path) -> ViewState:
    """Empty if it is missing or damaged."""
    try:
        data, known = _path(view).read_bytes(), _PARSED.get(view, _Parsed())
        if not data.startswith(known.data):
            known = _Parsed()
        *lines, unfinished = data[len(known.data) :].split(b"\n")
        if unfinished:
            raise ValueError
        state, folder, tags, seen = vars(known.manifest).values()
        if lines:
            tags, seen = dict(tags), dict(seen)
        for line in map(json.loads, lines):
            state, folder = line["state"], line["folder"]
            tags.update(line["tags"])
            seen.update(line["seen"])
    except (OSError, ValueError, KeyError, TypeError):
        _PARSED.pop(view, None)
        return ViewState()
    parsed = _PARSED[view] = _Parsed(data, known.lines + len(lines), ViewState(state, folder, tags, seen))
    return parsed.manifest


def save(view: Path, manifest: ViewState, only: Collection[str] | None) -> None:
    """`only` names the files that were written, if nothing else has changed since `load`. Needs the lock."""
    known = _PARSED.get(view, _Parsed())
    if only is not None and 0 < known.lines < _MOST_LINES and _path(view).exists():
        tags, seen = ({name: each[name] for name in only} for each in (manifest.tags, manifest.seen))
        line = _line(ViewState(manifest.state, manifest.folder, tags, seen))
        with _path(view).open("ab") as file:
            file.write(line)
    else:
        known, line = _Parsed(), _line(manifest)
        disk.stage(view.parent, line, durable=False).replace(_path(view))
    _PARSED[view] = _Parsed(known.data + line, known.lines + 1, manifest)


def remove(view: Path) -> None:
    disk.remove(_path(view))
    _PARSED.pop(view, None)


def _path(view: Path) -> Path:
    return view.with_suffix(".json")


def _line(manifest: ViewState) -> bytes:
    return json.dumps(vars(manifest)).encode() + b"\n"
