"""Anchoring a draft to the code in its author's checkout, in the way that the write's intent says."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from carnet.errors import BadAnchor, Invalid
from carnet.evidence import anchors, git
from carnet.evidence.tree import Tree
from carnet.gate.drafts import Draft
from carnet.notebook import sessions
from carnet.notebook.book import Book
from carnet.notebook.intent import Anchors, Intent
from carnet.notes import mentions
from carnet.notes.model import Actor, Anchor, Content, Evidence, Note
from carnet.notes.stamp import MOST_ANCHORS, is_plain
from carnet.notes.text import one_line, printable


@dataclass(frozen=True)
class Anchored:
    """A draft's content with the evidence that it is to be stored with."""

    content: Content
    """With each anchored `files` entry in its one standard form."""
    evidence: Evidence
    faults: tuple[str, ...] = ()
    """The `files` entries that could not be anchored, and why."""
    passages: dict[str, str] = field(default_factory=dict)
    checkout: Path | None = None
    """Where the anchors were made, if they were made now."""


def gather(book: Book, draft: Draft, intent: Intent, current: Note | None) -> Anchored:
    """`current` is the note that it replaces. Raises `BadAnchor` if the author is there to correct it."""
    content, how = draft.content, intent.anchors
    if book.is_global:
        if content.files and draft.written is None and how is Anchors.FROM_FILES:
            raise Invalid("A global note belongs to no project, so it cannot be anchored to files.")
        return Anchored(content, Evidence())
    if isinstance(how, Evidence):
        return Anchored(content, how)
    if how is Anchors.FROM_STAMP and intent.stamp:
        return _anchor_files(book, draft, stamped=intent.stamp.evidence)
    if current is None:
        return _anchor_files(book, draft)
    before = book.content(current)
    if how is Anchors.FOLLOW and (before.body, before.files) == (content.body, content.files):
        return Anchored(content, current.evidence)  # A new name or type verifies nothing.
    if how in (Anchors.FOLLOW, Anchors.VERIFY):
        return _anchor_files(book, draft, followed=current, verifies=how is Anchors.VERIFY)
    if before.files and not content.files and before.body == content.body:
        return Anchored(replace(content, files=before.files), current.evidence)
    return _anchor_files(book, draft)


def look_up_names(book: Book, draft: Draft) -> None:
    """Find the draft's `path::name` entries before the lock is taken, so that under it they are cached."""
    author = draft.author
    for spec in draft.content.files[:MOST_ANCHORS]:
        if "::" in spec and not book.is_global:
            with suppress(BadAnchor):
                anchors.anchor(book.tree(author.checkout), spec, _bases(author))


def _bases(author: Actor) -> list[Path]:
    return [author.folder or author.checkout, author.checkout]


def with_deleted_paths(book: Book, new: Anchored, author: Actor) -> Anchored:
    """Note which of the files that the text names are deleted already, though its commit still has them."""
    evidence, tree = new.evidence, book.tree(author.checkout)
    named = (each.text for each in mentions.find(new.content).paths if "/" in each.text and "." in each.text)
    missing = [path for path in named if (found := tree.abs_path(path)) and not os.path.lexists(found)]
    if not (missing and evidence.commit and not evidence.scope):
        return new
    existed = git.existed(tree.real(""), [(evidence.commit, path) for path in missing])
    deleted = [path for path, was_there in zip(missing, existed, strict=True) if was_there]
    return replace(new, evidence=replace(evidence, absent=" ".join(deleted)))


def keep_passages(book: Book, new: Anchored) -> None:
    """Code that trips the secret screen is anchored all the same, but not kept."""
    for mark, text in new.passages.items():
        if book.ledger.passages.get(mark) != text and not book.screen.check(text):
            book.ledger.passages.put(mark, text)


def _anchor_files(
    book: Book,
    draft: Draft,
    *,
    followed: Note | None = None,
    stamped: Evidence | None = None,
    verifies: bool = False,
) -> Anchored:
    """Anchor each `files` entry.

    One that `followed` is anchored to is looked for where its code is now. One that `stamped` has is copied.
    """
    author = draft.author
    tree, where = book.tree(author.checkout), author.folder or author.checkout
    bases, learned_in = _bases(author), tree
    known = {each.spec: each for each in (followed.evidence if followed else stamped or Evidence()).anchors}
    entries: dict[str, Anchor | None] = {}
    faults, passages, caveat = [], {}, ""
    for spec in draft.content.files:
        try:
            if sum(map(bool, entries.values())) >= MOST_ANCHORS:
                raise BadAnchor(spec, f"a note has at most {MOST_ANCHORS} anchors")
            if stamped and spec in known:
                entries[spec] = known[spec]
                continue
            if followed and spec in known:
                made = anchors.anchor(tree, _present_place(book, tree, followed, known[spec]), [])
            else:
                made = anchors.anchor(tree, spec, bases)
            if not is_plain(made.anchor.path) or book.screen.check(made.anchor.path):
                raise BadAnchor(spec, "its path cannot be kept in a note")
        except BadAnchor as fault:
            inherited = followed and spec in followed.files and (spec not in known or not verifies)
            if draft.written is None and not inherited:
                raise
            # An anchor to code that is gone makes the note stale; any other bad one leaves it in doubt.
            gone = known.get(spec) or anchors.vanished(tree, spec, bases)
            entries[gone.spec if gone else spec] = gone
            faults.append(f"{spec}: {fault.cause}")
            if not (gone or caveat or verifies):
                caveat = one_line(printable(f"{spec[:200]} could not be checked: {fault.short_cause}"))
            continue
        entries[made.anchor.spec] = made.anchor
        if learned_in is tree:  # The first entry that points into another worktree decides.
            learned_in = made.tree
        if made.text is not None:
            passages[made.anchor.mark] = made.text
        if draft.written is not None and made.modified > draft.written:
            caveat = caveat or f"{made.anchor.path} changed between the note's writing and its intake"
    kept = tuple(filter(None, entries.values()))
    if stamped:
        evidence = replace(
            stamped, anchors=kept, caveat=stamped.caveat or (caveat if kept != stamped.anchors else "")
        )
    else:
        evidence = anchors.evidence_for(learned_in, kept, where)
        evidence = replace(evidence, caveat=caveat, branch=sessions.screened_branch(book, evidence.branch))
    return Anchored(
        replace(draft.content, files=tuple(entries)), evidence, tuple(faults), passages, learned_in.checkout
    )


def _present_place(book: Book, tree: Tree, note: Note, anchor: Anchor) -> str:
    if spec := anchors.follow(tree, note.evidence, anchor, book.ledger.passages.get(anchor.mark)):
        return spec
    raise BadAnchor(anchor.spec, "that code is gone")
