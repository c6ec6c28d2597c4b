"""Finding git repositories and their worktrees from git's own files: every command does, so no process."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from carnet.store import disk


@dataclass(frozen=True)
class Repository:
    root: Path
    """The top of this working tree."""
    git: Path
    """This working tree's own git folder."""
    common: Path
    """The git folder that all its worktrees share."""

    @property
    def main(self) -> Path:
        """The folder that stands for all worktrees: the main one, or a bare repository itself."""
        if self.git == self.common:
            return self.root
        return self.common.parent if self.common.name in (".git", ".bare") else self.common

    def worktrees(self) -> list[Path]:
        """The linked worktrees that git remembers, whether or not they are still there."""
        records = disk.paths(self.common / "worktrees")
        return [found.parent for record in records if (found := _pointer(record / "gitdir"))]


def repository_at(folder: Path) -> Repository | None:
    marker = folder / ".git"
    git = marker if os.path.isdir(marker) else _pointer(marker)  # noqa: PTH112 (Path.is_dir raises EACCES)
    if git is None or not os.path.lexists(git / "HEAD"):
        return None
    return Repository(folder, git, _pointer(git / "commondir") or git)


def repository_around(path: Path) -> Repository | None:
    return next(filter(None, map(repository_at, (path, *path.parents))), None)


def repositories_in(folder: Path) -> list[Repository]:
    """The folder's own repository and, for a hub, those one or two levels down."""
    found = []
    level = [folder]
    for depth in range(3):
        found += [repository for each in level if (repository := repository_at(each))]
        level = [child for each in level for child in _subfolders(each)] if depth < 2 else []
    return found


def _subfolders(folder: Path) -> list[Path]:
    try:
        children = disk.entries(folder)
    except OSError:
        return []
    return [Path(c.path) for c in children if c.is_dir(follow_symlinks=False) and not c.name.startswith(".")]


def _pointer(file: Path) -> Path | None:
    try:
        target = os.fsdecode(disk.read_regular(file, 4096)).strip().removeprefix("gitdir:").strip()
        return (file.parent / target).resolve() if target else None
    except (OSError, ValueError):
        return None
