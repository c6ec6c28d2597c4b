"""The little that Carnet reads of Claude Code's own files: ids, start folders and two settings."""

from __future__ import annotations

import os
import stat
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from carnet.notes.text import json_object

# The first message can hold a pasted image, and its `cwd` may come after it.
_TRANSCRIPT_BYTES = 8 << 20
_TRANSCRIPT_LINES = 500
_SETTINGS_BYTES = 1 << 20


@dataclass(frozen=True)
class Start:
    """How a transcript begins. `folder` is None if it does not say."""

    session_id: str
    folder: Path | None


def read_start(transcript: Path) -> Start | None:
    """None for a file that holds no session, such as a list of summaries. Raises `OSError`."""
    session_id, damaged, budget = "", False, _TRANSCRIPT_BYTES
    with _open_regular(transcript) as file:
        for _ in range(_TRANSCRIPT_LINES):
            line = file.readline(budget)
            budget -= len(line)
            if not line:
                return Start(session_id, None) if session_id or damaged or not budget else None
            record = _object(line) if line.strip() else {}
            if record is None:
                damaged = True
                continue
            session_id = session_id or _text(record.get("sessionId"))
            if cwd := _text(record.get("cwd")):
                return Start(session_id, Path(cwd) if Path(cwd).is_absolute() else None)
            damaged = damaged or "message" in record or "cwd" in record
    return Start(session_id, None)


@dataclass(frozen=True)
class Settings:
    memory_folder: str = ""
    project_dir_name: str = ""
    damaged: bool = False


def read_settings(path: Path) -> Settings:
    # Settings are often a link into a repository of dotfiles.
    target = Path(os.path.realpath(path))
    try:
        if "credentials" in target.name:
            return Settings(damaged=True)
        with _open_regular(target) as file:
            settings = _object(file.read(_SETTINGS_BYTES))
    except (FileNotFoundError, NotADirectoryError):
        return Settings()
    except OSError:
        settings = None
    if settings is None:
        return Settings(damaged=True)
    env = settings.get("env")
    name = env.get("CLAUDE_CODE_PROJECT_DIR_NAME") if isinstance(env, dict) else None
    return Settings(_text(settings.get("autoMemoryDirectory")), _text(name))


def _open_regular(path: Path) -> BinaryIO:
    if not stat.S_ISREG(path.lstat().st_mode):
        raise OSError("not a regular file")
    # The flags cover a file that is swapped for a link or a pipe after the check.
    return os.fdopen(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb")


def _object(data: bytes) -> dict[str, Any] | None:
    return json_object(data.decode("utf-8-sig", "replace"))


def _text(value: object) -> str:
    """A string that can be used as a path or an id, else ""."""
    if isinstance(value, str) and not any(c == "\x00" or "\ud800" <= c <= "\udfff" for c in value):
        return value
    return ""
