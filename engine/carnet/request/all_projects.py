"""What goes through every project of a home."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from carnet.errors import CarnetError
from carnet.notebook.book import Book, Progress
from carnet.notes.model import Actor
from carnet.request.steps import Tell
from carnet.skills import sweep
from carnet.store import projects
from carnet.store.home import GLOBAL, Home
from carnet.store.projects import Place, Project
from carnet.sync import sync


@dataclass(frozen=True)
class Erased:
    quarantined: int
    """How many notes and files held a value, and went to Quarantine."""
    failures: dict[str, str]
    """By project name, why a value is not yet erased there. Its next sync tries again."""
    skills: list[str]
    """The names of the skills that held a value."""


def to_watch(home: Home, by: Actor) -> list[Project]:
    """Every project. An agent is refused, since some may be private."""
    by.require_person("watch every project")
    return projects.every(home)


def notebooks(home: Home, on_problem: Tell) -> Iterator[Book]:
    """Each notebook that can be opened, and the global one. Each is closed when the next is asked for."""
    places = [Place(project, project.folders[0]) for project in projects.every(home)]
    if (home.projects / GLOBAL / projects.RECORD).exists():
        places.append(projects.global_place(home))
    for place in places:
        try:
            book = Book.at(home, place)
        except CarnetError as error:
            on_problem(f"{place.project.name} is left out. {error}")
            continue
        with book:
            yield book


def erase_stored_secrets(home: Home, progress: Progress) -> Erased:
    """Erase the stored values from the skills and every project. It syncs each, so hand edits are kept."""
    quarantined, failures, skills = 0, {}, []
    try:
        skills = sweep.settle(home)
    except CarnetError as error:
        failures["the skills"] = str(error)
    every = projects.every(home)
    for done, project in enumerate(every, 1):
        try:
            with Book.at(home, Place(project, project.folders[0])) as book:
                outcome = sync(book)
            quarantined += sum(item.tray == "quarantine" for item in outcome.kept)
            if outcome.problems:
                failures[project.name] = outcome.problems[0]
        except CarnetError as error:
            failures[project.name] = str(error)
        progress(done, len(every))
    return Erased(quarantined, failures, skills)
