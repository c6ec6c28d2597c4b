"""An open notebook: the handle that every engine function takes. Use one per thread."""

from __future__ import annotations

import os
import pwd
import sqlite3
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast

from carnet.errors import NotFound, PersonOnly, ProjectOff
from carnet.evidence.tree import Tree
from carnet.notebook.snapshot import Snapshot
from carnet.notes.model import Actor, Content, Note
from carnet.store import backups, disk, projects
from carnet.store.faults import is_damage, translated_errors
from carnet.store.folder_cache import FolderCache
from carnet.store.home import GLOBAL, Home, Layout
from carnet.store.ledger.database import Ledger
from carnet.store.model import Event, Kind
from carnet.store.projects import Place, Project
from carnet.store.usage_log import Usage

if TYPE_CHECKING:
    from carnet.gate.secrets.screen import Screen
    from carnet.notes.graph import Graph

T = TypeVar("T")
Clock = Callable[[], float]
Progress = Callable[[int, int], None]


def person(checkout: Path) -> Actor:
    try:
        return Actor(pwd.getpwuid(os.getuid()).pw_name, checkout)
    except KeyError:
        return Actor("person", checkout)


class Book:
    """One project's notebook, opened by one actor. It owns the ledger's connection and every cache."""

    def __init__(self, home: Home, project: Project, actor: Actor, clock: Clock = time.time) -> None:
        self.home = home
        self.project = project
        self.actor = actor
        self.clock = clock
        self.layout = Layout(home.projects / project.id)
        self.timeout = disk.LOCK_TIMEOUT
        """How many seconds to wait for a lock whose holder makes no progress."""
        self.asked_at: float | None = None
        """When the request that it is serving began, on the monotonic clock."""
        self.looks_for_gone = True
        """Whether reading notes may search the repository for what they name. If not, they have the marks
        of the last search by any process. Switch it off where nothing may wait."""
        self.checks_every_view = False
        """Whether a pass looks at each file of other checkouts' views, and not only at the folders."""
        self.is_watched = False
        """Whether a sync loop in this process can be left to do the upkeep, and to bring new notes to the
        views that the actor does not read."""
        self.usage = Usage(self.layout.usage)
        self._global_record = home.projects / GLOBAL / projects.RECORD
        self._holds_lock = False
        self._backups_outdated = False
        self.folders = FolderCache()
        self._snapshot: Snapshot | None = None
        self._caches: dict[Hashable, Any] = {}
        self._globals: Book | None = None
        self.ledger = self._open_ledger()

    @classmethod
    def at(cls, home: Home, place: Place, clock: Clock = time.time) -> Book:
        """A person's notebook, read from that checkout."""
        return cls(home, place.project, person(place.checkout), clock)

    def reopen(self) -> Book:
        """The same notebook, for another thread."""
        return Book(self.home, self.project, self.actor, self.clock)

    def cache(self, make: Callable[..., T], *key: Hashable) -> T:
        """The cache that `make(book, *key)` returns. It is made once, and dropped when the book is closed."""
        if (make, key) not in self._caches:
            self._caches[make, key] = make(self, *key)
        return cast("T", self._caches[make, key])

    def close(self) -> None:
        self._snapshot = None
        self._caches.clear()
        self.folders.close()
        self.usage.close()
        self.ledger.close()
        if self._globals:
            self._globals.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def screen(self) -> Screen:
        from carnet.gate.secrets.screen import Screen

        return Screen(self.home.secrets, self.layout.known_to_git)

    @property
    def holds_lock(self) -> bool:
        return self._holds_lock

    @property
    def may_look_for_gone(self) -> bool:
        """Never under the lock, because the search can take seconds."""
        return self.looks_for_gone and not self._holds_lock

    @property
    def is_global(self) -> bool:
        return self.project.id == GLOBAL

    @property
    def globals(self) -> Book | None:
        """The notebook of global notes, if a person has written one."""
        if self._globals is None and not self.is_global and self._global_record.exists():
            self._globals = Book(self.home, projects.load(self.home, GLOBAL), self.actor, self.clock)
        if self._globals:
            self._globals.actor, self._globals.timeout = self.actor, self.timeout
            self._globals.is_watched = self.is_watched
        return self._globals

    def owner_of(self, note: Note) -> Book:
        """The notebook that holds the note."""
        return (note.is_global and self.globals) or self

    def reload(self) -> None:
        """Notice what other processes did to the project: its settings, or the ledger's very file."""
        self.project = projects.load(self.home, self.project.id)
        if self.ledger.replaced():
            self.recover()

    def recover(self) -> None:
        with self.locked():
            # Closed last, so that a failure leaves a book that can try again.
            old, self.ledger = self.ledger, backups.open_or_recover(self.layout, self.clock())
            old.close()

    def require_person(self, act: str) -> None:
        self.actor.require_person(act)

    def require_writer(self, author: Actor) -> None:
        if author.is_agent:
            self.require_on()
            if self.is_global:
                raise PersonOnly("change a global note")

    def require_on(self) -> None:
        if not self.project.on:
            raise ProjectOff(self.project.name)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the project's lock. It nests."""
        if self._holds_lock:
            yield
            return
        with translated_errors(), disk.locked(self.layout.lock, self.timeout):
            self.home.check_format()  # A later Carnet may have upgraded it since this process began.
            self._holds_lock, self._backups_outdated = True, False
            try:
                yield
                if self._backups_outdated:
                    backups.renew(self.layout, self.ledger, self.clock())
            finally:
                self._holds_lock = False

    @contextmanager
    def lock_timeout(self, seconds: float) -> Iterator[None]:
        """Within the block, give up on a lock once its holder has made no progress for that long."""
        before, self.timeout = self.timeout, min(seconds, self.timeout)
        try:
            yield
        finally:
            self.timeout = before

    @contextmanager
    def without_looking_for_gone(self) -> Iterator[None]:
        before, self.looks_for_gone = self.looks_for_gone, False
        try:
            yield
        finally:
            self.looks_for_gone = before

    def outdate_backups(self) -> None:
        """The backups would undo a deletion, so replace them when the lock is released. Needs the lock."""
        self._backups_outdated = True

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One change to the ledger and to the note files, whole or not at all. It nests."""
        with self.locked():
            if self.ledger.in_transaction:
                with self.ledger.transaction():
                    yield
                return
            if self.ledger.replaced():  # Perhaps by the process that this one waited for.
                self.recover()
            if self.ledger.notes.intents():
                # A killed writer's file would pass for an edit by hand once its note had moved on.
                with self._staging():
                    pass
            with self._staging():
                yield

    @contextmanager
    def _staging(self) -> Iterator[None]:
        from carnet.store.note_files import Staging

        staging = Staging(self.layout.notes, self.ledger)
        try:
            with self.ledger.transaction():
                yield
                with translated_errors():
                    if staging.prepare(self.content):
                        self.ledger.advance()
            staging.install()
        except BaseException:
            staging.discard()
            raise

    def record(
        self, kind: Kind, by: Actor, note: Note | None = None, detail: str = "", *, time: float | None = None
    ) -> None:
        """Add to the activity feed."""
        about = (note.id, note.name) if note else ("", "")
        branch = note.evidence.branch if note and kind in ("added", "replaced", "verified") else ""
        time = self.clock() if time is None else time
        self.ledger.events.add(Event(time, kind, by.label, by.session, *about, detail, branch=branch))

    def notes(self) -> list[Note]:
        """The project's own live notes, newest first. Do not alter the list."""
        return self.snapshot().own

    def visible(self) -> list[Note]:
        """The live notes, and the global ones whose names are not taken here. Do not alter the list."""
        return self.snapshot().visible

    def generation(self) -> str:
        """Changes with every change to a visible note."""
        shared = self.globals
        return self.ledger.generation() + (shared.ledger.generation() if shared else "")

    def graph(self) -> Graph:
        return self.snapshot().graph

    def snapshot(self) -> Snapshot:
        """The notes together with the generation that they were read at."""
        # The generation only moves when a change is committed.
        is_changing = self.ledger.in_transaction and self.ledger.notes.intents()
        generation = "changing" if is_changing else self.generation()
        if is_changing or not self._snapshot or self._snapshot.generation != generation:
            global_notes = self.globals.notes() if self.globals else []
            table = self.ledger.notes
            self._snapshot = Snapshot(generation, table.live(), global_notes, table.trashed_paths())
        return self._snapshot

    def tree(self, checkout: Path | None = None) -> Tree:
        """The project's files as a checkout sees them, by default the actor's."""
        project = self.project
        return Tree(project.folders, checkout or self.actor.checkout, project.first_names, project.paths_here)

    def content(self, note: Note) -> Content:
        if revision := self.owner_of(note).ledger.notes.revision(note.id, note.revision):
            return replace(revision.content, name=note.name) if note.latest else revision.content
        raise NotFound("note", note.name, "It has just been erased.")

    def path(self, note: Note) -> Path:
        return self.owner_of(note).layout.notes / note.file

    def _open_ledger(self) -> Ledger:
        with translated_errors():
            try:
                if self.layout.ledger.exists():
                    ledger = Ledger(self.layout.ledger)
                    if not ledger.outdated:
                        return ledger
                    ledger.close()
            except sqlite3.DatabaseError as error:
                if not is_damage(error):
                    raise
            with self.locked():
                self.home.raise_format()
                return backups.open_or_recover(self.layout, self.clock())
