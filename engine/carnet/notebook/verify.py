"""What a person does about a stale note: see what changed, and verify that it still holds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from carnet.evidence import anchors
from carnet.notebook import checks
from carnet.notebook.book import Book
from carnet.notebook.intent import Anchors, Intent
from carnet.notebook.write import Written, revise
from carnet.notes.model import Note
from carnet.notes.parse import tidy


@dataclass(frozen=True)
class AnchorState:
    """One `files` entry of a note, in the reader's checkout."""

    spec: str
    holds: bool | None
    """None if it was never anchored."""
    diff: str = ""


def anchor_states(book: Book, note: Note) -> list[AnchorState]:
    evidence, tree = note.evidence, book.tree()
    found = {}
    verdict = checks.verdict_on(book, evidence)
    for anchor, place in zip(evidence.anchors, verdict.places, strict=True):
        if place:
            found[anchor.spec] = AnchorState(place, True)
        else:
            kept = book.ledger.passages.get(anchor.mark)
            diff = anchors.code_diff(tree, evidence, anchor, kept, unmerged=verdict.unmerged)
            found[anchor.spec] = AnchorState(anchor.spec, False, diff)
    return [found.get(spec) or AnchorState(spec, None) for spec in book.content(note).files]


def verify(book: Book, note: Note, files: Sequence[str] = ()) -> Written:
    """Anchor the note to the code as it is now: to `files`, or else to where its anchors have gone."""
    book.require_person("verify a note")
    content = book.content(note)
    intent = Intent(note, Anchors.VERIFY, "verify", note.revision, credit=note.author)
    if files:
        content = tidy(replace(content, files=tuple(files)))
        intent = replace(intent, anchors=Anchors.FROM_FILES, action="anchor")
    return revise(book, content, intent)
