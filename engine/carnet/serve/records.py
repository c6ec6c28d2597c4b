"""Notes as programs get them. The fields are the API's attributes and the JSON's keys: a promise."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from carnet.notebook import lookup
from carnet.notebook.book import Book
from carnet.notes import authors, model, properties, triggers
from carnet.notes.graph import Link


@dataclass(frozen=True)
class Note:
    """A note without its text."""

    name: str
    type: str
    description: str
    author: str
    freshness: str
    """`fresh`, `aging` or `stale`."""
    reason: str | None
    """Why it is not fresh."""
    revision: int
    path: Path | None
    """Its file. An agent is not told that of a stale note."""
    pinned: bool
    updated: datetime
    files: tuple[str, ...]
    commit: str | None
    """The commit that it was learned at."""
    scope: str | None
    """The sub-repository of its anchors, in a hub."""
    is_global: bool
    branch: str | None = field(default=None, kw_only=True)
    """The branch that it was written on."""
    unmerged: bool = field(default=False, kw_only=True)
    """Whether it comes from work that this checkout does not have."""
    gone: tuple[str, ...] = field(default=(), kw_only=True)
    """What its text names that has left the code since."""
    renamed: dict[str, str] = field(default_factory=dict, kw_only=True, hash=False)
    """The new name of each path in `gone` that has one."""
    locked: bool = field(default=False, kw_only=True)
    """Whether an agent's change to it waits for a person."""
    disputed_by: tuple[str, ...] = field(default=(), kw_only=True)
    """The names of the notes that seem to contradict it."""
    shared_by: str | None = field(default=None, kw_only=True)
    """The teammate whose commit brought its text; None unless it came through git."""


@dataclass(frozen=True)
class Page(Note):
    """A note with its text and links."""

    body: str
    links_out: tuple[Link, ...]
    links_in: tuple[str, ...]
    triggers: tuple[str, ...] = field(default=(), kw_only=True)
    """The error texts, commands and path globs on which it is pushed to an agent."""
    properties: tuple[str, ...] = field(default=(), kw_only=True)
    """What else its frontmatter says, a line for each key, such as `tags: redis, cache`."""


@dataclass(frozen=True)
class Revision:
    """One text that a note has had."""

    revision: int
    author: str
    time: datetime
    name: str
    body: str
    branch: str | None = None
    shared_by: str | None = None


def moment(time: float) -> datetime:
    return datetime.fromtimestamp(int(time), UTC)


def note_record(book: Book, note: model.CheckedNote) -> Note:
    author = authors.writer_in(note.author)
    what = (note.name, note.type, note.description, author, note.freshness, note.reason, note.revision)
    rests_on = (note.files, note.evidence.commit or None, note.evidence.scope or None, note.is_global)
    path = None if book.actor.is_agent and note.freshness == "stale" else book.path(note)
    return Note(
        *what,
        path,
        note.pinned,
        moment(note.updated),
        *rests_on,
        branch=note.evidence.branch or None,
        unmerged=note.unmerged,
        gone=note.gone,
        renamed=dict(note.renamed),
        locked=note.locked,
        disputed_by=note.disputed_by,
        shared_by=authors.sharer_in(note.author),
    )


def page_record(book: Book, page: lookup.Page) -> Page:
    head = vars(note_record(book, page.note))
    return Page(
        **head,
        body=page.content.body,
        links_out=page.links_out,
        links_in=page.links_in,
        triggers=triggers.of(page.content),
        properties=tuple(properties.lines(page.content)),
    )


def revision_record(revision: model.Revision) -> Revision:
    content = revision.content
    return Revision(
        revision.number,
        authors.writer_in(revision.author),
        moment(revision.time),
        content.name,
        content.body,
        revision.evidence.branch or None,
        authors.sharer_in(revision.author),
    )
