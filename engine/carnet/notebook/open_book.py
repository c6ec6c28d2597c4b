"""Opening the right notebook as the right actor: a person, or the agent whose session this process is in."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from carnet.errors import NoProject, Private
from carnet.notebook import sessions
from carnet.notebook.book import Book
from carnet.notes.model import Actor
from carnet.store import projects
from carnet.store.home import Home, inbox_address
from carnet.store.projects import Place


def open_book(
    home: Home, wanted: str | Path | None, cwd: Path, environ: Mapping[str, str], *, at_terminal: bool
) -> Book:
    """`wanted` is a project's name or path. In a session, only a terminal shows that a person types."""
    book = _as_actor(home, wanted, cwd, environ, at_terminal)
    if cwd.is_relative_to(book.actor.checkout):
        book.actor = replace(book.actor, folder=cwd)
    return book


def person_types() -> bool:
    """Whether this process is at a terminal. An agent's commands have pipes at both ends."""
    return os.isatty(0) or os.isatty(1)


def _as_actor(
    home: Home, wanted: str | Path | None, cwd: Path, environ: Mapping[str, str], at_terminal: bool
) -> Book:
    address = inbox_address(environ)
    if address is None or address.home != home.root:
        return Book.at(home, projects.find(home, wanted, cwd))
    try:
        place = projects.find(home, wanted, cwd)
    except NoProject:
        if wanted is not None:
            raise
        place = None
    if place is None or (wanted is None and not at_terminal and place.project.id != address.project):
        own = projects.load(home, address.project)
        book = Book.at(home, Place(own, own.folders[0]))
        session = book.ledger.sessions.get(address.session)
        checkout = session.checkout if session else own.folders[0]
    else:
        if not at_terminal and place.project.settings.private and place.project.id != address.project:
            raise Private(place.project.name)
        book, checkout = Book.at(home, place), place.checkout
    if not at_terminal:
        book.actor = Actor(sessions.label_in(address.session), checkout, address.session, is_agent=True)
    return book
