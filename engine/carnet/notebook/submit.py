"""A direct write, from the CLI, the API or MCP: the write path, and what follows it for the author."""

from __future__ import annotations

from dataclasses import replace

from carnet.errors import SecretFound
from carnet.gate.drafts import Draft
from carnet.notebook import checks, draft_evidence, duplicates, known_to_git, sessions
from carnet.notebook.book import Book
from carnet.notebook.intent import Intent, Target
from carnet.notebook.write import check_ahead, write_or_hold
from carnet.notebook.written import CloseNote, Written
from carnet.notes.model import Actor, Note


def add(book: Book, draft: Draft, base_revision: int | None = None) -> Written:
    """A text with a name replaces the note of that name, and one without replaces a note that it restates."""
    target = Target.SAME_NAME if draft.is_named else Target.RESTATED
    return submit(book, draft, Intent(target, base_revision=base_revision))


def submit(book: Book, draft: Draft, intent: Intent) -> Written:
    """Raises `NeedsReview` once the text is safe in Pending."""
    book.screen.ready()
    draft_evidence.look_up_names(book, draft)
    check_ahead(book, draft, intent)
    try:
        with book.locked():
            written = write_or_hold(book, draft, intent)
    except SecretFound:
        # Git may excuse the value. Asking it first would screen every text twice.
        known_to_git.ask_about_draft(book, draft)
        with book.locked():
            written = write_or_hold(book, draft, intent)
    return with_duplicates(book, written, draft.author, quotes=True)


def with_duplicates(
    book: Book, written: Written, author: Actor | None = None, *, quotes: bool = False
) -> Written:
    """Add what takes too long to find under the lock: near-duplicates, and a passage to anchor to.

    The author is by default the agent of the note's session. `quotes` adds a line of each close note, so it
    is not for a receipt, which would keep that line after its note was erased.
    """
    from carnet.notebook import anchor_hints

    if written.outcome in ("added", "replaced"):
        author = author or sessions.author_of(book, written.note.session)
        written = replace(written, remarks=written.remarks + anchor_hints.remarks(book, written.note, author))
    if written.outcome != "added":
        return written
    close = duplicates.closest_to(book, written.note)
    return replace(
        written,
        duplicates=tuple(each.note.name for each in close if each.is_duplicate),
        closest=tuple(_quoted(book, written.note, each.note) for each in close) if quotes else (),
    )


def _quoted(book: Book, new: Note, close: Note) -> CloseNote:
    if book.actor.is_agent:
        close = checks.revision_here(book, close)
        if checks.is_stale(book, close.evidence):
            return CloseNote(close.name, None)
    return CloseNote(close.name, duplicates.closest_line(book, new, close))


def record(written: Written) -> dict[str, object]:
    """What programs are told of a write, by the CLI and by MCP alike."""
    note = written.note
    result = {"outcome": written.outcome, "replaced": written.replaced, "twins": written.duplicates}
    # Only where there are any, since every key of every reply costs an agent tokens.
    closest = {"closest": [each._asdict() for each in written.closest]} if written.closest else {}
    return {"name": note.name, "revision": note.revision, **result, **closest}


def waiting_record(name: str) -> dict[str, object]:
    return {"name": name, "revision": None, "outcome": "pending", "replaced": None, "twins": ()}
