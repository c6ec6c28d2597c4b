"""Where the team folder is, and the form of its files.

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
from pathlib import Path
from posixpath import normpath, relpath
from typing import Any

from carnet.errors import Invalid
from carnet.evidence.refs import Refs
from carnet.notebook.book import Book
from carnet.notes.model import Content, Evidence, Note
from carnet.notes.render import render
from carnet.notes.stamp import evidence_keys, stamp_line
from carnet.store.ledger.team_table import DELETED, Shared
from carnet.store.repositories import Repository, repositories_in

PATH = ".carnet/memory"
NAMED_ANCESTORS = 30
_SOURCE = "team folder"
_HEX = re.compile(r"[0-9a-f]{12}")
_DEEPEST = 10**9


@dataclass(frozen=True)
class Source:
    """The repository and the branch on which the folder is read."""

    repository: Repository
    branch: str
    top: str = ""
    """The repository's place in the project, in a hub."""

    @property
    def folder(self) -> Path:
        return self.repository.root / PATH

    @property
    def is_checked_out(self) -> bool:
        return Refs(self.repository).branch == self.branch

    def rebased(self, content: Content, evidence: Evidence, *, inward: bool) -> tuple[Content, Evidence]:
        """In the folder, anchors start at its repository: a teammate may have cloned that one alone."""
        if not self.top or self.top.startswith(".."):
            return content, evidence

        def moved(path: str) -> str:
            place = normpath(f"{self.top}/{path}") if inward else relpath(f"/a/b/{path}", f"/a/b/{self.top}")
            return "" if place == "." else place

        anchors = {each.spec: replace(each, path=moved(each.path)) for each in evidence.anchors}
        files = tuple(anchors[spec].spec if spec in anchors else spec for spec in content.files)
        evidence = replace(evidence, scope=moved(evidence.scope), anchors=tuple(anchors.values()))
        return replace(content, files=files), evidence

    def has_committed(self, version: str, file: str) -> bool:
        """Whether that version is anywhere in the branch's past."""
        from carnet.evidence import git

        search = ("log", "-1", "--format=%H", "--full-history", "--no-textconv", f'-S"version": "{version}"')
        return bool(git.run(self.repository.root, *search, "--", f"{PATH}/{file}"))

    def require_no_links(self) -> None:
        for path in (self.folder.parent, self.folder):
            if path.is_symlink() or (path.exists() and not path.is_dir()):
                kind = "a symbolic link, which Carnet never follows" if path.is_symlink() else "not a folder"
                raise Invalid(f"{path} is {kind}. Remove it, or run `carnet unshare`.")


def source(book: Book) -> Source | None:
    """None unless the project reads its team folder."""
    if not (kept := book.ledger.fact(_SOURCE)) or kept == "off":
        return None
    top, branch = json.loads(kept)
    return next((Source(each, branch, top) for each in _repositories(book, top)), None)


def proposed(book: Book) -> Source:
    """Where sharing would start now: the project's first repository, on its present branch."""
    found = _repositories(book, None)
    repository = next((each for each in found if os.path.lexists(each.root / PATH)), next(iter(found), None))
    if repository is None:
        raise Invalid("Sharing goes through git, and this project has no repository with a main checkout.")
    if not (branch := Refs(repository).branch):
        raise Invalid(f"{repository.root} is on no branch. Check one out, then share.")
    return Source(repository, branch, book.tree(book.project.folders[0]).path_of(repository.root) or "")


def start(book: Book, new: Source) -> None:
    with book.writing():
        book.ledger.set_fact(_SOURCE, json.dumps([new.top, new.branch]))


def stop(book: Book) -> None:
    book.require_person("stop sharing")
    with book.writing():
        book.ledger.set_fact(_SOURCE, "off")
        for key in book.ledger.team.signatures():
            book.ledger.team.forget_file(key)


def adopt(book: Book) -> Source | None:
    """Start reading a team folder that came with a clone, unless a person has said `unshare`."""
    if not book.ledger.fact(_SOURCE) and any(
        os.path.lexists(r.root / PATH) for r in _repositories(book, None)
    ):
        start(book, proposed(book))
    return source(book)


def unread(book: Book) -> str | None:
    """Why a team folder is not being read, where a person would expect it to be."""
    if found := source(book):
        if found.is_checked_out:
            return None
        return f"The team folder is read on {found.branch} alone. `carnet share --this-branch` moves that."
    if not book.ledger.fact(_SOURCE) and any(
        os.path.lexists(r.root / PATH) for r in _repositories(book, None)
    ):
        return "There is a team folder here. Run `carnet on` to take its notes in."
    return None


def _repositories(book: Book, top: str | None) -> list[Repository]:
    if top is not None:
        repository = book.tree(book.project.folders[0]).repository(top)
        return [repository] if repository else []
    found = (sorted(repositories_in(folder), key=lambda each: each.root) for folder in book.project.folders)
    return [each for group in found for each in group if each.git == each.common]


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
    return digest_of(book.content(note), note.evidence)


def file_bytes(book: Book, source: Source, note: Note | None, shared: Shared) -> bytes:
    lineage = {"version": shared.version, "after": " ".join(shared.earlier[-NAMED_ANCESTORS:])}
    if note is None or shared.digest == DELETED:
        line = {"id": shared.note, "revision": shared.depth, **lineage, "digest": DELETED}
        return f"---\ncarnet: {json.dumps(line)}\n---\n".encode()
    content, evidence = source.rebased(
        replace(book.content(note), name=shared.name), note.evidence, inward=False
    )
    line = (
        stamp_line(
            replace(note, revision=shared.depth, pinned=False, locked=False, evidence=_shareable(evidence))
        )
        | lineage
    )
    return render(content, line | {"digest": digest_of(content, evidence)}).encode()
