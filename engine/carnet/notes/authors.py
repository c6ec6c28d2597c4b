"""The author label of a note that came from a teammate, such as "Ana (claude) via git".

People and agents read the whole label. Programs get its parts, as `author` and `shared_by`.
"""

from __future__ import annotations

import re

TEAMMATE = "teammate"
"""Stands for a person whose name is not known, or is not to be published."""
_VIA_GIT = re.compile(r"([^()]+?)(?: \((.+)\))? via git")
_SQUARE_BRACKETS = str.maketrans("()", "[]")


def via_git(person: str, writer: str) -> str:
    """`person` made the commit, and `writer` is the author that the file names. Either may be empty."""
    person = person.translate(_SQUARE_BRACKETS) or TEAMMATE  # Round ones enclose the writer.
    return f"{person} via git" if writer in ("", TEAMMATE) else f"{person} ({writer}) via git"


def names_in(label: str) -> list[str]:
    """The label itself and, for a teammate's note, the person, the writer and "git"."""
    found = _VIA_GIT.fullmatch(label)
    return [label, *filter(None, found.groups()), "git"] if found else [label]


def writer_in(label: str) -> str:
    """The label without the teammate who committed the note."""
    found = _VIA_GIT.fullmatch(label)
    return (found[2] or TEAMMATE) if found else label


def sharer_in(label: str) -> str | None:
    """The teammate who committed the note; None unless it came through git."""
    found = _VIA_GIT.fullmatch(label)
    return found[1] if found else None
