"""One spelling for a path, on a file system that ignores case and Unicode form, as macOS does by default.

There `SRC/App.py` opens `src/app.py`, but git and every comparison of paths take it for another file.
"""

from __future__ import annotations

import os
from pathlib import Path
from unicodedata import normalize

from carnet.store import disk


def as_listed(path: Path) -> Path:
    """An absolute path with each name as its folder lists it. A name that is not there stays as given."""
    listed = path.anchor
    for name in path.parts[1:]:
        listed = f"{listed.rstrip('/')}/{_listed_name(listed, name)}"
    return Path(listed)


def as_in_git(root: str, path: str) -> str:
    """A path below `root` as git spells it: as listed, and composed (NFC) if that is the same file."""
    names = []
    for given in path.split("/"):
        name = _listed_name(root, given)
        composed = normalize("NFC", name)
        if composed != name and _listed_name(root, composed) == name:
            name = composed
        names.append(name)
        root = f"{root}/{name}"
    return "/".join(names)


def _listed_name(folder: str, name: str) -> str:
    # Listing a folder is slow, and needless unless the name also works in another spelling.
    others = {name.upper(), name.lower(), normalize("NFC", name), normalize("NFD", name)} - {name}
    if not any(os.path.lexists(f"{folder}/{other}") for other in others):
        return name
    try:
        listed = [entry.name for entry in disk.entries(folder)]
    except OSError:
        return name
    if name in listed or not os.path.lexists(f"{folder}/{name}"):
        return name
    return next((each for each in listed if _folded(each) == _folded(name)), name)


def _folded(name: str) -> str:
    return normalize("NFD", normalize("NFD", name).casefold())
