"""Going from one project to another, or to a new one."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from carnet.errors import CarnetError, NotFound
from carnet.notebook.book import Book
from carnet.store import project_setup, projects
from carnet.store.home import Home
from carnet.store.projects import Place, Project
from carnet_tui.dialogs import Choice, Menu
from carnet_tui.notebook_app import NotebookApp
from carnet_tui.rich_formats import short_path

_FEW = 8


def deleted(home: Home, project_id: str) -> bool:
    try:
        projects.load(home, project_id)
    except (CarnetError, OSError) as error:
        return isinstance(error, NotFound)
    return False


def whereabouts(project: Project) -> str:
    return ", ".join(f"{short_path(each)}{'' if each.is_dir() else ' (gone)'}" for each in project.folders)


def switch_to(app: NotebookApp, project_id: str) -> None:
    _open(app, partial(projects.load, app.home, project_id))


def switch_on(app: NotebookApp) -> None:
    _open(app, partial(project_setup.switch_on, app.home, app.folder))


def reattach(app: NotebookApp, project_id: str, old: Path) -> None:
    _open(app, partial(project_setup.reattach, app.home, project_id, old, app.folder))


def choose(app: NotebookApp) -> None:
    """Show the menu of projects. Its empty value stands for the folder that the app was started in."""
    current = app.state.project.id if app.state else None

    def choices() -> list[Choice[str]]:
        every = projects.every(app.home)
        found = [
            Choice(
                each.id,
                each.name,
                whereabouts(each),
                "open" if each.id == current else "" if each.on else "off",
            )
            for each in every
        ]
        if not projects.locate(every, app.folder):
            found.append(Choice("", "This folder", short_path(app.folder), "new"))
        return found

    def go(project_id: str) -> None:
        if not project_id:
            app.open_book(None)
        elif project_id != current:
            switch_to(app, project_id)

    def ask(found: list[Choice[str]]) -> None:
        app.open_dialog(Menu("Projects", found, go, current=current, searchable=len(found) > _FEW))

    app.attempt(app, choices, ask)


def _open(app: NotebookApp, find: Callable[[], Project]) -> None:
    clock = app.worker.clock if app.has_book else time.time

    def opened() -> Book:
        project = find()
        here = projects.locate(projects.every(app.home), app.folder)
        place = here if here and here.project.id == project.id else Place(project, project.folders[0])
        with Book.at(app.home, place, clock) as book:
            return book

    app.attempt(app, opened, app.open_book)
