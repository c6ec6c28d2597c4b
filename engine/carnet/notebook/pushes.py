"""What hooks have pushed to agents, for a person to see, and muting a note on one cue."""

from __future__ import annotations

from dataclasses import dataclass

from carnet.notebook.book import Book
from carnet.store import disk
from carnet.store.model import Push
from carnet.store.push_log import PushLog


@dataclass(frozen=True)
class Pushed:
    push: Push
    name: str
    """The note's name now; empty if it is no longer live."""
    is_muted: bool

    @property
    def key(self) -> tuple[object, ...]:
        """Tells it from other pushes. The cue is no part of it, since that can be erased later."""
        return self.push.time, self.push.session, self.push.agent, self.push.note, self.push.kind


@dataclass(frozen=True)
class Mute:
    """A note that is not to be pushed on one cue. The fields are those of a `Push`."""

    note: str
    kind: str
    cue: str


class PushDetector:
    """Tells when a note has been pushed. While no agent is at work, asking costs one `stat`."""

    def __init__(self, book: Book) -> None:
        self._path, self._log = book.layout.usage, PushLog(book.usage)
        self._signature = disk.signature_of(self._path)
        self._last = self._log.latest(1)

    def has_new(self) -> bool:
        """Whether there has been a push since the last call. Any one thread may call it."""
        signature = disk.signature_of(self._path)
        if signature == self._signature:
            return False
        before, self._signature, self._last = self._last, signature, self._log.latest(1)
        return self._last != before


def latest(book: Book, limit: int, session: str | None = None) -> list[Pushed]:
    """The latest first; those of one session, or of all."""
    if not (pushes := PushLog(book.usage).latest(limit, session)):
        return []
    names, muted = {note.id: note.name for note in book.visible()}, book.ledger.mutes.every()
    return [
        Pushed(each, names.get(each.note, ""), (each.note, each.kind, each.cue) in muted) for each in pushes
    ]


def mute(book: Book, push: Push | Mute, *, muted: bool = True) -> None:
    """Stop that note being pushed on that cue, or let it be pushed again."""
    book.require_person("mute a note")
    with book.writing():
        change = book.ledger.mutes.put if muted else book.ledger.mutes.remove
        change(push.note, push.kind, push.cue)


def toggle_mute(book: Book, push: Push) -> bool:
    """Mute that note on that cue, or undo that. Returns whether it is muted now."""
    muted = Mute(push.note, push.kind, push.cue) not in mutes_of(book, push.note)
    mute(book, push, muted=muted)
    return muted


def mutes_of(book: Book, note_id: str) -> list[Mute]:
    return [Mute(*each) for each in sorted(book.ledger.mutes.every()) if each[0] == note_id]
