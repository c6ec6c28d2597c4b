"""Retention: deciding which notes a rule takes and why, and only then taking them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from carnet.notebook import checks, erase, other_hosts, trash
from carnet.notebook.book import Book
from carnet.notebook.checks import CheckedNotes
from carnet.notes.model import Actor, CheckedNote
from carnet.store.settings import Settings
from carnet.tidy import protection
from carnet.tidy.model import Kind, Suggestion, suggest

_DAY = 86_400
GC = Settings(expire_stale=True)
"""The rules of `carnet gc`."""


@dataclass(frozen=True)
class Plan:
    """The suggestions that retention rules carry out without asking."""

    to_trash: list[Suggestion] = field(default_factory=list)
    to_erase: list[Suggestion] = field(default_factory=list)
    """Notes that have been in the trash too long."""
    revisions: list[tuple[str, int]] = field(default_factory=list)
    """Revisions of other notes that were replaced too long ago."""
    paused: str = ""
    """Why nothing is taken just now, as in "a rebase is under way"."""

    def __bool__(self) -> bool:
        return bool(self.to_trash or self.to_erase or self.revisions)


def plan(book: Book, rules: Settings, now: float) -> Plan:
    """What these rules would take at that time. It changes nothing."""
    if not (rules.expire_stale or rules.expire_aging or rules.expire_days or rules.history_days):
        return Plan()
    checkouts = checks.checkouts(book)
    if operation := protection.operation_under_way(book, checkouts):
        return Plan(paused=f"a {operation} is under way")
    if (rules.expire_stale or rules.expire_aging) and (unseen := other_hosts.unseen_checkouts(book)):
        return Plan(paused=f"the checkout {unseen[0]} cannot be seen from this host")
    views = [checks.checked_notes(book, checkout) for checkout in checkouts]
    unfresh = _unfresh_everywhere(book, views) if rules.expire_stale or rules.expire_aging else {}
    protected = protection.protected(book, views, unfresh.values() if rules.expire_stale else ())
    wanted = {"stale": rules.expire_stale, "aging": rules.expire_aging}
    to_trash = []
    for note in (each for each in book.notes() if not (each.pinned or each.locked or each.id in protected)):
        if (checked := unfresh.get(note.id)) and wanted[checked.freshness]:
            kind: Kind = "stale" if checked.freshness == "stale" else "expired"
            to_trash.append(suggest(kind, [note], f"{checked.freshness}: {checked.reason}", "trash"))
        elif rules.expire_days and now - note.arrived > rules.expire_days * _DAY:
            to_trash.append(suggest("expired", [note], f"older than {_days(rules.expire_days)}", "trash"))
    if not rules.history_days:
        return Plan(to_trash)
    before = now - rules.history_days * _DAY
    reason = f"in the trash for over {_days(rules.history_days)}"
    to_erase = [
        suggest("expired", [n], reason) for n in book.ledger.notes.trash() if (n.trashed or now) < before
    ]
    going = {each.note.id for each in to_erase}
    return Plan(to_trash, to_erase, [each for each in old_revisions(book, before) if each[0] not in going])


def old_revisions(book: Book, before: float) -> list[tuple[str, int]]:
    """The revisions replaced before that time that no branch needs, as note id and number."""
    needed = protection.needed_alternates(book)
    return [each for each in book.ledger.notes.outdated(before) if each not in needed]


def carry_out(book: Book, planned: Plan, by: Actor) -> Plan:
    """Returns what was taken: a note that has changed since the plan was made is spared."""
    if not planned:
        return planned
    with book.locked():
        with book.writing():
            notes = book.ledger.notes
            to_trash = [each for each in planned.to_trash if notes.get(each.note.id) == each.note]
            to_erase = [each for each in planned.to_erase if notes.get(each.note.id) == each.note]
            for each in to_trash:
                trash.remove(book, [each.note], by=by, why=each.reason)
        if to_erase or planned.revisions:
            erase.purge(book, [each.note for each in to_erase], planned.revisions, by=by)
    return Plan(to_trash, to_erase, planned.revisions)


def run(book: Book) -> None:
    """Apply the saved rules, as a sync loop does when it starts."""
    rules, now = book.project.settings, book.clock()
    if book.project.on:
        carry_out(book, plan(book, rules, now), Actor("carnet", book.actor.checkout))
    if book.project.on and rules.history_days:
        with book.writing():
            book.ledger.rows.erase_outdated(now - rules.history_days * _DAY)


def _unfresh_everywhere(book: Book, checked: Sequence[CheckedNotes]) -> dict[str, CheckedNote]:
    """The notes that are stale in every checkout, or aging in every one."""
    if not all(folder.is_dir() for folder in book.project.folders):
        return {}  # A folder that was moved or is not mounted says nothing about its code.
    views = [each.by_id for each in checked]
    return {
        note.id: note
        for note in (views[0].values() if views else ())
        if note.freshness != "fresh"
        # A teammate's note may be about a repository that is not cloned here.
        and all(book.tree().abs_path(anchor.path) for anchor in note.evidence.anchors)
        and all(note.id in view and view[note.id].freshness == note.freshness for view in views)
    }


def _days(number: int) -> str:
    return f"{number:,} {'day' if number == 1 else 'days'}"
