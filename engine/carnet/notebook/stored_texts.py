"""Stored notes that the secret screen would refuse today, because its rules have changed since.

Such a note stays readable, and can be written again with the values that it has. It may gain no other.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from carnet.errors import SecretFound
from carnet.gate import admission
from carnet.gate.drafts import Draft
from carnet.gate.secrets.fingerprints import visible
from carnet.gate.secrets.masks import ERASED, cut_out
from carnet.gate.secrets.screen import Screen
from carnet.notebook.book import Book
from carnet.notebook.intent import Intent, Target
from carnet.notes.model import Content, Note
from carnet.notes.render import render
from carnet.notes.stamp import Stamp, stamp_line

_MOST_VALUES = 50


@dataclass(frozen=True)
class Match:
    """What the screen finds in a stored note."""

    reason: str
    """The rule and the place of the first value."""
    values: tuple[str, ...] = field(repr=False)
    is_complete: bool = True
    """Whether those are all the values. A note can have too many to list."""

    def masked(self, text: str) -> str:
        if not self.is_complete:
            return ERASED
        for value in sorted(self.values, key=len, reverse=True):
            text = cut_out(text, value)
        return text


def admit(book: Book, draft: Draft, intent: Intent) -> None:
    """Pass a draft through the gate, which excuses the values that its note is stored with."""
    if intent.was_stored:
        admission.admit(draft, book.screen.excusing(_whole(draft)))
        return
    try:
        admission.admit(draft, book.screen)
    except SecretFound:
        if not (stored := _refused_revisions(book, draft, intent)):
            raise
        admission.admit(draft, book.screen.excusing("\n".join(map(_whole, stored))))


def match(book: Book, note: Note) -> Match | None:
    """The result is the same in every process, since no environment variable counts."""
    draft, screen = _as_draft(book, note, book.content(note)), book.screen.without_environment()
    if not (first := admission.first_hit(draft, screen)):
        return None
    reason, values = admission.refusal(*first).reason, [first[0].value]
    while len(values) < _MOST_VALUES:
        found = admission.first_hit(draft, screen.excusing("\0".join(values)))
        if found is None:
            return Match(reason, tuple(values))
        if found[0].stored:
            break
        values.append(found[0].value)
    return Match(reason, tuple(values), is_complete=False)


def _refused_revisions(book: Book, draft: Draft, intent: Intent) -> list[Draft]:
    """Those of the target's revisions that the draft may repeat, and that the screen would refuse.

    Only a stored text that is written again, as in a rollback, may bring back a value that was taken out.
    """
    table = book.ledger.notes
    if isinstance(intent.target, Note):
        note = table.get(intent.target.id)
    else:
        note = table.named(draft.content.name) if intent.target is Target.SAME_NAME else None
    if note is None:
        return []
    in_use = (note.revision, *note.alternates)
    contents = [
        each.content
        for each in table.revisions(note.id)
        if each.number in in_use or (not draft.text and each.content.body == draft.content.body)
    ]
    stored = (_as_draft(book, note, content) for content in dict.fromkeys(contents))
    return [each for each in stored if _is_refused(each, book.screen)]


def _is_refused(draft: Draft, screen: Screen) -> bool:
    return admission.first_hit(draft, screen) is not None


def _as_draft(book: Book, note: Note, content: Content) -> Draft:
    """Its lines are numbered as in an editor."""
    return Draft(content, book.actor, render(content), 0, 0, note.file, stamp=Stamp.read(stamp_line(note)))


def _whole(draft: Draft) -> str:
    """Everything in the draft that the gate screens."""
    return visible("\n".join([draft.file, *(text for _, text in admission.screened_texts(draft))]))
