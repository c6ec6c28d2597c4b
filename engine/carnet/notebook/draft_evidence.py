"""Giving a draft its evidence, in its author's checkout."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from carnet.errors import BadAnchor, Invalid
from carnet.evidence import anchors
from carnet.evidence.tree import Tree
from carnet.gate.drafts import Draft
from carnet.notebook.book import Book
from carnet.notes.model import Anchor, Content, Evidence, Note
from carnet.notes.stamp import MOST_ANCHORS, is_plain
from carnet.notes.text import one_line, printable

# These start from the stored text, whose line numbers are those of an earlier day.
_FROM_STORED_TEXT = ("edit", "by hand", "verify")


@dataclass(frozen=True)
class DraftEvidence:
    content: Content
    """With each anchored `files` entry in its one standard form."""
    evidence: Evidence
    faults: tuple[str, ...] = ()
    """The `files` entries that could not be anchored, and why."""
    passages: dict[str, str] = field(default_factory=dict)


def ground(book: Book, draft: Draft, current: Note | None) -> DraftEvidence:
    """Raises `BadAnchor` if the author is there to correct it."""
    if book.is_global:
        if draft.content.files and draft.written is None and draft.action == "write":
            raise Invalid("A global note belongs to no project, so it cannot be anchored to files.")
        return DraftEvidence(draft.content, Evidence())
    if draft.evidence is not None:
        return DraftEvidence(draft.content, draft.evidence)
    stamp = draft.stamp if draft.trusted else None
    if stamp and (current is None or draft.action != "by hand" or stamp.revision > current.revision):
        return _anew(book, draft, None, stamp.evidence)
    if current and stamp and stamp.id == current.id:  # An older file may have been put back.
        earlier = book.ledger.notes.revision(current.id, stamp.revision)
        if earlier and (earlier.content.body, earlier.content.files) == (
            draft.content.body,
            draft.content.files,
        ):
            return DraftEvidence(draft.content, earlier.evidence)
    if current and draft.action in _FROM_STORED_TEXT:
        before = book.content(current)
        if draft.action != "verify" and (before.body, before.files) == (
            draft.content.body,
            draft.content.files,
        ):
            return DraftEvidence(draft.content, current.evidence)  # A new name or type confirms nothing.
        return _anew(book, draft, current, None)
    if (
        current
        and current.files
        and not draft.content.files
        and book.content(current).body == draft.content.body
    ):
        return DraftEvidence(replace(draft.content, files=book.content(current).files), current.evidence)
    return _anew(book, draft, None, None)


def keep_passages(book: Book, grounds: DraftEvidence) -> None:
    """Code that trips the secret screen is anchored all the same, but not kept."""
    for mark, text in grounds.passages.items():
        if book.ledger.passages.get(mark) != text and not book.screen.check(text):
            book.ledger.passages.put(mark, text)


def _anew(book: Book, draft: Draft, followed: Note | None, brought: Evidence | None) -> DraftEvidence:
    """`followed` has anchors to look for where they are now; those `brought` along are taken as they are."""
    author = draft.author
    tree, where = book.tree(author.checkout), author.folder or author.checkout
    known = {each.spec: each for each in (followed.evidence if followed else brought or Evidence()).anchors}
    entries: dict[str, Anchor | None] = {}
    faults, passages, caveat = [], {}, ""
    for spec in draft.content.files:
        try:
            if sum(map(bool, entries.values())) >= MOST_ANCHORS:
                raise BadAnchor(spec, f"a note has at most {MOST_ANCHORS} anchors")
            if brought and spec in known:
                entries[spec] = known[spec]
                continue
            if followed and spec in known:
                made = anchors.anchor(tree, _present_place(book, tree, followed, known[spec]), [])
            else:
                made = anchors.anchor(tree, spec, [where, author.checkout])
            if not is_plain(made.anchor.path) or book.screen.check(made.anchor.path):
                raise BadAnchor(spec, "its path cannot be kept in a note")
        except BadAnchor as fault:
            inherited = (
                followed and spec in followed.files and (spec not in known or draft.action != "verify")
            )
            if draft.written is None and not inherited:
                raise
            # An anchor to code that is gone makes the note stale; any other bad one leaves it in doubt.
            gone = known.get(spec) or anchors.vanished(tree, spec)
            entries[gone.spec if gone else spec] = gone
            faults.append(f"{spec}: {fault.cause}")
            if not (gone or caveat or draft.action == "verify"):
                caveat = one_line(printable(f"{spec[:200]} could not be checked: {fault.cause}"))
            continue
        entries[made.anchor.spec] = made.anchor
        if made.text is not None:
            passages[made.anchor.mark] = made.text
        if draft.written is not None and made.modified > draft.written:
            caveat = caveat or f"{made.anchor.path} changed between the note's writing and its intake"
    kept = tuple(filter(None, entries.values()))
    if brought:
        evidence = replace(brought, anchors=kept, caveat=brought.caveat or caveat * (kept != brought.anchors))
    else:
        evidence = Evidence(*anchors.provenance(tree, kept, where), kept, caveat)
    return DraftEvidence(replace(draft.content, files=tuple(entries)), evidence, tuple(faults), passages)


def _present_place(book: Book, tree: Tree, note: Note, anchor: Anchor) -> str:
    if spec := anchors.follow(tree, note.evidence, anchor, book.ledger.passages.get(anchor.mark)):
        return spec
    raise BadAnchor(anchor.spec, "that code is gone")
