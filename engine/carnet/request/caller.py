"""Who is asking: a person, or the agent whose session this process runs in."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from carnet.errors import NoProject, Private
from carnet.gate.secrets import environment
from carnet.notebook import sessions
from carnet.notebook.book import Book, person
from carnet.notes.model import Actor
from carnet.store import projects
from carnet.store.faults import translated_errors
from carnet.store.home import Home, InboxAddress, inbox_address
from carnet.store.projects import Place


def at_terminal() -> bool:
    """Whether this process is at a terminal. An agent's commands have pipes at both ends."""
    return os.isatty(0) or os.isatty(1)


def session_address(home: Home, environ: Mapping[str, str]) -> InboxAddress | None:
    """The session of this home that the process runs in, if any."""
    address = inbox_address(environ)
    return address if address and address.home == home.root else None


def actor(home: Home, environ: Mapping[str, str], *, at_terminal: bool) -> Actor:
    """Who asks, for acts on the whole home. Inside a session, only a terminal shows that a person types."""
    address = session_address(home, environ)
    if address is None or at_terminal:
        return person(home.root)
    return Actor(sessions.label_in(address.session), home.root, address.session, is_agent=True)


def open_book(
    home: Home,
    wanted: str | Path | None,
    cwd: Path,
    environ: Mapping[str, str],
    *,
    at_terminal: bool,
    session: str | None = None,
) -> Book:
    """Open a notebook as whoever asks, or as the agent of `session`.

    `wanted` is a project's name or path. By default it is the project around `cwd`, and for an agent that
    of its session.
    """
    with translated_errors():
        who, address = actor(home, environ, at_terminal=at_terminal), session_address(home, environ)
        if address:
            environment.refuse_values_of(environ)
        book = _open(home, wanted, cwd, address, is_agent=who.is_agent)
        checkout = book.actor.checkout
        book.actor = replace(who, checkout=checkout, folder=cwd if cwd.is_relative_to(checkout) else None)
        # A session that began on a full disk is not in the ledger, and is known by its variables alone.
        if session and (session != who.session or book.ledger.sessions.get(session)):
            book.actor = sessions.find(book, session).actor
        return book


def open_global(home: Home, by: Actor) -> Book:
    """Open the notebook of the notes that every project is served."""
    by.require_person("use --global")
    with translated_errors():
        return Book.at(home, projects.global_place(home))


def _open(
    home: Home, wanted: str | Path | None, cwd: Path, address: InboxAddress | None, *, is_agent: bool
) -> Book:
    try:
        place = projects.find(home, wanted, cwd)
    except NoProject:
        if wanted is not None or address is None:
            raise
        return _open_at_session(home, address)
    if address and is_agent and place.project.id == address.project and wanted is not None:
        is_by_name = str(wanted).casefold() in (place.project.name.casefold(), place.project.id)
        if is_by_name and not projects.locate([place.project], cwd):
            return _open_at_session(home, address)
    if address and is_agent and place.project.id != address.project:
        if wanted is None:
            return _open_at_session(home, address)
        if place.project.settings.private:
            raise Private(place.project.name)
    return Book.at(home, place)


def _open_at_session(home: Home, address: InboxAddress) -> Book:
    project = projects.load(home, address.project)
    book = Book.at(home, Place(project, project.folders[0]))
    if session := book.ledger.sessions.get(address.session):
        book.actor = person(session.checkout)
    return book
