"""The lists that the Agents view shows about one session."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from carnet.notebook.book import Book
from carnet.notebook.pushes import Pushed
from carnet.notes.model import CheckedNote
from carnet.serve.briefing import Briefing
from carnet.store.model import Session
from carnet.store.usage_log import Served
from carnet.upkeep import session_report, undo
from carnet.upkeep.session_report import Miss, NoteChange
from carnet_tui import formats

Steps = Sequence[undo.Step | undo.RowStep | undo.TrayStep]
FOUND_NOTHING = "Searches that found nothing"


@dataclass(frozen=True)
class Fact:
    """One line of a list: a note, a row document or a search with a remark, or a heading."""

    heading: str
    name: str = ""
    """Empty for the heading's own line."""
    remark: str = ""
    note: CheckedNote | None = None
    time: float | None = None
    warns: bool = False
    continues: bool = False
    """Whether it is only a remark, on the line below what it is about."""
    pushed: Pushed | None = None

    @property
    def key(self) -> tuple[str, object]:
        if self.pushed:
            return self.heading, self.pushed.key
        return self.heading, self.note.id if self.note else self.name


@dataclass(frozen=True)
class SessionFacts:
    session: Session
    activity: list[Fact]
    briefing: str
    """Empty while the project is off."""
    left_out: list[Fact]


def session_facts(book: Book, session: Session) -> SessionFacts:
    report = session_report.report(book, session)
    wrote = [_wrote(session, change) for change in report.changes]
    wrote += [Fact("Wrote", name, formats.count(number, "row")) for name, number in report.rows.items()]
    pushed = [fact for each in report.pushes for fact in _pushed(*each)]
    pushed_ids = {note.id for _, note in report.pushes}
    served = sorted(
        (_served(each, note, was_pushed=note.id in pushed_ids) for each, note in report.served),
        key=lambda fact: (not fact.warns, fact.remark == "named", -(fact.time or 0), fact.name),
    )
    activity = [*_headed(pushed), *_headed(_missed(report.misses)), *_headed(wrote), *_headed(served)]
    if report.briefing is None:
        return SessionFacts(session, activity, "", [])
    return SessionFacts(session, activity, report.briefing.text, _left_out(report.briefing))


def plan_lines(book: Book, steps: Steps) -> list[tuple[str, str, str]]:
    """Each step as a name, an action and a reason. Rows with the same action and reason make one line."""
    names = session_report.document_names(book)
    alike = Counter(
        (step.row.document, step.action, step.reason) for step in steps if isinstance(step, undo.RowStep)
    )
    return [undo.described(step) for step in steps if not isinstance(step, undo.RowStep)] + [
        (f"{formats.count(number, 'row')} of {names.get(document, document)}", action, reason)
        for (document, action, reason), number in alike.items()
    ]


def _headed(facts: list[Fact]) -> list[Fact]:
    number = sum(not fact.continues for fact in facts)
    return [Fact(facts[0].heading, remark=f"{number:,}"), *facts] if facts else []


def _pushed(pushed: Pushed, note: CheckedNote) -> list[Fact]:
    push, is_muted = pushed.push, pushed.is_muted
    return [
        Fact("Was pushed", note.name, "muted" if is_muted else "", note, push.time, is_muted, pushed=pushed),
        Fact("Was pushed", remark=formats.cue(push), continues=True),
    ]


def _missed(misses: Sequence[Miss]) -> list[Fact]:
    """A search that was repeated makes one line."""
    latest = {miss.query: miss.time for miss in reversed(misses)}
    return [
        Fact(FOUND_NOTHING, query, f"{times}×" if times > 1 else "", time=latest[query])
        for query, times in Counter(miss.query for miss in misses).items()
    ]


def _wrote(session: Session, change: NoteChange) -> Fact:
    note, remark = change.note, str(change.action)
    if change.action != "trashed" and note.trashed:
        remark += ", in the trash"
    elif change.action != "trashed" and note.session != session.id:
        remark += ", changed since"
    return Fact("Wrote", note.name, remark, note, change.time)


def _served(served: Served, note: CheckedNote, *, was_pushed: bool) -> Fact:
    if served.reads:
        how = f"read {served.reads}×" if served.reads > 1 else "read"
    else:
        how = "pushed" if was_pushed else "named"
    if note.trashed is not None:
        remark = "trashed since"
    elif note.freshness == "stale":
        remark = f"{how}, stale since"
    elif note.revision != served.revision:
        remark = f"{how}, changed since"
    else:
        remark = how
    return Fact("Was served", note.name, remark, note, served.time, warns=remark != how)


def _left_out(given: Briefing) -> list[Fact]:
    facts = []
    for note in given.withheld:
        facts.append(Fact("Left out", note.name, "stale", note, warns=True))
        facts.append(Fact("Left out", remark=note.reason or "", continues=True))
    if given.rows_left_out:
        facts.append(Fact("Left out", formats.count(given.rows_left_out, "open row"), "no room"))
    return facts + [Fact("Left out", note.name, "no room", note) for note in given.left_out]
