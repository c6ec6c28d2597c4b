"""The author label of a note that came from a teammate, such as "Ana (claude) via git"."""

from __future__ import annotations

import re

TEAMMATE = "teammate"
"""Stands for a person whose name is not known, or is not to be published."""
_VIA_GIT = re.compile(r"(.+?)(?: \(([^()]+)\))? via git")


def via_git(person: str, writer: str) -> str:
    """`person` made the commit, and `writer` is the author that the file names. Either may be empty."""
    person = person or TEAMMATE
    return f"{person} via git" if writer in ("", TEAMMATE, person) else f"{person} ({writer}) via git"


def names_in(label: str) -> list[str]:
    """The label itself and, for a teammate's note, the person, the writer and "git"."""
    found = _VIA_GIT.fullmatch(label)
    return [label, *filter(None, found.groups()), "git"] if found else [label]


def writer_in(label: str) -> str:
    """The label without the teammate who committed the note."""
    found = _VIA_GIT.fullmatch(label)
    return (found[2] or TEAMMATE) if found else label
