"""Sessions: starting one, ending one, and clearing up after those that are over."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from carnet.errors import Invalid, NotFound, ScreenUnavailable, SecretFound
from carnet.notebook import receipts
from carnet.notebook.book import Book
from carnet.notes.model import REVIEWED, Actor
from carnet.notes.text import storable
from carnet.store import disk, folder_walk
from carnet.store.home import INBOX_VARIABLE, VIEW_VARIABLE
from carnet.store.model import Session
from carnet.store.repositories import repository_around

IDLE_LIMIT = 14 * 86_400
"""A session without a process ends once its inbox has been untouched for this long."""

_LABEL = r"\w[\w.+ -]{0,31}"
_UNKNOWN = "unknown"
_LONGEST_BRANCH = 250
_SHORTEST_SECRET = 9
"""Shorter names, such as the usual labels and branches, are spared the screen's start-up."""


def start(book: Book, label: str, *, pid: int | None = None, has_inbox: bool = True) -> Session:
    session = new(book, label, pid=pid, has_inbox=has_inbox)
    record(book, session)
    return session


def new(
    book: Book, label: str, *, pid: int | None = None, has_inbox: bool = True, review: bool = False
) -> Session:
    """A session that is not in the ledger yet. Making one needs neither the lock nor room on the disk.

    With `review` its changes wait in Pending, as do those of any session that it starts.
    """
    book.require_on()
    label = label.strip()
    if not re.fullmatch(_LABEL, label):
        raise Invalid("An agent's label has 1 to 32 letters, digits, spaces or . + - _, as in codex-2.")
    if len(label) >= _SHORTEST_SECRET and (hit := book.screen.check(label)):
        raise SecretFound(hit.rule, None, "label")
    ending = REVIEWED if review or book.actor.is_reviewed else ""
    # The label is in the id so that an inbox names its author even if the ledger is lost.
    while book.ledger.sessions.get(session_id := f"{label.replace(' ', '~')}-{disk.token(3)}{ending}"):
        pass
    actor, host = book.actor, os.uname().nodename
    session = Session(session_id, label, actor.checkout, book.clock(), None, host, pid, actor.folder)
    pane = re.fullmatch(r"%\d{1,9}", os.environ.get("TMUX_PANE", ""))
    return replace(
        session, has_inbox=has_inbox, pane=pane[0] if pane else "", branch=branch_in(book, actor.checkout)
    )


def branch_in(book: Book, checkout: Path) -> str:
    """The branch that is checked out there, if its name may be stored."""
    from carnet.evidence.refs import Refs

    repository = repository_around(checkout)
    try:
        return screened_branch(book, Refs(repository).working_branch) if repository else ""
    except ScreenUnavailable:
        return ""


def screened_branch(book: Book, name: str) -> str:
    """The name, or "" if it cannot be shown or may hold a secret."""
    is_safe = name.isprintable() and len(name) <= _LONGEST_BRANCH
    return name if is_safe and (len(name) < _SHORTEST_SECRET or not book.screen.check(name)) else ""


def record(book: Book, session: Session) -> None:
    """Put a new session in the ledger, and make its inbox."""
    with book.writing():
        book.ledger.sessions.put(session)
        if session.has_inbox:
            make_inbox(book, session)


def record_if_unknown(book: Book, author: Actor) -> None:
    """Record an inbox's session that a stuck lock or a full disk kept out, so that it can be undone."""
    if author.session and not book.ledger.sessions.get(author.session):
        book.ledger.sessions.put(Session(author.session, author.label, author.checkout, book.clock()))


def move(book: Book, session_id: str, checkout: Path, folder: Path) -> None:
    """Record that the session now works in that folder of another checkout."""
    _amend(book, session_id, checkout=checkout, folder=folder, branch=branch_in(book, checkout))


def label_from(program: str) -> str:
    found = re.search(_LABEL, Path(program).name)
    return found[0].strip() if found else "agent"


def label_in(session_id: str) -> str:
    found = re.fullmatch(rf"({_LABEL})-[0-9a-f]{{6}}", session_id.removesuffix(REVIEWED).replace("~", " "))
    return found[1] if found else _UNKNOWN


def find(book: Book, typed: str) -> Session:
    """By its id, or by a part that only one id has."""
    typed = storable(typed).strip()
    if session := book.ledger.sessions.get(typed):
        return session
    found = [each for each in book.ledger.sessions.every() if typed and typed in each.id]
    if len(found) > 1:
        raise Invalid(f"{len(found)} sessions match {typed[:40]!r}. `carnet session list` gives their ids.")
    if not found:
        raise NotFound("session", typed, "`carnet session list` lists them.")
    return found[0]


