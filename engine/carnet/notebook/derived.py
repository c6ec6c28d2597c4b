"""The fields of a note that follow from its text."""

from __future__ import annotations

from dataclasses import replace

from carnet.gate.drafts import weight
from carnet.notes.links import link_targets
from carnet.notes.model import Content, Note
from carnet.notes.names import file_name, name_key
from carnet.notes.text import one_line, printable

_EXCERPT = 200


def with_derived_fields(note: Note, content: Content) -> Note:
    """The note with everything that follows from its text."""
    opening = content.body[: 4 * _EXCERPT]
    first, _, rest = opening.partition("\n")
    if first.startswith("#") and name_key(first.strip("# ")) == name_key(content.name):
        opening = rest
    return replace(
        note,
        name=content.name,
        type=content.type,
        description=content.description,
        excerpt=one_line(printable(opening))[:_EXCERPT],
        size=weight(content),
        file=file_name(content.name),
        links=tuple(dict.fromkeys(map(one_line, link_targets(content.body)))),
        files=content.files,
    )
