"""What git knows about the team folder's files."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from carnet.evidence import git
from carnet.notes.names import clean_name
from carnet.sources.team.team_folder import PATH, Source
from carnet.store import disk

_LONGEST_NAME = 60
_MOST_NAMED_FILES = 20
_REFLOG_ENTRIES = 100
_SHALLOW_LIMIT = 1 << 20


def has_committed(source: Source, version: str, file: str) -> bool:
    """Whether that version has been on the branch, even in a commit that a rebase has dropped since."""
    root = source.repository.root
    branch = f"refs/heads/{source.branch}" if source.branch else "HEAD"
    earlier_tips = git.run(root, "rev-list", "-g", f"--max-count={_REFLOG_ENTRIES}", branch, "--") or b""
    search = ("log", "-1", "--format=%H", "--full-history", "--no-textconv", f'-S"version": "{version}"')
    return bool(git.run(root, *search, "--stdin", "HEAD", "--", f"{PATH}/{file}", feed=earlier_tips))


class Committers:
    """Who first committed each of these files as it is now. Git is asked once, and only if needed."""

    def __init__(self, source: Source, files: Sequence[str]) -> None:
        self._repository = source.repository
        self._files = [file for file in files if file.isprintable() and _is_regular(source.folder / file)]

    def of(self, file: str) -> str:
        """The name of the commit's author; "" if git does not know."""
        return self._by_file.get(file, "")

    @cached_property
    def _by_file(self) -> dict[str, str]:
        paths = [f"{PATH}/{file}" for file in self._files]
        feed = os.fsencode("".join(f"{path}\n" for path in paths))
        blobs = (git.run(self._repository.root, "hash-object", "--stdin-paths", feed=feed) or b"").split()
        authors = self._by_blob(paths if len(paths) <= _MOST_NAMED_FILES else [PATH]) if blobs else {}
        return {file: authors.get(blob.decode(), "") for file, blob in zip(self._files, blobs, strict=False)}

    def _by_blob(self, paths: Sequence[str]) -> dict[str, str]:
        form = ("-z", "-c", "--raw", "--root", "--no-abbrev", "--no-renames", "--format=%H %aN")
        despite_settings = ("--no-show-signature", "--no-follow", "--no-color", "--encoding=UTF-8")
        # The other branches know a file that a merge has brought and not yet committed.
        starts = ("--date-order", "HEAD", "--branches", "--remotes")
        output = git.run(self._repository.root, "log", *form, *despite_settings, *starts, "--", *paths)
        fields = map(str.strip, (output or b"").decode(errors="replace").split("\0"))
        shallow, authors, name = self._shallow_commits(), {}, ""
        for field in fields:
            if field.startswith(":"):  # Modes, blobs and a status. The next field is the path.
                authors[field.split()[-2]] = name
                next(fields, "")
            elif field:
                commit, _, author = field.partition(" ")
                name = "" if commit in shallow else clean_name(author)[:_LONGEST_NAME].strip()
        return authors

    def _shallow_commits(self) -> set[str]:
        """The first commits of a shallow clone, which seem to add every file."""
        with suppress(OSError):
            return set(
                os.fsdecode(disk.read_regular(self._repository.common / "shallow", _SHALLOW_LIMIT)).split()
            )
        return set()


def _is_regular(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()
