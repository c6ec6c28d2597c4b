"""Carnet: a notebook that the coding agents of one project share.

`open` gives the `Notebook` of a project. The names in `__all__` are the whole public API, and later releases
keep them working: docs/api.md describes them. Every submodule is internal.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from carnet.errors import CarnetError, Conflict, NoProject, NotFound, Refused, SecretFound

if TYPE_CHECKING:
    from carnet.api import Link, Note, Notebook, Page, Revision, open

__all__ = [
    "CarnetError",
    "Conflict",
    "Link",
    "NoProject",
    "NotFound",
    "Note",
    "Notebook",
    "Page",
    "Refused",
    "Revision",
    "SecretFound",
    "open",
]


def __getattr__(name: str) -> object:
    # Loaded on use, because every command imports this package.
    if name in __all__:
        from carnet import api

        return getattr(api, name)
    raise AttributeError(f"module 'carnet' has no attribute {name!r}")
