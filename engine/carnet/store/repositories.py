"""Finding git repositories and their worktrees from git's own files: every command does, so no process."""

from __future__ import annotations

import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from carnet.store import disk

_CONFIG_LIMIT = 1 << 16
_CORE_SECTION = re.compile(r"^\s*\[core\]([^\n]*(?:\n(?!\s*\[)[^\n]*)*)", re.MULTILINE | re.IGNORECASE)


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
        if self.common.name in (".git", ".bare"):
            return self.common.parent
        named = _core_setting(self.common, "worktree")  # A submodule's git folder names its working tree.
        return Path(os.path.realpath(self.common / named)) if named else self.common

    @property
    def is_bare(self) -> bool:
        """Whether `root` only holds git's folder, and is no working tree."""
        return self.git == self.common and _core_setting(self.common, "bare") == "true"

    def main_among(self, folders: Collection[Path]) -> Path:
        """Like `main`, for a repository that may be in one of these project folders.

        After `--separate-git-dir`, git does not record where the main working tree is, so it is looked for.
        """
        if self.common in folders:
            return self.common
        if self.git == self.common:
            return self.root
        main = self.main
        if main == self.common and _core_setting(self.common, "bare") != "true":
            inside = (each for folder in folders for each in repositories_in(folder))
            found = chain(filter(None, map(repository_at, folders)), inside)
            return next((each.root for each in found if each.git == self.common), main)
        outer = None if main in folders or self.common.name == ".git" else repository_around(main.parent)
        if outer and outer.git != outer.common and self.common.is_relative_to(outer.git):
            return outer.main_among(folders) / main.relative_to(outer.root)  # A submodule in a worktree.
        return main

    def worktrees(self) -> list[Path]:
        """The linked worktrees that git remembers, its submodules' too, whether or not they are there."""
        return _worktrees(self.common)


def git_environment() -> dict[str, str]:
    """The variables to run git with: its settings, such as `safe.directory`, but none that redirect it."""
    return {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k.startswith("GIT_CONFIG_")}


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
        children = (child for each in level if depth < 2 for child in _subfolders(each))
        level = [child for child in children if not child.name.startswith(".")]
    return found


def _worktrees(git: Path) -> list[Path]:
    records = _subfolders(git / "worktrees")
    found = [pointer.parent for record in records if (pointer := _pointer(record / "gitdir"))]
    waiting = [each / "modules" for each in (git, *records)]
    while waiting:  # A submodule's name may have slashes.
        for folder in _subfolders(waiting.pop()):
            if os.path.lexists(folder / "HEAD"):
                found += _worktrees(folder)
            else:
                waiting.append(folder)
    return found


def _core_setting(git: Path, key: str) -> str:
    """A value of the `[core]` section, in the form that git writes it; "" if it is not set."""
    for name in ("config.worktree", "config"):
        try:
            core = "\n".join(_CORE_SECTION.findall(os.fsdecode(disk.read_regular(git / name, _CONFIG_LIMIT))))
        except OSError:
            continue
        if values := re.findall(rf"^\s*{key}\s*=([^\n\0]*)", core, re.MULTILINE | re.IGNORECASE):
            return re.sub(r'"|\\(.)', r"\1", values[-1].strip())
    return ""


def _subfolders(folder: Path) -> list[Path]:
    try:
        children = disk.entries(folder)
    except OSError:
        return []
    return [Path(child.path) for child in children if child.is_dir(follow_symlinks=False)]


def _pointer(file: Path) -> Path | None:
    try:
        target = os.fsdecode(disk.read_regular(file, 4096)).strip().removeprefix("gitdir:").strip()
        return (file.parent / target).resolve() if target else None
    except (OSError, ValueError):
        return None
