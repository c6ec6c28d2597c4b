"""Making a folder a project: switching on, adding folders, and finding a project again after a move."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

from carnet.errors import Invalid
from carnet.notes.names import free_name
from carnet.notes.text import one_line, printable
from carnet.store import disk, folder_marks, projects
from carnet.store.faults import require_sqlite
from carnet.store.home import Home
from carnet.store.projects import Project
from carnet.store.repositories import repository_around
from carnet.store.spelling import as_listed

_LONGEST_NAME = 60


def folder_for(path: Path) -> Path:
    """The folder that `carnet on` means at this path: its repository, or else the path itself."""
    path = as_listed(path.resolve())
    if not path.is_dir():
        raise Invalid(f"{path} is not a folder.")
    repository = repository_around(path)
    return repository.main if repository else path


def existing(home: Home, path: Path) -> Project | None:
    """The project that switching on here is about, if it is not a new one."""
    known, damaged = projects.survey(home)
    real = as_listed(path.resolve())
    place = projects.locate(known, real)
    if place:
        folders, repository = place.project.folders, repository_around(real)
        folder = repository.main_among(folders) if repository else folder_for(path)
        if not place.project.on or folder in folders:
            return place.project
    if damaged:  # It may be this folder's, and a second project would hide its notes.
        raise damaged[0]
    return None


def switch_on(home: Home, path: Path) -> Project:
    folder = folder_for(path)
    require_sqlite()
    home.create()
    with home.locked():
        if project := existing(home, path):
            present = (each for each in project.folders if each.is_dir())
            return projects.save(home, _marked(replace(project, on=True), *present))
        names = {project.name.casefold() for project in projects.every(home)}
        wanted = one_line(printable(folder.name.removesuffix(".git")))[:_LONGEST_NAME] or "root"
        name = free_name(wanted, lambda name: name.casefold() in names)
        return projects.save(home, _marked(Project(disk.token(6), name, (folder,)), folder))


def moved_here(home: Home, path: Path) -> tuple[Project, Path] | None:
    """A project whose folder cannot be seen and looks like this one, with that folder's path."""
    lost = [(p, old) for p in projects.every(home) for old in p.folders if not os.path.lexists(old)]
    if not lost or existing(home, path):
        return None
    folder = folder_for(path)
    marks = set(folder_marks.of(folder))
    # Two clones have the same first commit, so the inode counts first.
    same = [(p, old) for p, old in lost if folder_marks.has_inode(folder, p.marks.get(str(old), ()))]
    same += [(p, old) for p, old in lost if marks & set(p.marks.get(str(old), ()))]
    return next(iter(same + [(project, old) for project, old in lost if old.name == folder.name]), None)


def is_on_another_host(project: Project, folder: Path) -> bool:
    """Whether the folder is known to have been switched on under another host name."""
    return project.hosts.get(str(folder)) not in (None, os.uname().nodename)


def reattach(home: Home, project_id: str, old: Path, path: Path) -> Project:
    """Give a project's folder a new path. It keeps the old one too, unless that was on this host."""
    folder = folder_for(path)

    def moved(project: Project) -> Project:
        paths = tuple(dict.fromkeys((*project.paths_of(old), folder)))
        if project.hosts.get(str(old)) == os.uname().nodename:
            paths = tuple(dict.fromkeys(folder if each == old else each for each in paths))
            marks = {key: value for key, value in project.marks.items() if key != str(old)}
            hosts = {key: value for key, value in project.hosts.items() if key != str(old)}
            project = replace(project, marks=marks, hosts=hosts)
        same_folders = (*(each for each in project.same_folders if old not in each), paths)
        return replace(
            _marked(project, folder),
            on=True,
            folders=tuple(folder if each == old else each for each in project.folders),
            same_folders=tuple(each for each in same_folders if len(each) > 1),
            worktrees=(*project.worktrees, old),
            first_names={**project.first_names, str(folder): project.first_names.get(str(old), old.name)},
        )

    return projects.change(home, project_id, moved)


def add_folder(home: Home, project_id: str, path: Path) -> Project:
    folder = folder_for(path)

    def added(project: Project) -> Project:
        if owner := next((each for each in projects.every(home) if folder in each.folders), None):
            raise Invalid(f"{folder} already belongs to the project {owner.name}.")
        return _marked(replace(project, folders=(*project.folders, folder)), folder)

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


def _marked(project: Project, *folders: Path) -> Project:
    """The project, with a record of what these folders are known by and of the host that sees them."""
    marks = {str(folder): folder_marks.of(folder) for folder in folders}
    hosts = dict.fromkeys(marks, os.uname().nodename)
    return replace(project, marks={**project.marks, **marks}, hosts={**project.hosts, **hosts})
