"""Where the team folder is, and when it is read."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, replace
from pathlib import Path
from posixpath import normpath, relpath

from carnet.errors import Invalid
from carnet.evidence import git
from carnet.evidence.refs import Refs
from carnet.evidence.tree import Tree
from carnet.notebook.book import Book
from carnet.notes.model import Content, Evidence
from carnet.store.repositories import Repository, repositories_in, repository_at

PATH = ".carnet/memory"
_SOURCE = "team folder"


@dataclass(frozen=True)
class Source:
    """The working tree and the branch on which the folder is read."""

    repository: Repository
    branch: str
    """Empty if sharing began on a detached HEAD."""
    top: str = ""
    """The repository's place in the project, in a hub."""

    @property
    def folder(self) -> Path:
        return self.repository.root / PATH

    @property
    def when_read(self) -> str:
        return f"on the branch {self.branch}" if self.branch else "on a detached HEAD and the default branch"

    @property
    def is_checked_out(self) -> bool:
        refs = Refs(self.repository)
        if refs.branch:
            return refs.branch == (self.branch or refs.trunk)
        return not refs.operation() and (not self.branch or self._is_as_on_branch())

    def _is_as_on_branch(self) -> bool:
        """Whether every commit to the folder that HEAD has is on the branch, here or on a remote."""
        tip = Refs(self.repository).tip(self.branch)
        others = ("--not", *filter(None, [tip]), f"--remotes=*/{self.branch}")
        return git.run(self.repository.root, "rev-list", "-1", "HEAD", *others, "--", PATH) == b""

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
    repository = (None if top else _bare(book.project.folders[0])) or _main_tree(book).repository(top)
    checkout = _checkout(book, repository, branch) if repository else None
    return Source(checkout, branch, top) if checkout else None


def proposed(book: Book, *, this_branch: bool = False) -> Source:
    """Where sharing would start now: the project's first repository, on its present branch.

    In a bare repository that is the default branch's worktree or, with `this_branch`, the actor's.
    """
    found = _candidates(book, this_branch=this_branch)
    if not found:
        raise Invalid("Sharing goes through git, and this project has no repository with a working tree.")
    return next((each for each in found if os.path.lexists(each.folder)), found[0])


def here(book: Book, read: Source) -> Source:
    """The same repository's folder in the worktree that the actor is in."""
    own = repository_at(book.actor.checkout)
    if own and own.common == read.repository.common:
        if own.is_bare:
            raise Invalid(f"{own.root} is a bare repository. Run this in one of its worktrees.")
        return Source(own, Refs(own).working_branch, read.top)
    if book.actor.checkout not in book.project.folders:
        raise Invalid(f"The team folder is in {read.repository.root}, and this is not a worktree of that.")
    return read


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
    if _is_waiting(book):
        start(book, proposed(book))
    return source(book)


def unread(book: Book) -> str | None:
    """Why a team folder is not being read, where a person would expect it to be."""
    if found := source(book):
        if found.is_checked_out:
            return None
        if operation := Refs(found.repository).operation():
            return f"The team folder is not read until the {operation} in {found.repository.root} is over."
        return f"The team folder is read only {found.when_read}. `carnet share --this-branch` moves that."
    return "There is a team folder here. Run `carnet on` to take its notes in." if _is_waiting(book) else None


def _is_waiting(book: Book) -> bool:
    return not book.ledger.fact(_SOURCE) and any(os.path.lexists(each.folder) for each in _candidates(book))


def _main_tree(book: Book) -> Tree:
    return book.tree(book.project.folders[0])


def _candidates(book: Book, *, this_branch: bool = False) -> list[Source]:
    found = []
    for folder in book.project.folders:
        inside = [bare] if (bare := _bare(folder)) else repositories_in(folder)
        for repository in sorted((each for each in inside if each.git == each.common), key=lambda r: r.root):
            if checkout := _checkout(book, repository, None if this_branch else Refs(repository).branch):
                top = _main_tree(book).path_of(repository.root) or ""
                found.append(Source(checkout, Refs(checkout).working_branch, top))
    return found


def _bare(folder: Path) -> Repository | None:
    """The repository of a project whose folder is git's own, such as `app.git`."""
    repository = Repository(folder, folder, folder)
    return repository if os.path.lexists(folder / "HEAD") and repository.is_bare else None


def _checkout(book: Book, repository: Repository, branch: str | None) -> Repository | None:
    """The main working tree. A bare repository has none, so it is the branch's worktree, or the actor's."""
    if not repository.is_bare:
        return repository
    linked = filter(None, map(repository_at, sorted(repository.worktrees())))
    return min(
        (each for each in linked if each.common == repository.common),
        key=lambda each: (Refs(each).working_branch != branch, each.root != book.actor.checkout),
        default=None,
    )
