"""A project's settings: what there is, and how a typed value is read."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from carnet.errors import Invalid, NotFound

_YES = ("on", "true", "yes", "1")
_NO = ("off", "false", "no", "0")
_LARGEST = 100_000
MOMENTS = ("file", "command", "failure", "prompt", "news", "invite")
"""When hooks may add text unasked. An invite asks for a note after a failing command starts to work."""


def _setting(default: Any, meaning: str) -> Any:
    return field(default=default, metadata={"meaning": meaning})


@dataclass(frozen=True)
class Settings:
    private: bool = _setting(False, "Only sessions started inside this project can reach it.")
    review: bool = _setting(False, "Agents' notes wait in Pending until a person accepts them.")
    keep_chats: bool = _setting(False, "Keep a copy of the messages of agents' runs.")
    push: str = _setting(",".join(MOMENTS), f"When hooks push notes: any of {', '.join(MOMENTS)}.")
    aging_commits: int = _setting(50, "A note is aging once its commit is not among this many.")
    expire_days: int = _setting(0, "Trash notes not rewritten or verified for this many days.")
    expire_stale: bool = _setting(False, "Trash notes that are stale in every checkout.")
    expire_aging: bool = _setting(False, "Trash notes that are aging in every checkout.")
    history_days: int = _setting(0, "Erase trashed notes and replaced revisions after this many days.")

    @classmethod
    def read(cls, stored: Mapping[str, object]) -> Settings:
        return cls(**{key: parse(key, str(value)) for key, value in stored.items() if key in MEANINGS})


MEANINGS: Mapping[str, str] = {each.name: each.metadata["meaning"] for each in fields(Settings)}
RETENTION = ("expire_days", "expire_stale", "expire_aging", "history_days")


def key_of(typed: str) -> str:
    key = typed.strip().lower().replace("-", "_")
    if key not in MEANINGS:
        raise NotFound("setting", typed, f"The settings are: {', '.join(MEANINGS)}.")
    return key


def parse(key: str, typed: str) -> Any:
    word = typed.strip().lower()
    if key == "push":
        return _moments(word)
    if isinstance(getattr(Settings(), key), bool):
        if word not in _YES + _NO:
            raise Invalid(f"{key} is on or off, not {typed[:40]!r}.")
        return word in _YES
    if word in _NO:
        return 0
    if not (word.isdecimal() and len(word) < 10 and int(word) <= _LARGEST):
        raise Invalid(f"{key} is off or a whole number up to {_LARGEST:,}, not {typed[:40]!r}.")
    return int(word)


def _moments(typed: str) -> str:
    """The chosen moments in their usual order, joined by commas; "" for none."""
    if typed in (*_YES, "all"):
        return ",".join(MOMENTS)
    words = [] if typed in (*_NO, "none") else typed.replace(",", " ").split()
    if unknown := [word for word in words if word not in MOMENTS and word.removesuffix("s") not in MOMENTS]:
        raise Invalid(f"push is off, all, or any of {', '.join(MOMENTS)}; not {unknown[0][:40]!r}.")
    return ",".join(moment for moment in MOMENTS if moment in words or f"{moment}s" in words)
