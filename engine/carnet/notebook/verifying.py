"""What a person does about a stale note: see what changed, and confirm that it still holds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from carnet.evidence import anchoring
from carnet.gate import drafts
from carnet.notebook import judging
from carnet.notebook.book import Book
from carnet.notebook.writing import Written, write
from carnet.notes.model import Note
from carnet.notes.parse import tidy


@dataclass(frozen=True)
class Exhibit:
    """One `files` entry of a note, in the reader's checkout."""

    spec: str
    holds: bool | None
    """None if it was never anchored."""
    diff: str = ""


def exhibits(book: Book, note: Note) -> list[Exhibit]:
    evidence, tree = note.evidence, book.tree()
    found = {}
    for anchor, place in zip(evidence.anchors, judging.verdict_on(book, evidence).places, strict=True):
        if place:
            found[anchor.spec] = Exhibit(place, True)
        else:
            diff = anchoring.code_diff(tree, evidence, anchor, book.ledger.passages.get(anchor.mark))
            found[anchor.spec] = Exhibit(anchor.spec, False, diff)
    return [found.get(spec) or Exhibit(spec, None) for spec in book.content(note).files]


def verify(book: Book, note: Note, files: Sequence[str] = ()) -> Written:
    """Anchor the note to the code as it is now: to `files`, or else to where its anchors have gone."""
    book.require_person("verify a note")
    content = book.content(note)
    if files:
        content = tidy(replace(content, files=tuple(files)))
    draft = drafts.from_content(content, book.actor, note.id, "anchor" if files else "verify", None)
    return write(book.keeper(note), replace(draft, base_revision=note.revision, credit=note.author))
