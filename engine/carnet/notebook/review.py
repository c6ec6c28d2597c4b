"""What is kept beside the text of a note that waits for review."""

from __future__ import annotations

import json
from dataclasses import dataclass, replace

from carnet.gate.drafts import Draft, weight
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

    @classmethod
    def of(cls, draft: Draft, current: Note | None) -> PendingWrite:
        content, replacing = draft.content, (current.id, current.revision) if current else (None, 0)
        return cls(draft.evidence or Evidence(), content.files, content.name, draft.replaces, *replacing)

    @classmethod
    def read(cls, text: str) -> PendingWrite:
        kept = json.loads(text)
        return cls(**kept | {"evidence": evidence_from(kept["evidence"]), "files": tuple(kept["files"])})

    @property
    def text(self) -> str:
        return json.dumps(vars(self) | {"evidence": evidence_keys(self.evidence)}, ensure_ascii=False)

    def apply(self, draft: Draft, current: Note | None) -> Draft:
        """`current` is the note that it would replace now."""
        content = replace(draft.content, name=self.name, files=self.files)
        draft = replace(draft, content=content, size=weight(content), evidence=self.evidence)
        return replace(draft, replaces=self.replaces, note=current.id if current else None)
