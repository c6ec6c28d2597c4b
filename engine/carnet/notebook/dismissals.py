"""The id of a suggestion, which is what a dismissal is stored under."""

from __future__ import annotations

from collections.abc import Iterable
from hashlib import sha256

from carnet.notes.model import Note

_LENGTH = 8


def suggestion_id(kind: str, notes: Iterable[Note], detail: str = "") -> str:
    """The same for as long as the notes keep their revisions, so a dismissal holds until one changes.

    `detail` tells apart several suggestions of one kind about the same notes.
    """
    revisions = sorted(f"{note.id}.{note.revision}" for note in notes)
    return sha256("\n".join([kind, detail, *revisions]).encode(errors="replace")).hexdigest()[:_LENGTH]
