"""Going from one project to another, or to a new one."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from carnet.errors import CarnetError, NotFound
from carnet.notebook.book import Book
from carnet.store import project_setup, projects
from carnet.store.home import Home
from carnet.store.projects import Place, Project
from carnet_tui.dialogs import Choice, Menu
from carnet_tui.rich_formats import short_path

if TYPE_CHECKING:
    from carnet_tui.app import CarnetApp

_FEW = 8


def deleted(home: Home, project_id: str) -> bool:
    try:
        projects.load(home, project_id)
    except (CarnetError, OSError) as error:
        return isinstance(error, NotFound)
    return False


def whereabouts(project: Project) -> str:
    return ", ".join(f"{short_path(each)}{'' if each.is_dir() else ' (gone)'}" for each in project.folders)


def switch_to(shell: CarnetApp, project_id: str) -> None:
    _open(shell, partial(projects.load, shell.home, project_id))


def switch_on(shell: CarnetApp) -> None:
    _open(shell, partial(project_setup.switch_on, shell.home, shell.folder))


def reattach(shell: CarnetApp, project_id: str, old: Path) -> None:
    _open(shell, partial(project_setup.reattach, shell.home, project_id, old, shell.folder))


def choose(shell: CarnetApp) -> None:
    """The switcher. Its empty value stands for the folder that the app was started in."""
    current = shell.state.project.id if shell.state else None

    def choices() -> list[Choice[str]]:
        every = projects.every(shell.home)
        found = [
            Choice(
                each.id,
                each.name,
                whereabouts(each),
                "open" if each.id == current else "" if each.on else "off",
            )
            for each in every
        ]
        if not projects.locate(every, shell.folder):
            found.append(Choice("", "This folder", short_path(shell.folder), "new"))
        return found

    def go(project_id: str) -> None:
        if not project_id:
            shell.open_book(None)
        elif project_id != current:
            switch_to(shell, project_id)

    def ask(found: list[Choice[str]]) -> None:
        shell.open_dialog(Menu("Projects", found, go, current=current, searchable=len(found) > _FEW))

    shell.attempt(shell, choices, ask)


def _open(shell: CarnetApp, find: Callable[[], Project]) -> None:
    clock = shell.worker.clock if shell.has_book else time.time

    def opened() -> Book:
        project = find()
        here = projects.locate(projects.every(shell.home), shell.folder)
        place = here if here and here.project.id == project.id else Place(project, project.folders[0])
        with Book.at(shell.home, place, clock) as book:
            return book

    shell.attempt(shell, opened, shell.open_book)
