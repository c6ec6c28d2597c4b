"""What the Agents view reads about one session."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from carnet.notebook import checks
from carnet.notebook.book import Book
from carnet.notes.model import Note
from carnet.notes.names import name_key
from carnet.serve.briefing import HOOK_LIMIT, Briefing, briefing
from carnet.store.model import Session
from carnet.store.usage_log import Served
from carnet.upkeep import undo
from carnet_tui import formats

Steps = Sequence[undo.Step | undo.RowStep | undo.TrayStep]


@dataclass(frozen=True)
class Fact:
    """A note or a row document, and what there is to say of it under a heading."""

    heading: str
    name: str = ""
    """Empty for the heading's own line."""
    remark: str = ""
    note: Note | None = None
    time: float | None = None
    warns: bool = False
    continues: bool = False
    """Whether it is only a remark, on the line below what it is about."""

    @property
    def key(self) -> tuple[str, str]:
        return self.heading, self.note.id if self.note else self.name


@dataclass(frozen=True)
class SessionFacts:
    session: Session
    activity: list[Fact]
    briefing: str
    """Empty while the project is off."""
    left_out: list[Fact]


def session_facts(book: Book, session: Session) -> SessionFacts:
    """Nothing is recorded as served."""
    live = checks.checked_notes(book, session.checkout).by_id
    served = [_served(book, each, live.get(each.note)) for each in book.usage.served(session.id)]
    served_first = sorted(
        filter(None, served), key=lambda f: (not f.warns, f.remark == "named", -(f.time or 0), f.name)
    )
    activity = [*_headed(_written(book, session, live)), *_headed(served_first)]
    if not book.project.on:
        return SessionFacts(session, activity, "", [])
    person, book.actor = book.actor, session.actor
    try:
        given = briefing(book, HOOK_LIMIT)
    finally:
        book.actor = person
    return SessionFacts(session, activity, given.text, _left_out(given))


def plan_lines(book: Book, steps: Steps) -> list[tuple[str, str, str]]:
    """As `undoing.described`, with the rows that fare alike counted together."""
    names = _document_names(book)
    alike = Counter(
        (step.row.document, step.action, step.reason) for step in steps if isinstance(step, undo.RowStep)
    )
    return [undo.described(step) for step in steps if not isinstance(step, undo.RowStep)] + [
        (f"{formats.count(number, 'row')} of {names.get(document, document)}", action, reason)
        for (document, action, reason), number in alike.items()
    ]


def _headed(facts: list[Fact]) -> list[Fact]:
    return [Fact(facts[0].heading, remark=f"{len(facts):,}"), *facts] if facts else []


def _document_names(book: Book) -> dict[str, str]:
    return {name_key(each.name): each.name for each in book.ledger.rows.documents()}


def _written(book: Book, session: Session, live: dict[str, Note]) -> list[Fact]:
    facts = []
    for note in book.ledger.notes.touched_in(session.id):
        own = [each for each in book.ledger.notes.revisions(note.id) if each.session == session.id]
        if note.trashed is not None and note.trashed_in == session.id:
            remark, time = "trashed", note.trashed
        elif own:
            remark, time = "added" if own[0].number == 1 else "revised", own[-1].time
            remark += ", in the trash" if note.trashed else ", changed since" * (note.session != session.id)
        else:
            continue
        facts.append(Fact("Wrote", note.name, remark, live.get(note.id, note), time))
    rows = filter(None, map(book.ledger.rows.get, book.ledger.rows.touched_in(session.id)))
    names = _document_names(book)
    return sorted(facts, key=lambda fact: -(fact.time or 0)) + [
        Fact("Wrote", names.get(document, document), formats.count(number, "row"))
        for document, number in Counter(row.document for row in rows).items()
    ]


def _served(book: Book, served: Served, note: Note | None) -> Fact | None:
    if note is None:
        trashed = book.ledger.notes.get(served.note)
        if trashed is None:
            return None
        return Fact("Was served", trashed.name, "trashed since", trashed, served.time, warns=True)
    since = (
        "stale since" if note.freshness == "stale" else "changed since" * (note.revision != served.revision)
    )
    how = f"read {served.reads}×" if served.reads > 1 else "read" if served.reads else "named"
    return Fact(
        "Was served", note.name, ", ".join(filter(None, (how, since))), note, served.time, bool(since)
    )


def _left_out(given: Briefing) -> list[Fact]:
    stale = [
        fact
        for note in given.withheld
        for fact in (
            Fact("Left out", note.name, "stale", note, warns=True),
            Fact("Left out", remark=note.reason or "", continues=True),
        )
    ]
    rows = Fact("Left out", formats.count(given.rows_left_out, "open row"), "no room")
    return [
        *stale,
        *[rows] * bool(given.rows_left_out),
        *(Fact("Left out", note.name, "no room", note) for note in given.left_out),
    ]
