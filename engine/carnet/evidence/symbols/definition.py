"""A name that a source file defines."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Definition:
    names: tuple[str, ...]
    """What it is inside, outermost first, and then its own name."""
    first: int
    last: int
    """Its lines, from its decorators to the end of its body."""
    is_local: bool = False
    """Whether it is inside a function."""
    is_secondary: bool = False
    """Whether it gives way to another of its name, as a prototype, an overload or a Rust `impl` does."""

    @property
    def name(self) -> str:
        return ".".join(self.names)
