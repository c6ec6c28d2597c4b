"""An agent that stays connected, as over MCP: the notebooks that it reaches, and its session in each."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from carnet.errors import Busy, CarnetError, DiskError, NoProject, NotFound, Private, UnsupportedSqlite
from carnet.gate.secrets import environment
from carnet.notebook import checks, sessions
from carnet.notebook.book import Book
from carnet.notes.model import REVIEWED, Actor
from carnet.request import moves
from carnet.request.caller import session_address
from carnet.request.steps import Request, Tell, refresh_views, request, safe_errors, sync_now
from carnet.serve import usage
from carnet.store import projects
from carnet.store.disk import SHORT_LOCK_TIMEOUT
from carnet.store.faults import translated_errors
from carnet.store.home import Home
from carnet.store.model import Session
from carnet.store.projects import Place
from carnet.watch import Watcher

_RECORD_TIMEOUT = 0.3
"""How long a read waits for the lock to record a new session. A later request tries again."""
_MOST_EXPECTED = 100
"""A call that the user refuses never arrives, so only the latest are remembered."""


class Connection:
    """Use it from one thread. `project` and `session` default to those of the process's session."""

    def __init__(
        self, home: Home, project: str | None, session: str | None, cwd: Path, environ: Mapping[str, str]
    ) -> None:
        environment.refuse_values_of(environ)
        self._home, self._project, self._session, self._cwd = home, project, session, cwd
        if not session and (address := session_address(home, environ)):
            self._project, self._session = project or address.project, address.session
        self._books: dict[tuple[str, Path], Book] = {}
        self._unrecorded: dict[str, Session] = {}
        """By id, the sessions begun here that a stuck lock or a full disk has kept out of the ledger."""
        self._opened = ExitStack()
        self._watchers: dict[str, Watcher] = {}
        self._last_written: Book | None = None
        self._views_left_to_loop: set[Book] = set()
        self._own_place: Place | None = None
        self._expected: dict[str, Path] = {}
        """By id, the folder that each call which a hook has announced will come from."""
        self._untold: UnsupportedSqlite | None = None

    def close(self) -> None:
        """Raises `UnsupportedSqlite`, once all is closed, if no request has told of it."""
        with self._opened:
            while self._views_left_to_loop:  # The loop may be stopped before its next pass.
                with self.best_effort():  # Only new notes are missing, and the next pass reports a fault.
                    refresh_views(self._views_left_to_loop.pop(), lambda _: None)
        if self._untold:
            raise self._untold

    @contextmanager
    def best_effort(self) -> Iterator[None]:
        """Ignore a fault, unless it is a statement that SQLite cannot run: the next request tells of that."""
        with suppress(CarnetError):
            try:
                with translated_errors():
                    yield
            except UnsupportedSqlite as error:
                self._untold = error

    def start_syncing(self) -> None:
        """Keep the connection's own project in sync from now on, if there is one yet."""
        with self.best_effort():
            place = self._own()
            if place.project.id not in self._watchers:
                with Book.at(self._home, place) as book:
                    watcher = Watcher(book, stands_by=True)
                    self._watchers[place.project.id] = self._opened.enter_context(watcher)

    @property
    def run_label(self) -> str:
        """The agent's label, if the connection belongs to a session that began before it."""
        return sessions.label_in(self._session) if self._session else ""

    def expect(self, call: str, cwd: Path) -> None:
        """Have the call of that id answered in the checkout around `cwd`, wherever the session is."""
        self._expected[call] = cwd
        if len(self._expected) > _MOST_EXPECTED:
            del self._expected[next(iter(self._expected))]

    def own_book(self, label: str) -> Book:
        """The notebook of the connection's own project, as its agent has it, for answering a hook."""
        with safe_errors(self._home):
            book = self._book("", label)
            self._record_session(book, writes=False)
            return book

    @contextmanager
    def request(
        self, project: str, label: str, tell: Tell, *, writes: bool, call: str = ""
    ) -> Iterator[Request]:
        """A request to that project, by default the connection's own. `label` names a new session's agent."""
        with ExitStack() as stack:
            try:
                with safe_errors(self._home):
                    book = self._book(project, label, self._expected.pop(call, None))
                    self._record_session(book, writes)
                if watcher := self._watchers.get(book.project.id):
                    watcher.postpone()
                begun = stack.enter_context(request(book, tell, tell, writes=writes))
            except NotFound:  # The project may have been deleted, and made again.
                self._own_place = None
                raise
            if self._untold:
                tell(str(self._untold))
                self._untold = None
            self._last_written = book if writes else None
            if writes and book.is_watched:
                self._views_left_to_loop.add(book)
            yield begun

    def catch_up(self) -> None:
        """After a write, do now what the next request would begin with, so that it need not wait for it."""
        if book := self._last_written:
            self._last_written = None
            with self.best_effort(), book.without_looking_for_gone(), checks.one_look(book):
                sync_now(book, wait=0)  # The next request's own pass reports any problem.
                checks.checked_notes(book)
                usage.notices(book, most=0)  # This tells of nothing, and spares the next request its search.

    def _own(self) -> Place:
        """Where it began: its session's checkout, else the project it was told, else its folder's."""
        if self._own_place is None:
            place = projects.find(self._home, self._project, self._cwd)
            with Book.at(self._home, place) as book:
                if session := book.ledger.sessions.get(self._session or ""):
                    book.actor = session.actor
                    moves.follow_server(book, self._cwd)
            self._own_place = Place(place.project, session.checkout) if session else place
        return self._own_place

    def _book(self, wanted: str, label: str, cwd: Path | None = None) -> Book:
        place = projects.find(self._home, wanted, self._cwd) if wanted else self._own()
        is_own = not wanted
        with suppress(NoProject, NotFound):
            is_by_name = wanted.casefold() in (place.project.name.casefold(), place.project.id, ".")
            if is_by_name and place.project.id == self._own().project.id:
                place, is_own = self._own(), True
        key = (place.project.id, place.checkout)
        book = self._books.get(key) or self._opened.enter_context(Book.at(self._home, place))
        self._books[key] = book
        book.reload()
        book.require_on()
        started_inside = self._own_actor(book)
        if book.project.settings.private and not started_inside and not self._works_in(book):
            raise Private(book.project.name)
        # Read at each call, because a hook in another process may have moved the session.
        book.actor = started_inside or self._actor_begun_here(book, label)
        if not is_own and place.checkout != book.actor.checkout:
            book.actor = replace(book.actor, checkout=place.checkout, folder=None)
        elif is_own and cwd:
            moves.work_in(book, cwd)
        if not self._watchers:
            self.start_syncing()
        watcher = self._watchers.get(book.project.id)
        book.is_watched = bool(watcher and watcher.is_reliable)
        return book

    def _own_actor(self, book: Book) -> Actor | None:
        """Its session's agent, if the session is this project's. Until recorded, only an inbox shows it."""
        name = self._session or ""
        if session := book.ledger.sessions.get(name):
            return session.actor
        actor = replace(sessions.author_of(book, name), checkout=book.actor.checkout)
        return actor if actor.session and book.layout.inbox(name).is_dir() else None

    def _actor_begun_here(self, book: Book, label: str) -> Actor:
        """The agent of the session that this connection has begun in the book, or begins now."""
        if not book.actor.is_agent:
            return self._new_session(book, label).actor
        session = self._unrecorded.get(book.actor.session) or book.ledger.sessions.get(book.actor.session)
        return session.actor if session else book.actor

    def _works_in(self, book: Book) -> bool:
        """Whether an agent without a session was started in the project's folders."""
        if self._session:
            return False
        here = projects.locate(projects.every(self._home), self._cwd)
        return here is not None and here.project.id == book.project.id

    def _new_session(self, book: Book, label: str) -> Session:
        """With a session, what the agent does in that project can be seen and undone."""
        if self._cwd.is_relative_to(book.actor.checkout):
            book.actor = replace(book.actor, folder=self._cwd)
        label = sessions.label_in(self._session) if self._session else label
        review = (self._session or "").endswith(REVIEWED)
        session = sessions.new(book, label, pid=os.getpid(), has_inbox=False, review=review)
        self._unrecorded[session.id] = session
        self._opened.callback(self._end, book, session)
        return session

    def _record_session(self, book: Book, writes: bool) -> None:
        if session := self._unrecorded.get(book.actor.session):
            try:
                with book.lock_timeout(book.timeout if writes else _RECORD_TIMEOUT):
                    sessions.record(book, session)
                del self._unrecorded[session.id]
            except (Busy, DiskError):
                if writes:
                    raise

    def _end(self, book: Book, session: Session) -> None:
        """If this fails, a later pass sees that the process has gone."""
        if session.id not in self._unrecorded:
            with self.best_effort(), book.lock_timeout(SHORT_LOCK_TIMEOUT):
                sessions.end(book, session)
