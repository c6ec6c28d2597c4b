"""The notebooks that one MCP server reaches, and as whom. Use it from one thread."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from carnet.errors import CarnetError, NoProject, NotFound, Private
from carnet.gate.secrets.masks import masked_errors
from carnet.mcp.tools import Reply, Tool
from carnet.notebook import checks, sessions
from carnet.notebook.book import Book
from carnet.serve import usage, views
from carnet.store import projects
from carnet.store.faults import translated_errors
from carnet.store.home import Home, inbox_address
from carnet.store.ledger.session_table import Session
from carnet.store.projects import Place
from carnet.sync import sync
from carnet.watch import Watcher


class Notebooks:
    def __init__(
        self, home: Home, project: str | None, session: str | None, cwd: Path, environ: Mapping[str, str]
    ) -> None:
        self._home, self._project, self._session, self._cwd = home, project, session, cwd
        address = inbox_address(environ)
        if address and address.home == home.root and not (session or project):
            self._project, self._session = address.project, address.session
        elif address and address.home == home.root and not session:
            self._session = address.session
        self._books: dict[tuple[str, Path], Book] = {}
        self._opened = ExitStack()
        self._watching: str | None = None
        self._watcher: Watcher | None = None
        self._own_place: Place | None = None

    def close(self) -> None:
        self._opened.close()

    def start_syncing(self) -> None:
        """Keep the server's own project in sync from now on, if there is one yet."""
        with suppress(CarnetError), translated_errors():
            place = self._own()
            if self._watching != place.project.id:
                with Book.at(self._home, place) as book:
                    self._watcher = self._opened.enter_context(Watcher(book))
                self._watching = place.project.id

    def call(self, tool: Tool, label: str) -> tuple[Reply | CarnetError, list[str]]:
        """The reply or the refusal, and what the agent must be told of notes that it was given before."""
        with ExitStack() as request:
            try:
                with masked_errors(self._home), translated_errors():
                    book = self._book(tool.project.strip(), label)
                    request.enter_context(checks.one_request(book))
                    if self._watcher and self._watching == book.project.id:
                        self._watcher.stand_aside()
                    sync(book)
                    book.require_on()
            except CarnetError as error:
                if isinstance(error, NotFound):  # The project may have been deleted, and made again.
                    self._own_place = None
                return error, []
            return self._run(tool, book)

    def _run(self, tool: Tool, book: Book) -> tuple[Reply | CarnetError, list[str]]:
        notices: list[str] = []
        try:
            with masked_errors(self._home), translated_errors(), usage.counting_refusals(book):
                notices = usage.notices(book)
                reply = tool.run(book)
        except CarnetError as error:
            return error, notices
        if tool.effect != "reads":
            with suppress(CarnetError), translated_errors():  # The write is safe; the next pass tries again.
                views.refresh(book)
        return reply, notices

    def _own(self) -> Place:
        """Where the server was started: its session's checkout, else what it was told, else its folder."""
        if self._own_place is None:
            place = projects.find(self._home, self._project, self._cwd)
            with Book.at(self._home, place) as book:
                session = book.ledger.sessions.get(self._session or "")
            self._own_place = Place(place.project, session.checkout) if session else place
        return self._own_place

    def _book(self, wanted: str, label: str) -> Book:
        place = projects.find(self._home, wanted, self._cwd) if wanted else self._own()
        with suppress(NoProject, NotFound):
            if place.project.id == self._own().project.id and wanted.casefold() in (
                place.project.name.casefold(),
                place.project.id,
            ):
                place = self._own()
        key = (place.project.id, place.checkout)
        book = self._books.get(key) or self._opened.enter_context(Book.at(self._home, place))
        self._books[key] = book
        book.reload()
        book.require_on()
        started_inside = book.ledger.sessions.get(self._session or "")
        if book.project.settings.private and not started_inside and not self._is_in(book):
            raise Private(book.project.name)
        if not book.actor.is_agent:
            session = started_inside or self._join(book, label)
            book.actor = replace(session.actor, checkout=place.checkout)
        if not self._watching:
            self.start_syncing()
        return book

    def _is_in(self, book: Book) -> bool:
        """A session's own project decides, wherever its server was started."""
        if self._session:
            return False
        here = projects.locate(projects.every(self._home), self._cwd)
        return here is not None and here.project.id == book.project.id

    def _join(self, book: Book, label: str) -> Session:
        """Start a session, so that what this agent does in that project can be seen and undone."""
        if self._cwd.is_relative_to(book.actor.checkout):
            book.actor = replace(book.actor, folder=self._cwd)
        label = sessions.label_in(self._session) if self._session else label
        session = sessions.start(book, label, pid=os.getpid(), has_inbox=False)
        self._opened.callback(_end, book, session)
        return session


def _end(book: Book, session: Session) -> None:
    with suppress(CarnetError), translated_errors():
        sessions.end(book, session)
