"""What a person changes about a project or the home: its settings, its name, and whether it is on."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from carnet.errors import SecretFound
from carnet.notebook.book import Book, Progress
from carnet.notes.model import Actor
from carnet.store import project_setup, projects, settings
from carnet.store.home import Home
from carnet.store.projects import Project
from carnet.upkeep import retention
from carnet.upkeep.retention import Plan


def preview(book: Book, key: str, value: Any) -> Plan:
    """What saving that value would trash or erase. Only a retention rule takes anything."""
    book.require_person("change settings")
    if key not in settings.RETENTION or not value:
        return Plan()
    return retention.plan(book, replace(book.project.settings, **{key: value}), book.clock())


def rename(book: Book, name: str) -> None:
    """The name is screened for secrets, since every agent is shown it."""
    book.require_person("rename a project")
    if hit := book.screen.check(name):
        raise SecretFound(hit.rule, None, "name")
    book.project = project_setup.rename(book.home, book.project.id, name)


def save(book: Book, key: str, value: Any, previewed: Plan) -> Plan:
    """Save a setting and run it. Returns what was trashed or erased: never more than was previewed."""
    book.require_person("change settings")
    book.project = projects.configure(book.home, book.project.id, **{key: value})
    return retention.carry_out(book, previewed, book.actor)


def switch_on(home: Home, by: Actor, path: Path, reattach: Callable[[Project, Path], bool]) -> Project:
    """Give the folder a notebook.

    If it looks like a project whose folder is gone, `reattach` is given that project and its old folder,
    and says whether to use its notebook.
    """
    by.require_person("switch Carnet on")
    moved = project_setup.moved_here(home, path)
    if moved and reattach(*moved):
        return project_setup.reattach(home, moved[0].id, moved[1], path)
    return project_setup.switch_on(home, path)


def switch(home: Home, by: Actor, project_id: str, *, on: bool) -> Project:
    """Switch a project that exists on or off."""
    by.require_person(f"switch Carnet {'on' if on else 'off'}")
    return projects.switch(home, project_id, on=on)


def add_folder(home: Home, by: Actor, project_id: str, path: Path) -> Project:
    by.require_person("change a project")
    return project_setup.add_folder(home, project_id, path)


def switch_meaning(
    home: Home, by: Actor, *, on: bool, model: Path | None = None, progress: Progress | None = None
) -> None:
    """Switch search by meaning for every project. Without a `model` folder, it may download one."""
    from carnet.search.meaning import switch as meaning

    by.require_person(f"switch search by meaning {'on' if on else 'off'}")
    if on:
        meaning.on(home, model, progress)
    else:
        meaning.off(home)
