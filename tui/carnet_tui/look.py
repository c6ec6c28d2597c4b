"""The colours and signs of the app. Other modules name a role, and never a colour."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from textual.theme import Theme

from carnet.notes.model import TYPES

THEME = Theme(
    name="carnet",
    primary="#7fb2f0",
    secondary="#b99cf2",
    accent="#f2b866",
    success="#8fd19a",
    warning="#f2b866",
    error="#f2808a",
    foreground="#d9dee8",
    background="#161a22",
    surface="#1d222d",
    panel="#262d3b",
    variables={
        "muted": "#8a94a8",
        "frame": "#3b4459",
        "cursor": "#2c3f5e",
        "type-reference": "#6fd0cf",
        "type-feedback": "#ee9fd0",
    },
)

# The roles that Textual's themes lack, each with the colour of theirs that stands in for it.
_ROLES = {
    "muted": "foreground",
    "frame": "panel",
    "cursor": "panel",
    "match": "accent",
    **{f"type-{each}": "accent" for each in TYPES},
    "type-decision": "secondary",
    "type-finding": "primary",
    "type-pitfall": "error",
    "type-convention": "success",
}


def with_roles(variables: Mapping[str, str]) -> dict[str, str]:
    """A theme's variables, with a colour for every role that it leaves out."""
    return {role: variables[stand_in] for role, stand_in in _ROLES.items()} | dict(variables)


@dataclass(frozen=True)
class Signs:
    fresh: str = "●"
    aging: str = "◐"
    stale: str = "○"
    new: str = "+"
    pin: str = "◆"
    cursor: str = "▌"
    dot: str = "·"
    link_out: str = "→"
    link_in: str = "←"


SIGNS = Signs()
FRESHNESS = {
    "fresh": (SIGNS.fresh, "$success"),
    "aging": (SIGNS.aging, "$warning"),
    "stale": (SIGNS.stale, "$error"),
}