def author_of(book: Book, inbox: str) -> Actor:
    """Who writes to the inbox of that name."""
    if session := book.ledger.sessions.get(inbox):
        here = book.project.paths_here.get(session.checkout)
        if here is None:
            return session.actor
        folder = session.folder or session.checkout
        inside = folder.relative_to(session.checkout) if folder.is_relative_to(session.checkout) else ""
        return replace(session.actor, checkout=here, folder=here / inside)
    label = label_in(inbox)
    return Actor(label, book.project.folders[0], "" if label == _UNKNOWN else inbox, is_agent=True)


def variables(book: Book, session: Session) -> dict[str, str]:
    """The session's two environment variables. It makes the link that the first one names."""
    return {
        VIEW_VARIABLE: f"{link_view(book, session)}/",  # Without the slash, `find` would not follow the link.
        INBOX_VARIABLE: str(book.layout.inbox(session.id)),
    }


def link_view(book: Book, session: Session) -> Path:
    """Make the session's link to its view, and return it. If there can be no link, return the view."""
    link = book.layout.link(session.id)
    with suppress(OSError):
        disk.make_folder(book.layout.links)
        link.symlink_to(book.layout.link_target(session.checkout))
    return link if os.path.islink(link) else book.layout.view(session.checkout)  # noqa: PTH114 (never raises)


def follow(book: Book, session: Session, pid: int) -> None:
    """Let the session live as long as that process does. It is recorded now if it could not be before."""
    with book.writing():
        known = book.ledger.sessions.get(session.id)
        record(book, replace(known if known and known.pid else session, pid=pid))


def note_conversation(book: Book, session_id: str, conversation: str) -> None:
    """Record the agent's own id for the run. What does not look like an id is ignored."""
    if re.fullmatch(r"\w[\w.-]{0,99}", conversation, re.ASCII):
        _amend(book, session_id, conversation=conversation)


def end(book: Book, session: Session) -> None:
    _amend(book, session.id, ended=book.clock())


def _amend(book: Book, session_id: str, **changes: Any) -> None:
    with book.writing():
        if session := book.ledger.sessions.get(session_id):
            book.ledger.sessions.put(replace(session, **changes))


def tidy(book: Book) -> None:
    """End the sessions that are over and remove their inboxes once empty; give a live one its inbox back."""
    for session in book.ledger.sessions.live():
        if _is_over(book, session):
            end(book, session)
        elif session.has_inbox and not book.layout.inbox(session.id).is_dir():
            _give_inbox_back(book, session)
    for entry in disk.entries(book.layout.scratch):
        if (owner := book.ledger.sessions.get(entry.name)) and owner.ended:
            disk.remove(Path(entry.path))
    if _abandoned(book):
        with book.locked():
            for inbox in _abandoned(book):
                _remove_if_empty(inbox)


def _abandoned(book: Book) -> list[Path]:
    folders = [entry for entry in disk.entries(book.layout.inboxes) if entry.is_dir(follow_symlinks=False)]
    live = {session.id for session in book.ledger.sessions.live()}
    found = []
    for folder in (each for each in folders if each.name not in live):
        # The ledger may have lost a running session; then only long silence says that it has ended.
        if book.ledger.sessions.get(folder.name) or _is_idle(book, Path(folder.path), 0):
            found.append(Path(folder.path))
    return found


def make_inbox(book: Book, session: Session) -> None:
    disk.make_folder(book.layout.inboxes)
    with suppress(FileExistsError):  # Something else has its name; intake moves that to Refused.
        disk.make_folder(book.layout.inbox(session.id))


def _give_inbox_back(book: Book, session: Session) -> None:
    with book.writing():
        if not os.path.lexists(book.layout.inbox(session.id)):
            make_inbox(book, session)
            detail = (
                f"the inbox of {session.id} was gone, with any file that waited in it, and was made again"
            )
            book.record("recovered", Actor("carnet", session.checkout), detail=detail)


def _is_over(book: Book, session: Session) -> bool:
    if session.pid is None or session.host != os.uname().nodename:
        return _is_idle(book, book.layout.inbox(session.id), session.started)
    try:
        os.kill(session.pid, 0)
    except (ProcessLookupError, PermissionError):
        return True
    return False


def _is_idle(book: Book, inbox: Path, since: float) -> bool:
    with suppress(OSError):
        since = max(since, inbox.stat().st_mtime)
    return book.clock() - since > IDLE_LIMIT


def _remove_if_empty(inbox: Path) -> None:
    # Only rmdir is used, which fails rather than take a file that has just arrived.
    with suppress(OSError):
        for entry in folder_walk.bottom_up(inbox):
            if entry.is_folder:
                with suppress(OSError):
                    entry.remove()
        if [entry.name for entry in disk.entries(inbox)] == [receipts.FILE]:
            (inbox / receipts.FILE).unlink()
        inbox.rmdir()
