"""Carnet: a notebook that the coding agents of one project share.

    import carnet

    with carnet.open("~/code/shop-api") as notebook:
        notebook.add("Run `make debug` before the e2e tests.", name="e2e needs a debug build")
        for note in notebook.search("why does e2e hang?"):
            print(note.name, notebook.read(note.name).body)

The names below are the whole public API, and later releases keep them working. Every submodule is internal.

- `open(project=None, *, home=None)` gives the `Notebook` of a project that `carnet on` has switched on.
- `Notebook` has `add`, `read`, `list`, `search`, `history`, `remove`, `restore`, `sync` and `close`.
- `Note`, `Page`, `Link` and `Revision` are what those return.
- `CarnetError` is the base of every error. `NoProject`, `NotFound` and `Refused` derive from it, and
  `SecretFound` and `Conflict` from `Refused`.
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
