"""Replacing one passage of a note, and keeping the rest of it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from carnet.errors import Invalid, NeedsReview, TooLarge
from carnet.gate import drafts, limits
from carnet.gate.admission import admit
from carnet.gate.drafts import Draft
from carnet.notebook import checks, draft_evidence, known_to_git, lookup, review, submit, trays
from carnet.notebook.book import Book
from carnet.notebook.intent import Anchors, Intent
from carnet.notebook.trays import Proposal
from carnet.notebook.write import write_or_hold
from carnet.notebook.written import Written
from carnet.notes.model import Content, Note
from carnet.notes.parse import tidy


@dataclass(frozen=True)
class Edit:
    old: str
    new: str
    description: str = ""
    """If given, it replaces the note's."""
    files: Sequence[str] = ()
    """If given, the note is anchored to these as they are now. Otherwise its anchors stay as they were."""


def edit(book: Book, name: str, change: Edit) -> Written:
    """Raises `NeedsReview` once the edit is safe in Pending.

    There it joins the text that the same session already has waiting for that note.
    """
    book.require_writer(book.actor)
    book.screen.ready()
    known_to_git.ask(book, [change.new[: limits.PERSON_NOTE]])
    checks.checked_notes(book)  # The slow part, done before others have to wait for the lock.
    with book.locked():
        if earlier := trays.own_proposal(book, name):
            note = book.ledger.notes.get(earlier.held.note or "")
            if reason := review.reason_to_hold(book, book.actor, note, earlier.held.name):
                raise _add_to_proposal(book, earlier, note, change, reason)
        note = lookup.named(book, name)
        remarks = _check_freshness(book, note, change)
        stored = book.content(note)
        intent = Intent(note, Anchors.FROM_FILES if change.files else note.evidence, "edit", note.revision)
        written = write_or_hold(book, _draft(book, stored, stored, change), intent, remarks)
    return submit.with_duplicates(book, written, book.actor)


def _check_freshness(book: Book, note: Note, change: Edit) -> tuple[str, ...]:
    """Raises `Withheld` before any matching, since a match or its absence would give the text away."""
    checked = checks.servable(book, note)
    if checked.freshness == "stale" and not change.files:
        return (f"It stays withheld as stale ({checked.reason}): give `files` to anchor it anew",)
    return ()


def _add_to_proposal(
    book: Book, earlier: Proposal, note: Note | None, change: Edit, reason: str
) -> NeedsReview:
    """The joined text gets a new id, so that nobody accepts it on the strength of the earlier one."""
    held = earlier.held
    is_anchored_as_stored = note is not None and note.evidence == held.evidence
    remarks = _check_freshness(book, note, change) if note and is_anchored_as_stored else ()
    draft = _draft(book, book.content(note) if note else None, earlier.content, change)
    admit(draft, book.screen)
    intent = Intent(anchors=Anchors.FROM_FILES if change.files else held.evidence)
    new = draft_evidence.gather(book, draft, intent, None)
    held = replace(held, evidence=new.evidence, files=new.content.files)
    trays.hold(book, new.content, book.actor, reason, held.text)
    trays.discard(book, earlier.item)
    return NeedsReview(held.text, reason, held.name, remarks)


def _draft(book: Book, stored: Content | None, before: Content, change: Edit) -> Draft:
    """Anchors do not count as growth, or a long note could never be given one."""
    limit = max(drafts.limit_for(book.actor), drafts.weight(replace(stored, files=())) if stored else 0)
    if (size := sum(map(len, (change.new, change.description, *change.files)))) > limits.SCREENED_FILE:
        raise TooLarge(size, limit)
    content = replace(
        before,
        body=_replaced(before.body, change),
        description=change.description or before.description,
        files=tuple(change.files) or before.files,
    )
    content = tidy(content)
    beside = (("new text", change.new), ("description", change.description))
    return Draft(content, book.actor, "", drafts.weight(replace(content, files=())), limit, beside=beside)


def _replaced(body: str, change: Edit) -> str:
    if not change.old:
        if change.new or not (change.files or change.description):
            raise Invalid(
                "`old` is empty. Give the passage to replace. To add text, repeat a passage in `new`."
            )
        return body
    is_there = change.old in body
    matches = len(re.findall(f"(?={re.escape(change.old)})", body)) if is_there else 0
    if matches == 0:
        raise Invalid("`old` is not in the note's text. Read the note, and copy the passage exactly.")
    if matches > 1:
        raise Invalid(f"`old` is in the note {matches:,} times. Give more of the text around it.")
    return body.replace(change.old, change.new)
