"""Wording paths, paragraphs and lists for the screen."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from textual.content import Content

from carnet.upkeep.retention import Plan
from carnet_tui.formats import count, paused
from carnet_tui.sanitize import as_content, shown
from carnet_tui.theme import SIGNS


def short_path(path: Path) -> str:
    home = os.environ.get("HOME", "").rstrip("/")
    return str("~" / path.relative_to(home)) if home and path.is_relative_to(home) else str(path)


def typed_path(typed: str, start: Path) -> Path:
    return start / os.path.expanduser(typed.strip())  # noqa: PTH111 (pathlib raises for an unknown user)


def paragraphs(*parts: str | Content) -> Content:
    return Content("\n\n").join([as_content(part, lines=True) for part in parts if part])


def listed(title: str, entries: Iterable[tuple[str, str]]) -> Content:
    """A title over a list of names, each with a remark. Empty if there are no entries."""
    lines = [
        Content.assemble((f"{SIGNS.dot} ", "$muted"), shown(name), "  ", shown(remark, "$muted"))
        for name, remark in entries
    ]
    return Content("\n").join([shown(title, "bold"), *lines]) if lines else Content()


def planned(plan: Plan) -> Content:
    return paragraphs(
        shown(paused(plan), "bold $warning"),
        listed(
            f"Moves {count(len(plan.to_trash), 'note')} to the trash:",
            ((each.note.name, each.reason) for each in plan.to_trash),
        ),
        listed(
            f"Erases {count(len(plan.to_erase), 'note')} for good:",
            ((each.note.name, each.reason) for each in plan.to_erase),
        ),
        shown(f"Erases {count(len(plan.revisions), 'old revision')}.", "bold") if plan.revisions else "",
    )
