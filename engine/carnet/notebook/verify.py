"""What a person does about a stale note: see what changed, and verify that it still holds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from carnet.evidence import anchors
from carnet.gate.drafts import from_content
from carnet.notebook import checks, draft_evidence
from carnet.notebook.book import Book
from carnet.notebook.intent import Anchors, Intent
from carnet.notebook.write import revise
from carnet.notebook.written import Written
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
    """Anchor the note to the code as it is now: to `files`, or else to where its anchors have gone.

    The note takes the present commit, so what it names that is gone by now no longer marks it.
    """
    book.require_person("verify a note")
    content = book.content(note)
    intent = Intent(note, Anchors.VERIFY, "verify", note.revision, credit=note.author)
    if files:
        content = tidy(replace(content, files=tuple(files)))
        intent = replace(intent, anchors=Anchors.FROM_FILES, action="anchor")
    absent = " ".join([*note.evidence.absent.split(), *checks.check_note(book, note).gone])
    if not (absent and checks.has_uncommitted_deletions(book)):
        return revise(book, content, intent)
    # The commit still has what was deleted, so the evidence has to say that it was gone already.
    new = draft_evidence.gather(book, from_content(content, book.actor), intent, note)
    with book.writing():
        written = revise(book, new.content, replace(intent, anchors=replace(new.evidence, absent=absent)))
        draft_evidence.keep_passages(book, new)
    return written
