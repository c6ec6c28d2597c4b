"""Which changes wait in Pending, and what is kept beside their text so that they can be carried out later."""

from __future__ import annotations

import json
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from carnet.notebook.intent import Intent, Target
from carnet.notes.model import Actor, Content, Evidence, Note
from carnet.notes.names import name_key
from carnet.notes.stamp import evidence_from, evidence_keys

if TYPE_CHECKING:
    from carnet.notebook.book import Book
    from carnet.notebook.draft_evidence import Anchored

Kind = Literal["write", "restatement", "edit", "removal"]
RIVAL = "changed both here and by a teammate"
"""The reason of a text that came from the team folder."""


def reason_to_hold(book: Book, author: Actor, note: Note | None, name: str = "") -> str:
    """Why the author's change must wait for a person, or "". `name` is the name that the note would get."""
    if not author.is_agent:
        return ""
    # A note of the project hides the global note of the same name.
    is_new_name = bool(name) and (note is None or book.ledger.notes.named(name) is None)
    hidden = book.globals.ledger.notes.named(name) if is_new_name and book.globals else None
    if any(each and each.locked for each in (note, hidden)):
        return "waiting for review (the note is locked)"
    # It would also take over the links to a note that was renamed from that name, or merged with it.
    may_be_locked = is_new_name and any(each.locked for each in book.visible())
    linked = book.graph().resolve(name) if may_be_locked else None
    if linked and linked.locked and name_key(linked.name) != name_key(name):
        return "waiting for review (that name leads to a locked note)"
    return "waiting for review" if author.is_reviewed or book.project.settings.review else ""


def reason_to_hold_removal(book: Book, author: Actor, note: Note) -> str:
    """The project's setting `review` holds only texts."""
    return reason_to_hold(book, author, note) if note.locked or author.is_reviewed else ""


def kind_of(intent: Intent) -> Kind:
    if isinstance(intent.target, Note):
        return "edit"
    return "restatement" if intent.target is Target.RESTATED else "write"


@dataclass(frozen=True)
class PendingWrite:
    evidence: Evidence
    """The code as it was on arrival, and not as it is when a person gets to it."""
    files: tuple[str, ...]
    name: str
    replaces: bool
    note: str | None
    revision: int
    """Of the note that it would have replaced then; 0 if there was none."""
    alternates: tuple[int, ...] | None = None
    """The earlier revisions that it would have kept for other branches."""
    written_over: int = 0
    """The revision that its writer's checkout was given, if that was not the latest."""
    kind: Kind = "write"
    """An edit was made from the stored text, so it can be combined with later changes. A removal has no
    text."""
    source: str = ""
    """For a text from a followed store, its import key. Accepting it then counts as importing it."""
    digest: str = ""

    @classmethod
    def of(
        cls,
        new: Anchored,
        current: Note | None,
        alternates: tuple[int, ...] | None,
        *,
        replaces: bool,
        kind: Kind = "write",
    ) -> PendingWrite:
        note, revision = (current.id, current.latest or current.revision) if current else (None, 0)
        over = current.revision if current and current.latest else 0
        content = new.content
        return cls(
            new.evidence, content.files, content.name, replaces, note, revision, alternates, over, kind
        )

    @classmethod
    def removal(cls, note: Note) -> PendingWrite:
        return cls(Evidence(), (), note.name, False, note.id, note.revision, kind="removal")

    @classmethod
    def read(cls, text: str) -> PendingWrite:
        kept = json.loads(text)
        if kept.get("alternates") is not None:
            kept["alternates"] = tuple(kept["alternates"])
        return cls(**kept | {"evidence": evidence_from(kept["evidence"]), "files": tuple(kept["files"])})

    @property
    def text(self) -> str:
        return json.dumps(vars(self) | {"evidence": evidence_keys(self.evidence)}, ensure_ascii=False)

    def apply(self, content: Content) -> Content:
        """The waiting text, with the name and the files that it had on arrival."""
        return replace(content, name=self.name, files=self.files)

    def is_based_on(self, current: Note | None) -> bool:
        """Whether the note that it would change now is as it was on arrival."""
        return (self.note, self.revision) == ((current.id, current.revision) if current else (None, 0))

    def intent(self, current: Note | None) -> Intent:
        """`current` is the note that it would replace now."""
        target = current or (Target.SAME_NAME if self.replaces else Target.NEW)
        alternates = self.alternates if current and self.is_based_on(current) else None
        return Intent(target, self.evidence, "release", alternates=alternates)
