"""When the files of an import were written, and which commit the project was at then."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from carnet.errors import Refused
from carnet.evidence import git
from carnet.evidence.refs import Refs
from carnet.gate import drafts
from carnet.notebook import draft_evidence
from carnet.notebook.book import Book
from carnet.notebook.intent import Intent, Origin
from carnet.notes.model import Actor
from carnet.notes.stamp import Stamp
from carnet.store.repositories import Repository, repository_around


@dataclass(frozen=True)
class FileDates:
    created: float
    updated: float
    commit: str = ""
    """The commit that brought its present text; "" if that text is not committed."""
    repository: Repository | None = None


class Dates:
    """Serves one import. It asks git once for each source folder, and once for the project's history."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._scopes: dict[tuple[Actor, tuple[str, ...]], str] = {}
        self._first_changes = cache(_first_changes)
        self._main_line = cache(git.main_line)
        self._repository_around = cache(repository_around)
        self._project_repository = cache(self._find_project_repository)

    def of_file(self, folder: Path, file: str) -> FileDates:
        """From git if the file's text is committed, else from the file. An impossible date counts as now."""
        path, now = folder / file, round(self._book.clock(), 3)

        def possible(time: float) -> float:
            return round(time, 3) if 0 < time < now else now

        try:
            data, modified = drafts.read(path), possible(path.lstat().st_mtime)
        except (OSError, Refused):  # It has gone or changed since the survey.
            return FileDates(now, now)
        if (repository := self._repository_around(path.parent)) is None:
            return FileDates(modified, modified)
        inside = folder if folder.is_relative_to(repository.root) else repository.root
        by_path, by_content = self._first_changes(repository.root, inside)
        change = next((by_content[each] for each in _content_ids(data) if each in by_content), None)
        updated = possible(change.time) if change else modified
        first = by_path.get(str(path.relative_to(repository.root)))
        created = min(updated, possible(first.time)) if first else updated
        return FileDates(created, updated, change.commit if change else "", repository)

    def scope_of(self, draft: drafts.Draft, intent: Intent) -> str:
        """The sub-repository that a note's commit belongs to, as its anchors or its author decide."""
        key = (draft.author, draft.content.files)
        if key not in self._scopes:
            self._scopes[key] = draft_evidence.gather(self._book, draft, intent, None).evidence.scope
        return self._scopes[key]

    def origin(self, dates: FileDates, scope: str) -> Origin:
        """`scope` is the sub-repository that the note's commit belongs to."""
        repository = self._project_repository(scope)
        if repository is None or not (head := Refs(repository).head):
            return Origin(dates.created, dates.updated)
        if dates.commit and dates.repository and dates.repository.common == repository.common:
            return Origin(dates.created, dates.updated, dates.commit, head)
        line = self._main_line(repository.root, head)
        # A note that is older than all of the history, as in a shallow clone, gets the first commit.
        oldest = line[-1][0] if line else head
        commit = next((commit for commit, time in line if time <= dates.updated), oldest)
        return Origin(dates.created, dates.updated, commit, head)

    def origin_of_export(self, stamp: Stamp) -> Origin:
        evidence = stamp.evidence
        repository = self._project_repository(evidence.scope)
        head = Refs(repository).head if repository else ""
        return Origin(stamp.created, stamp.updated, evidence.commit, head, evidence.branch)

    def _find_project_repository(self, scope: str) -> Repository | None:
        return None if self._book.is_global else self._book.tree().repository(scope)


def _first_changes(root: Path, folder: Path) -> tuple[dict[str, git.Change], dict[str, git.Change]]:
    """The earliest change under the folder to each path, and the earliest that brought each content.

    Going by content keeps the date of a file that was only renamed, or had its mode changed.
    """
    changes = sorted(git.changes(root, str(folder.relative_to(root))), key=lambda each: -each.time)
    return {each.path: each for each in changes}, {each.content: each for each in changes}


def _content_ids(data: bytes) -> list[str]:
    """What git may call these bytes: it has two hashes, and may have changed the line ends on checkout."""
    forms = dict.fromkeys((data, data.replace(b"\r\n", b"\n")))
    blobs = [b"blob %d\0%b" % (len(form), form) for form in forms]
    return [hashlib.new(name, blob).hexdigest() for name in ("sha1", "sha256") for blob in blobs]
