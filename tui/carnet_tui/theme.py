"""The colours and signs of the app. Other modules name a role, and never a colour."""

from __future__ import annotations

from dataclasses import dataclass
from zlib import crc32

from textual.color import Color
from textual.theme import Theme

import carnet_themes


def textual_theme(theme: carnet_themes.Theme) -> Theme:
    """Each role becomes a variable, such as `$muted`."""
    colours = {
        role: colour if colour.startswith("#") else f"ansi_{colour.replace('-', '_')}"
        for role, colour in theme.colours.items()
    }
    variables = colours | {
        "cursor-style": "reverse" if theme.colours["cursor"] == "default" else "none",
        "ansi-background": colours["background"],
        "ansi-foreground": colours["foreground"],
    }
    return Theme(
        # Textual makes a CSS class of the name, and repaints only when the name changes.
        name=f"carnet-{crc32(repr(colours).encode()):08x}",
        primary=colours["primary"],
        secondary=colours["secondary"],
        accent=colours["accent"],
        success=colours["success"],
        warning=colours["warning"],
        error=colours["error"],
        foreground=colours["foreground"],
        background=colours["background"],
        surface=colours["surface"],
        panel=colours["panel"],
        dark=Color.parse(colours["background"]).brightness < 0.5,
        ansi=any(colour.startswith("ansi_") for colour in colours.values()),
        variables=variables,
    )


@dataclass(frozen=True)
class Signs:
    """The symbols on screen. Each is one cell wide, and has a replacement in `ASCII`."""

    fresh: str = "●"
    aging: str = "◐"
    stale: str = "○"
    unchecked: str = "◌"
    other_branch: str = "@"
    gone: str = "!"
    new: str = "+"
    pin: str = "◆"
    cursor: str = "▌"
    mark: str = "✓"
    dot: str = "·"
    link_out: str = "→"
    link_in: str = "←"
    filled: str = "█"
    unfilled: str = "░"


SIGNS = Signs()
ASCII = {
    SIGNS.fresh: "*",
    SIGNS.aging: "~",
    SIGNS.stale: "o",
    SIGNS.unchecked: ".",
    SIGNS.pin: "^",
    SIGNS.cursor: ">",
    SIGNS.mark: "x",
    SIGNS.dot: "-",
    SIGNS.link_out: ">",
    SIGNS.link_in: "<",
    SIGNS.filled: "#",
    SIGNS.unfilled: ".",
}
FRESHNESS = {
    "fresh": (SIGNS.fresh, "$success"),
    "unchecked": (SIGNS.unchecked, "$muted"),
    "aging": (SIGNS.aging, "$warning"),
    "stale": (SIGNS.stale, "$error"),
}
TRAYS = {"pending": ("?", "$primary"), "refused": ("-", "$warning"), "quarantine": ("!", "$error")}
