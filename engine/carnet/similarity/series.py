"""Which names belong to one series, such as "setup part 2" and "setup part 3", or a log of each day."""

from __future__ import annotations

import re

DATE = re.compile(r"(?<!\d)20\d\d[-_./]?(?:0[1-9]|1[0-2])[-_./]?[0-3]\d(?!\d)")
_PART = re.compile(r"(?<![a-z])(?:part|pt|round|attempt|day|week|session|iteration) ?\d.*")
_SEPARATORS = re.compile(r"[\W_]+")


def series_of(name: str) -> str:
    """What the names of its series have in common. Empty if it has neither a date nor a part's number."""
    undated, dates = DATE.subn(" ", name.lower())
    words, parts = _PART.subn("", _SEPARATORS.sub(" ", undated))
    return " ".join(re.findall(r"[^\d ]+", words)) if dates or parts else ""
