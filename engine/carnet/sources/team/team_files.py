"""The form of the team folder's files.

A file is a note whose `carnet:` line also has `version`, the `digest` of its text, and the versions that
it comes `after`. So either side can tell a newer text from an older one, and both from a rival, without
asking git. A deletion is such a line with no text.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

from carnet.notebook.book import Book
from carnet.notes.authors import TEAMMATE
from carnet.notes.model import Content, Evidence, Note
from carnet.notes.names import MAX_NAME
from carnet.notes.render import render
from carnet.notes.stamp import evidence_keys, stamp_line
from carnet.sources.team.team_folder import Source
from carnet.store.ledger.team_table import DELETED, Shared

TEAM = "team"
"""The action of a revision that came from the folder, and the actor that numbers a note."""
NAMED_ANCESTORS = 30
_HEX = re.compile(r"[0-9a-f]{12}")
_DEEPEST = 10**9


@dataclass(frozen=True)
class Lineage:
    version: str
    after: tuple[str, ...]
    depth: int
    edited: bool = False
    """Whether the text is not the one that `share` wrote."""

    @classmethod
    def read(cls, line: Mapping[str, Any], digest: str) -> Lineage:
        """A file changed by hand, or in a merge, is the next version of the one that its line names."""
        version, after, depth = line.get("version"), line.get("after", ""), line.get("revision")
        if not (isinstance(version, str) and _HEX.fullmatch(version) and isinstance(after, str)):
            return cls(short_hash(digest), (), 1, edited=True)
        earlier = tuple(_HEX.findall(after[: 20 * NAMED_ANCESTORS]))
        depth = depth if isinstance(depth, int) and 0 < depth < _DEEPEST else 1
        if line.get("digest") == digest:
            return cls(version, earlier, depth)
        return cls(short_hash(version + digest), (*earlier, version), depth + 1, edited=True)


def short_hash(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:12]


def digest_of(content: Content, evidence: Evidence) -> str:
    return short_hash(render(content, evidence_keys(_shareable(evidence))))


def _shareable(evidence: Evidence) -> Evidence:
    """Without what means something only in this clone. Format 1 would also take those keys for an edit."""
    return replace(evidence, branch="", aging_from="", absent="")


def is_id(text: object) -> bool:
    return isinstance(text, str) and bool(_HEX.fullmatch(text))


def present_digest(book: Book, note: Note | None, shared: Shared | None) -> str:
    """What the note is now, as teammates would see it. A person's preferences are never shared."""
    if note is None or note.trashed is not None or note.type == "user":
        return DELETED
    if shared and shared.revision == note.revision and shared.digest != DELETED:
        return shared.digest
    return digest_of(replace(book.content(note), name=shared_name(book, note, shared)), note.evidence)


def is_numbered(name: str, plain: str) -> bool:
    """Whether `name` is `plain` with a number, as a note gets when its name is taken."""
    start, _, number = name.rpartition(" ")
    return number.isdecimal() and start == plain[: MAX_NAME - len(number) - 1].rstrip()


def shared_name(book: Book, note: Note, shared: Shared | None) -> str:
    """The note's name for teammates: without a number that it only got because its name is taken here."""
    if shared is None or not is_numbered(note.name, shared.name):
        return note.name
    if shared.revision == note.revision:
        return shared.name
    latest_first = reversed(book.ledger.notes.revisions(note.id))
    *_, naming = takewhile(lambda each: each.content.name == note.name, latest_first)
    return shared.name if naming.author == TEAM or naming.action in (TEAM, "release") else note.name


def file_bytes(book: Book, source: Source, note: Note | None, shared: Shared, author: str) -> bytes:
    lineage = {"version": shared.version, "after": " ".join(shared.earlier[-NAMED_ANCESTORS:])}
    if note is None or shared.digest == DELETED:
        # With these the line is a whole stamp, for a person who keeps it above a text to end a conflict.
        dates = {"author": TEAMMATE, "created": note.created, "updated": note.created} if note else {}
        line = {"id": shared.note, "revision": shared.depth, **dates, **lineage, "digest": DELETED}
        return f"---\ncarnet: {json.dumps(line)}\n---\n".encode()
    content, evidence = source.rebased(
        replace(book.content(note), name=shared.name), note.evidence, inward=False
    )
    note = replace(note, revision=shared.depth, author=author, evidence=_shareable(evidence))
    line = stamp_line(replace(note, pinned=False, locked=False))
    return render(content, line | lineage | {"digest": digest_of(content, evidence)}).encode()
