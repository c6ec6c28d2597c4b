"""Recording what each session was served, and telling it when one of those notes no longer holds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from carnet.errors import BadAnchor, NeedsReview, Refused, ScreenUnavailable
from carnet.notebook import checks
from carnet.notebook.book import Book
from carnet.notes.model import CheckedNote
from carnet.notes.text import one_line, printable
from carnet.store.model import Session
from carnet.store.usage_log import Served

_MOST_NOTICES = 10
_QUERY = 200


class _AllTold:
    """The state of the notes and the code when the session last had nothing left to be told."""

    def __init__(self, _: Book, _session: str) -> None:
        self.state: tuple[str, int] | None = None


@dataclass(frozen=True)
class Activity:
    session: Session
    writes: int
    last_write: float | None
    last_read: float | None
    """Through a tool, a command or a briefing. Reading the view's files cannot be seen."""
    refusals: int


def served(book: Book, notes: Iterable[CheckedNote], *, whole: bool = False, reader: str = "") -> None:
    """Record what the book's agent has just been given. A person's reading is not counted.

    `reader` stands in for the session where a subagent, or a conversation without a session, is given it.
    """
    if book.actor.is_agent:
        given = [(note.id, note.revision) for note in notes if note.freshness != "stale"]
        book.usage.serve(reader or book.actor.session, given, book.clock(), whole=whole)


def missed(book: Book, query: str) -> None:
    """Record that an agent's search found nothing, unless the query cannot be shown to hold no secret."""
    if book.actor.is_agent and (shown := one_line(printable(query))[:_QUERY]):
        with suppress(ScreenUnavailable):
            if not book.screen.check(query[: 10 * _QUERY]):
                book.usage.add_miss(book.actor.session, book.clock(), shown)


@contextmanager
def counting_refusals(book: Book) -> Iterator[None]:
    try:
        yield
    except (Refused, BadAnchor) as refusal:
        if book.actor.is_agent and not isinstance(refusal, NeedsReview):
            book.usage.refuse(book.actor.session)
        raise


def notices(book: Book, reader: str = "", most: int = _MOST_NOTICES) -> list[str]:
    """What has become of notes that this agent was given. It is told of each change once."""
    if not book.actor.is_agent:
        return []
    session = reader or book.actor.session
    all_told = book.cache(_AllTold, session)
    if all_told.state and all_told.state == (book.generation(), checks.checked_notes(book).token):
        return []
    all_told.state = None
    if not (given := [each for each in book.usage.served(session) if not each.told]):
        return []
    generation, checked = book.generation(), checks.checked_notes(book)
    live = checked.by_id
    found = {
        each.note: said for each in given if (said := _notice(book, each, live.get(each.note))) is not None
    }
    told = dict(list(found.items())[:most])
    # A note that was only corrected is still watched, from its new revision on.
    corrected = {key: live[key].revision for key in told if key in live and live[key].freshness != "stale"}
    if told:
        book.usage.tell(session, told.keys() - corrected.keys(), corrected)
    if told == found:
        all_told.state = (generation, checked.token)
    return list(filter(None, told.values()))


def activity(book: Book) -> list[Activity]:
    """Newest first."""
    writes, reads, refusals = (
        book.ledger.sessions.writes(),
        book.usage.sessions(),
        book.ledger.events.refusals(),
    )
    found = []
    for session in book.ledger.sessions.every():
        count, last_write = writes.get(session.id, (0, None))
        last_read, refused = reads.get(session.id, (None, 0))
        found.append(Activity(session, count, last_write, last_read, refused + refusals.get(session.id, 0)))
    return found


def _notice(book: Book, given: Served, note: CheckedNote | None) -> str | None:
    """What to tell of a note that was given. None if it still stands; "" if the session itself changed it."""
    session = book.actor.session
    if note is None:
        trashed = book.ledger.notes.get(given.note) or (
            book.globals and book.globals.ledger.notes.get(given.note)
        )
        if not trashed:
            return "A note that you were given has since been erased."
        if (session and trashed.trashed_in == session) or trashed.trashed is None:
            return ""
        return f'"{trashed.name}", which you were given, has been trashed by {trashed.trashed_by}.'
    if note.freshness == "stale":
        return f'"{note.name}", which you were given, has gone stale: {note.reason}. Do not rely on it.'
    if note.revision == given.revision:
        return None
    then, now = book.owner_of(note).ledger.notes.revision(note.id, given.revision), book.content(note)
    if then and (then.content.body, then.content.description) == (now.body, now.description):
        return None
    if session and note.session == session:
        return ""
    return f'"{note.name}", which you were given, has been corrected by {note.author}. Read it again.'
