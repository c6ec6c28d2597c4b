"""Which folders have a notebook. Each project is one `project.json` in a folder of its own."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from carnet.errors import Invalid, NoProject, NotFound
from carnet.notes.text import one_line, printable
from carnet.store import disk, folder_marks, settings_files
from carnet.store.home import GLOBAL, Home, Layout
from carnet.store.repositories import repository_at
from carnet.store.settings import Settings
from carnet.store.spelling import as_listed

RECORD = "project.json"
T = TypeVar("T")


@dataclass(frozen=True)
class Project:
    id: str
    name: str
    folders: tuple[Path, ...]
    """Under the paths that they have on this host."""
    on: bool = True
    settings: Settings = field(default_factory=Settings)
    marks: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By folder, what it is known by after a move."""
    worktrees: tuple[Path, ...] = ()
    """Every other place that it has been checked out, gone or not."""
    first_names: Mapping[str, str] = field(default_factory=dict)
    """By renamed folder, the name that anchors know it by."""
    same_folders: tuple[tuple[Path, ...], ...] = ()
    """For each folder that several hosts see under different paths: those paths, the earliest first."""
    hosts: Mapping[str, str] = field(default_factory=dict)
    """By path, the name of the host where it was switched on."""

    def paths_of(self, folder: Path) -> tuple[Path, ...]:
        return next((paths for paths in self.same_folders if folder in paths), (folder,))

    @property
    def paths_here(self) -> dict[Path, Path]:
        """For each path that another host has for a folder, the path on this one."""
        return {path: folder for folder in self.folders for path in self.paths_of(folder) if path != folder}


@dataclass(frozen=True)
class Place:
    """A project, as seen from one of its checkouts."""

    project: Project
    checkout: Path


def load(home: Home, project_id: str) -> Project:
    path = home.projects / project_id / RECORD
    try:
        project = _parsed(project_id, settings_files.read(path))
        if project.same_folders:
            project = replace(project, folders=tuple(_path_here(project, each) for each in project.folders))
        if not project.folders:
            raise ValueError("it names no folder")
        if not all(folder.is_absolute() for folder in project.folders):
            raise ValueError("each folder must be a whole path, from /")
    except (FileNotFoundError, NotADirectoryError):
        raise NotFound("project", project_id, "It has been deleted.") from None
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError, Invalid) as error:
        raise Invalid(f"{path} is damaged ({error}). Mend it; the notes beside it are whole.") from None
    return project


@lru_cache(maxsize=16)
def _parsed(project_id: str, data: bytes) -> Project:
    """Every request reads the record again, and it seldom changes."""
    record = json.loads(data)
    return Project(
        project_id,
        one_line(printable(_field(record, "name", str, "a string"))) or project_id,
        tuple(map(Path, _field(record, "folders", list, "a list"))),
        _field(record, "on", bool, "true or false"),
        Settings.read(record.get("settings", {})),
        dict(record.get("marks", {})),
        tuple(map(Path, record.get("worktrees", ()))),
        dict(record.get("first_names", {})),
        tuple(tuple(map(Path, paths)) for paths in record.get("same_folders", ())),
        dict(record.get("hosts", {})),
    )


def _path_here(project: Project, folder: Path) -> Path:
    """Which of a folder's paths is this host's. That one exists proves little: containers reuse theirs."""
    if len(paths := project.paths_of(folder)) == 1:
        return folder
    found = [path for path in paths if folder_marks.has_inode(path, project.marks.get(str(path), ()))]
    host = os.uname().nodename
    found += [path for path in paths if project.hosts.get(str(path)) == host and os.path.lexists(path)]
    return found[0] if found else folder


def _field(record: Mapping[str, object], key: str, kind: type[T], said: str) -> T:
    if not isinstance(value := record.get(key), kind):
        raise ValueError(f'"{key}" must be {said}')
    return value


def survey(home: Home) -> tuple[list[Project], list[Invalid]]:
    """Every project by name, and the records that cannot be read: one of those must not stop the rest."""
    projects, damaged = [], []
    for entry in (each for each in disk.entries(home.projects) if each.name != GLOBAL):
        try:
            projects.append(load(home, entry.name))
        except NotFound:
            continue
        except Invalid as error:
            damaged.append(error)
    return sorted(projects, key=lambda project: project.name.casefold()), damaged


