"""A project's files as one checkout sees them.

A tree path is a posix path from the project's first folder; a further folder is `../<its name>`. Tree
paths come from files that anyone can edit, so none is trusted to stay in the project.
"""

from __future__ import annotations

import os
import stat
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import BinaryIO

from carnet.errors import BadAnchor
from carnet.store.repositories import Repository, repository_around, repository_at

OUTSIDE = "it is outside the project"


def join(folder: str, rest: str) -> str:
    return f"{folder}/{rest}" if folder and rest else folder or rest


class Tree:
    """Maps tree paths to files. In a linked worktree, its repository's paths lead into that worktree."""

    def __init__(
        self,
        folders: Sequence[Path],
        checkout: Path,
        names: Mapping[str, str] | None = None,
        paths_here: Mapping[Path, Path] | None = None,
    ) -> None:
        """`names` has the earlier names of folders that were renamed.

        `paths_here` has the paths that other hosts know the folders by, each with the path here.
        """
        self._paths_here = paths_here or {}
        self.folders = tuple(folders)
        self.checkout = checkout
        self._tops = {"": str(folders[0])}
        for number, folder in enumerate(folders[1:], 2):
            top = f"../{(names or {}).get(str(folder), folder.name)}"
            self._tops[f"{top}~{number}" if top in self._tops else top] = str(folder)
        linked = None if checkout in self.folders else repository_at(checkout)
        main = linked.main_among(self.folders) if linked else checkout
        self._main = f"{main}/" if main != checkout else None

    def real(self, path: str) -> Path:
        """Where a tree path is in this checkout, there or not. BadAnchor if it leads out of the project."""
        abs_path = self.abs_path(path)
        if abs_path is None or self.path_of(Path(os.path.realpath(abs_path))) is None:
            raise BadAnchor(path, OUTSIDE)
        return Path(abs_path)

    def abs_path(self, path: str) -> str | None:
        """Like `real`, but without resolving links: safe for a stat, and not for a read."""
        top, rest = self._split(path)
        if top not in self._tops or (rest and not _plain(rest)):
            return None
        abs_path = join(self._tops[top], rest)
        if self._main and f"{abs_path}/".startswith(self._main):
            return join(str(self.checkout), abs_path[len(self._main) :])
        return abs_path

    def path_of(self, real: Path) -> str | None:
        """The tree path of an absolute path in any checkout of the project."""
        for folder in (real, *real.parents):
            if folder in self.folders:
                break
            # If the path exists, it is some other file that this host has there.
            if folder in self._paths_here and not os.path.lexists(real):
                return self._from_main(self._paths_here[folder] / real.relative_to(folder))
            linked = repository_at(folder)
            if linked and (main := linked.main_among(self.folders)) != folder:
                path = self._from_main(main / real.relative_to(folder))
                if path is not None:
                    return path
        return self._from_main(real)

    def open(self, path: str) -> BinaryIO:
        """A regular file of the project. Anything else is an OSError, and is not so much as opened."""
        abs_path = self.abs_path(path)
        target = Path(os.path.realpath(abs_path)) if abs_path else None
        if target is None or self.path_of(target) is None:
            raise PermissionError(0, OUTSIDE)
        seen = target.lstat()
        if stat.S_ISREG(seen.st_mode):
            file = os.fdopen(os.open(target, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb")
            if stat.S_ISREG(os.fstat(file.fileno()).st_mode):
                return file
            file.close()
        raise OSError(0, "it is a folder" if stat.S_ISDIR(seen.st_mode) else "it is not a regular file")

    def top_of(self, path: str) -> str:
        """The tree path of the project folder that holds `path`."""
        return self._split(path)[0]

    def scope_of(self, path: str) -> str:
        """The innermost sub-repository that holds a file or folder; "" for the project's own, or none."""
        top, rest = self._split(path)
        while rest:
            if self.repository(join(top, rest)):
                return join(top, rest)
            rest = rest.rpartition("/")[0]
        return top if top and self.repository(top) not in (None, self.repository("")) else ""

    def repository(self, scope: str) -> Repository | None:
        try:
            folder = self.real(scope)
        except BadAnchor:
            return None
        return repository_around(folder) if scope in self._tops else repository_at(folder)

    def _split(self, path: str) -> tuple[str, str]:
        if not path.startswith("../"):
            return "", path
        name, _, rest = path[3:].partition("/")
        return f"../{name}", rest

    def _from_main(self, real: Path) -> str | None:
        for top, folder in self._tops.items():
            if real.is_relative_to(folder):
                rest = "/".join(real.relative_to(folder).parts)
                return join(top, rest) if not rest or _plain(rest) else None
        return None


def _plain(path: str) -> bool:
    try:
        parts = os.fsencode(path).lower().split(b"/")
    except UnicodeError:
        return False
    return "\0" not in path and {b"", b".", b"..", b".git"}.isdisjoint(parts)
