"""Storing and forgetting secrets, which belong to the home and so to every project."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from carnet.errors import CarnetError, Invalid, NotFound, NotText
from carnet.gate.limits import SCREENED_FILE
from carnet.gate.secrets.fingerprints import Fingerprints
from carnet.notebook.book import Book, Progress
from carnet.notes.text import decode
from carnet.skills import sweep
from carnet.sources.outcome import Outcome
from carnet.store import projects
from carnet.store.home import Home
from carnet.store.projects import Place


@dataclass(frozen=True)
class Swept:
    quarantined: int
    failures: dict[str, str]
    """By project name, why the value is not yet erased there. Its next sync tries again."""
    skills: list[str]
    """Those that it was erased from."""


def names(home: Home) -> list[str]:
    return Fingerprints(home.secrets).names()


def store(home: Home, name: str, value: str) -> None:
    home.create()
    Fingerprints(home.secrets).add(name, value)


def store_from(home: Home, file: Path) -> tuple[list[str], list[str]]:
    """Store each secret-looking value of a .env file. Returns their names, and why any other was skipped."""
    stored, skipped = [], []
    values = _values_in(file)
    home.create()
    for name, value in values.items():
        try:
            Fingerprints(home.secrets).add(name, value)
            stored.append(name)
        except Invalid as error:
            skipped.append(str(error))
    return stored, skipped


def forget(home: Home, name: str) -> None:
    if name not in names(home):
        raise NotFound("stored secret", name, "`carnet secret list` shows them.")
    Fingerprints(home.secrets).remove(name)


def sweep_everywhere(home: Home, sync: Callable[[Book], Outcome], progress: Progress) -> Swept:
    """Erase what was just stored from every project. A whole pass keeps any edits made by hand."""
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
    return Swept(quarantined, failures, skills)


def text_from(data: bytes, source: str) -> str:
    if len(data) > SCREENED_FILE:
        raise Invalid(f"{source} is too large: the limit is {SCREENED_FILE:,} bytes.")
    try:
        return decode(data)
    except NotText:
        raise Invalid(f"{source} is not text.") from None


def _values_in(file: Path) -> dict[str, str]:
    from carnet.gate.secrets.dotenv import secret_values

    try:
        with file.open("rb") as opened:
            text = text_from(opened.read(SCREENED_FILE + 1), str(file))
    except OSError as error:
        raise Invalid(f"Cannot read {file}: {error.strerror}.") from None
    if values := secret_values(text):
        return values
    raise Invalid(f"No value in {file} looks like a secret. `carnet secret add NAME` stores any value.")