def unrecorded(home: Home) -> list[Path]:
    """The projects' folders that hold notes and have lost their record, so that nothing else finds them."""
    names = (each.name for each in disk.entries(home.projects))
    folders = (home.projects / name for name in names if name != GLOBAL and not name.startswith("."))
    return [each for each in folders if not (each / RECORD).exists() and any(Layout(each).notes.glob("*.md"))]


def every(home: Home) -> list[Project]:
    return survey(home)[0]


def locate(projects: Sequence[Project], path: Path) -> Place | None:
    """The project of a real path. The most specific folder wins, and a worktree counts as its repository."""
    owners = {folder: project for project in projects for folder in project.folders}
    for folder in (path, *path.parents):
        if folder in owners:
            return Place(owners[folder], folder)
        repository = repository_at(folder)
        if repository and (main := repository.main_among(owners)) != folder:
            in_main = main / path.relative_to(folder)
            if owner := next((owners[each] for each in (in_main, *in_main.parents) if each in owners), None):
                return Place(owner, folder)
    return None


def find(home: Home, wanted: str | Path | None, cwd: Path) -> Place:
    """The project with that name, id or path; without one, the project around `cwd`."""
    if "\0" in str(wanted):
        raise Invalid("A project's name or path cannot hold a null character.")
    projects, damaged = survey(home)
    here = locate(projects, cwd)
    if isinstance(wanted, str):
        for project in projects:
            if wanted.casefold() in (project.name.casefold(), project.id):
                return here if here and here.project.id == project.id else Place(project, project.folders[0])
    path = cwd if wanted is None else (cwd / os.path.expanduser(wanted)).resolve()  # noqa: PTH111
    if wanted is not None and not os.path.lexists(path):
        raise NotFound("project or folder", str(wanted), "`carnet project list` shows the projects.")
    if place := here if wanted is None else locate(projects, as_listed(path)):
        return place
    raise damaged[0] if damaged else NoProject(path)


def global_place(home: Home) -> Place:
    """Where the global notes are kept, made if need be."""
    folder = home.projects / GLOBAL
    if not (folder / RECORD).exists():
        home.create()
        with home.locked():
            save(home, Project(GLOBAL, "global notes", (folder,)))
    return Place(load(home, GLOBAL), folder)


def save(home: Home, project: Project) -> Project:
    """Write a project's record. The caller holds the home's lock."""
    record = {key: value for key, value in asdict(project).items() if key != "id"}
    record["folders"] = [project.paths_of(each)[0] for each in project.folders]
    folder = disk.make_folder(home.projects / project.id)
    disk.write_durably(folder / RECORD, json.dumps(record, indent=2, default=str).encode() + b"\n")
    return project


def change(home: Home, project_id: str, edit: Callable[[Project], Project]) -> Project:
    with home.locked():
        return save(home, edit(load(home, project_id)))


def switch(home: Home, project_id: str, *, on: bool) -> Project:
    return change(home, project_id, lambda project: replace(project, on=on))


def configure(home: Home, project_id: str, **values: object) -> Project:
    return change(home, project_id, lambda p: replace(p, settings=Settings.read(asdict(p.settings) | values)))


def remember_worktrees(home: Home, project: Project, found: Sequence[Path]) -> Project:
    """Claude Code's transcripts outlive a worktree, and import must still know whose it was."""
    if not (new := set(found) - {*project.folders, *project.worktrees, *project.paths_here}):
        return project
    return change(home, project.id, lambda p: replace(p, worktrees=tuple(sorted({*p.worktrees, *new}))))


def delete(home: Home, project_id: str) -> None:
    folder = home.projects / project_id
    with home.locked(), disk.locked(folder / "lock"):
        # One rename takes it away from every running process at once.
        doomed = folder.rename(home.projects / f".deleted-{project_id}")
        (doomed / RECORD).unlink()
        for path in disk.paths(home.projects):
            if path.name.startswith(".deleted-"):
                disk.remove(path)
