"""The public API. Import its names from `carnet`."""

from __future__ import annotations

import builtins
import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from carnet.errors import CarnetError, ProjectOff
from carnet.gate import drafts
from carnet.notebook import checks, history, lookup, submit, trash
from carnet.notebook.book import Book
from carnet.notes.graph import Link
from carnet.request import caller
from carnet.request.steps import Request, request, safe_errors
from carnet.serve.records import Note, Page, Revision, note_record, page_record, revision_record
from carnet.store.home import Home

__all__ = ["Link", "Note", "Notebook", "Page", "Revision", "open"]


def open(
    project: str | os.PathLike[str] | None = None, *, home: str | os.PathLike[str] | None = None
) -> Notebook:
    """Open a project's notebook, by its name or any path inside it; by default, the current folder's.

    Raises `NoProject` where Carnet has not been switched on. Inside an agent's session it acts as that
    agent, with an agent's limits.
    """
    wanted = project if project is None or isinstance(project, str) else Path(project)
    found = Home.find(None if home is None else Path(home), os.environ)
    with safe_errors(found):
        return Notebook(
            caller.open_book(found, wanted, Path.cwd(), os.environ, at_terminal=caller.at_terminal())
        )


class Notebook:
    """One project's notes. Each call first takes in what has arrived. Use it from one thread at a time."""

    def __init__(self, book: Book) -> None:
        self._book = book

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the notebook's files, as the end of a `with` block does."""
        self._book.close()

    def sync(self) -> None:
        """Take in the inboxes and any edits by hand, and refresh the agents' views.

        Raises `CarnetError` if something could not be taken in, as on a full disk. The other methods go on
        with the notes that are there, and give a `RuntimeWarning`.
        """
        problems: builtins.list[str] = []
        with suppress(ProjectOff), request(self._book, problems.append):
            if problems:
                raise CarnetError("\n".join(problems))

    def add(
        self,
        text: str,
        *,
        name: str = "",
        type: str = "",
        description: str = "",
        files: Sequence[str] = (),
        triggers: Sequence[str] = (),
        base_revision: int | None = None,
    ) -> Note:
        """Write a note through the gate. The same name replaces, as a new revision.

        Raises `Refused`: as `SecretFound` for a credential, and as `Conflict` if the note is no longer at
        `base_revision` (0 means that it must not exist yet). `files` anchors it, each entry
        as `PATH::NAME`, `PATH:10-20` or `PATH`.
        In review mode an agent's note is kept in Pending, and `Refused` says so.
        `triggers` are the error texts, commands and path globs on which it is pushed to an agent.
        """
        files = [files] if isinstance(files, str) else files
        triggers = [triggers] if isinstance(triggers, str) else triggers
        book = self._book
        with self._request(writes=True):
            draft = drafts.from_text(
                text,
                book.actor,
                name=name,
                type_word=type,
                description=description,
                files=files,
                triggers=triggers,
            )
            written = submit.add(book, draft, base_revision)
            return note_record(book, checks.check_note(book, written.note))

    def read(self, name: str) -> Page:
        """One note with its text and links. Raises `NotFound`."""
        with self._request() as asked:
            return page_record(self._book, asked.read(name))

    def list(self, *, type: str | None = None, agent: str | None = None) -> builtins.list[Note]:
        """The live notes: pinned ones first, then the newest."""
        with self._request() as asked:
            return [note_record(self._book, note) for note in asked.notes(lookup.Filter(type, agent))]

    def search(self, query: str, *, limit: int = 10) -> builtins.list[Note]:
        """The notes that match, best first. Stale ones are left out."""
        with self._request() as asked:
            return [note_record(self._book, note) for note in asked.search(query, limit).notes]

    def history(self, name: str) -> builtins.list[Revision]:
        """A note's revisions, oldest first."""
        book = self._book
        with self._request() as asked:
            asked.served()
            return [
                revision_record(each) for each in history.revisions(book, lookup.live_or_trashed(book, name))
            ]

    def remove(self, name: str) -> None:
        """Move a note to the trash."""
        book = self._book
        with self._request(writes=True):
            trash.remove(book, [lookup.named(book, name)])

    def restore(self, name: str) -> Note:
        """Bring a note back from the trash, under a numbered name if its own has been taken."""
        book = self._book
        with self._request(writes=True):
            return note_record(
                book, checks.check_note(book, trash.restore(book, lookup.in_trash(book, name)))
            )

    @contextmanager
    def _request(self, *, writes: bool = False) -> Iterator[Request]:
        messages: builtins.list[str] = []
        try:
            with request(self._book, messages.append, messages.append, writes=writes) as begun:
                yield begun
        finally:
            for message in messages:
                warnings.warn(message, RuntimeWarning, stacklevel=4)  # At the line that called the method.
