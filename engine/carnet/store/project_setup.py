"""Making a folder a project: switching on, adding folders, and finding a project again after a move."""

from __future__ import annotations

import fcntl
import os
import subprocess
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from carnet.errors import Invalid
from carnet.notes.names import free_name
from carnet.notes.text import one_line, printable
from carnet.store import disk, projects
from carnet.store.home import Home
from carnet.store.projects import Project
from carnet.store.repositories import repository_around, repository_at

_LONGEST_NAME = 60
_FS_IOC_GETVERSION = 0x80087601


def folder_for(path: Path) -> Path:
    """The folder that `carnet on` means at this path: its repository, or else the path itself."""
    path = path.resolve()
    if not path.is_dir():
        raise Invalid(f"{path} is not a folder.")
    repository = repository_around(path)
    return repository.main if repository else path


def existing(home: Home, path: Path) -> Project | None:
    """The project that switching on here is about, if it is not a new one."""
    known, damaged = projects.survey(home)
    place = projects.locate(known, path.resolve())
    if place and (not place.project.on or folder_for(path) in place.project.folders):
        return place.project
    if damaged:  # It may be this folder's, and a second project would hide its notes.
        raise damaged[0]
    return None


def switch_on(home: Home, path: Path) -> Project:
    folder = folder_for(path)
    home.create()
    with home.locked():
        if project := existing(home, path):
            marks = {str(each): _marks(each) for each in project.folders if each.is_dir()}
            return projects.save(home, replace(project, on=True, marks={**project.marks, **marks}))
        names = {project.name.casefold() for project in projects.every(home)}
        wanted = one_line(printable(folder.name.removesuffix(".git")))[:_LONGEST_NAME] or "root"
        name = free_name(wanted, lambda name: name.casefold() in names)
        return projects.save(
            home, Project(disk.token(6), name, (folder,), marks={str(folder): _marks(folder)})
        )


def moved_here(home: Home, path: Path) -> tuple[Project, Path] | None:
    """A project whose folder is gone and looks like this one, with the place where it was."""
    lost = [(p, old) for p in projects.every(home) for old in p.folders if not os.path.lexists(old)]
    if not lost or existing(home, path):
        return None
    folder = folder_for(path)
    marks = set(_marks(folder))
    same = [(project, old) for project, old in lost if marks & set(project.marks.get(str(old), ()))]
    return next(iter(same + [(project, old) for project, old in lost if old.name == folder.name]), None)


def reattach(home: Home, project_id: str, old: Path, path: Path) -> Project:
    folder = folder_for(path)

    def moved(project: Project) -> Project:
        marks = {key: value for key, value in project.marks.items() if key != str(old)}
        return replace(
            project,
            on=True,
            folders=tuple(folder if each == old else each for each in project.folders),
            marks=marks | {str(folder): _marks(folder)},
            worktrees=(*project.worktrees, old),
            first_names={**project.first_names, str(folder): project.first_names.get(str(old), old.name)},
        )

    return projects.change(home, project_id, moved)


def add_folder(home: Home, project_id: str, path: Path) -> Project:
    folder = folder_for(path)

    def added(project: Project) -> Project:
        if owner := next((each for each in projects.every(home) if folder in each.folders), None):
            raise Invalid(f"{folder} already belongs to the project {owner.name}.")
        marks = {**project.marks, str(folder): _marks(folder)}
        return replace(project, folders=(*project.folders, folder), marks=marks)

    return projects.change(home, project_id, added)


def rename(home: Home, project_id: str, name: str) -> Project:
    name = one_line(printable(name))
    if not 0 < len(name) <= _LONGEST_NAME:
        raise Invalid(f"A project's name has 1 to {_LONGEST_NAME} characters.")

    def renamed(project: Project) -> Project:
        if any(p.name.casefold() == name.casefold() and p.id != project_id for p in projects.every(home)):
            raise Invalid(f"Another project is named {name!r}. Choose another name.")
        return replace(project, name=name)

    return projects.change(home, project_id, renamed)


def _marks(folder: Path) -> list[str]:
    """What a move keeps: the folder's inode and, even across disks, a repository's first commits."""
    status = folder.stat()
    generation = b""  # Inode numbers are soon used again; where there is a generation, the pair is not.
    with disk.opened(folder) as descriptor, suppress(OSError, OverflowError):
        generation = fcntl.ioctl(descriptor, _FS_IOC_GETVERSION, bytes(8))
    marks = [f"inode:{status.st_dev}:{status.st_ino}:{generation.hex()}"]
    if repository := repository_at(folder):
        with suppress(OSError, subprocess.TimeoutExpired):
            command = ["git", f"--git-dir={repository.git}", "rev-list", "--max-parents=0", "HEAD", "--"]
            roots = subprocess.run(command, capture_output=True, text=True, timeout=5).stdout.split()
            marks += [f"commit:{root}" for root in roots]
    return marks
