"""Matching a tree path against a path glob, in a time that grows only with their two lengths."""

from __future__ import annotations

from fnmatch import fnmatchcase


def matches(glob: str, path: str) -> bool:
    """As in `.gitignore`: `*` stays in one folder, `**` crosses any, and a folder covers what is in it.

    A glob without a `/` may match at any depth. One without a letter or digit matches nothing.
    """
    if not any(map(str.isalnum, glob)):
        return False
    pieces, parts = glob.removeprefix("./").strip("/").split("/"), path.split("/")
    reached = {0} if "/" in glob.rstrip("/") else set(range(len(parts)))
    for piece in pieces:
        if piece == "**":
            reached = set(range(min(reached), len(parts) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(parts) and _fits(piece, parts[at])}
        if not reached:
            return False
    return True


def _fits(piece: str, name: str) -> bool:
    # Brackets are part of many file names, as in `app/[id]/page.tsx`.
    return fnmatchcase(name, piece.replace("[", "[[]")) if "*" in piece or "?" in piece else piece == name
