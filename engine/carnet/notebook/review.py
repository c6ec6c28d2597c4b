"""A write that waits in Pending: what is kept beside its text, so that it can be carried out later."""

from __future__ import annotations

import json
from dataclasses import dataclass, replace

from carnet.gate.drafts import Draft, weight
from carnet.notebook.draft_evidence import Anchored
from carnet.notebook.intent import Intent, Target
from carnet.notes.model import Evidence, Note
from carnet.notes.stamp import evidence_from, evidence_keys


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

    @classmethod
    def of(
        cls, new: Anchored, current: Note | None, alternates: tuple[int, ...] | None, *, replaces: bool
    ) -> PendingWrite:
        note, revision = (current.id, current.latest or current.revision) if current else (None, 0)
        over = current.revision if current and current.latest else 0
        return cls(
            new.evidence, new.content.files, new.content.name, replaces, note, revision, alternates, over
        )

    @classmethod
    def read(cls, text: str) -> PendingWrite:
        kept = json.loads(text)
        if kept.get("alternates") is not None:
            kept["alternates"] = tuple(kept["alternates"])
        return cls(**kept | {"evidence": evidence_from(kept["evidence"]), "files": tuple(kept["files"])})

    @property
    def text(self) -> str:
        return json.dumps(vars(self) | {"evidence": evidence_keys(self.evidence)}, ensure_ascii=False)

    def apply(self, draft: Draft) -> Draft:
        """The draft of the waiting text, with the name and the files that it had on arrival."""
        content = replace(draft.content, name=self.name, files=self.files)
        return replace(draft, content=content, size=weight(content))

    def intent(self, current: Note | None) -> Intent:
        """`current` is the note that it would replace now."""
        target = current or (Target.SAME_NAME if self.replaces else Target.NEW)
        is_as_then = current and (current.id, current.revision) == (self.note, self.revision)
        return Intent(target, self.evidence, "release", alternates=self.alternates if is_as_then else None)
