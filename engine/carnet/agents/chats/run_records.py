"""Turning runs into chats: at a run's start, at its end, and later for one whose launcher was killed."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from carnet.errors import ScreenUnavailable
from carnet.notebook import sessions
from carnet.notebook.book import Book
from carnet.store import disk
from carnet.store.chat_model import Chat, Run
from carnet.store.model import Session


def begin(book: Book, run: Run, conversation: str) -> None:
    """Record that a run began. `conversation` is empty if not yet known; the agent's hook may name it."""
    with book.writing():
        book.ledger.chats.open_run(run)
        if session := book.ledger.sessions.get(run.session):  # The hook may have been quicker than this.
            sessions.note_conversation(book, run.session, session.conversation or conversation)


def catch_up(book: Book, environ: Mapping[str, str], only: str = "") -> list[str]:
    """Record the chats of every open run, or of one session's, and close the runs that have ended.

    Returns the warnings. With no open run it costs one query.
    """
    if not only:
        book.require_person("use chats")
    warnings = []
    for run in book.ledger.chats.open_runs():
        if only in ("", run.session):
            try:
                warnings += _record_run(book, run, environ)
            except ScreenUnavailable as error:
                warnings.append(f"No message is kept until the secret screen can run: {error.cause}.")
    return list(dict.fromkeys(warnings))


def environment(run: Run, environ: Mapping[str, str]) -> dict[str, str]:
    """The environment, with the agent's own folder where it was in that run."""
    from carnet.programs import PROGRAMS

    choosing = PROGRAMS[run.program].chats.variables
    return {**{name: value for name, value in environ.items() if name not in choosing}, **run.variables}


def adopt(book: Book, run: Run, session: Session) -> None:
    """Make or find a chat for each conversation that the run has been in."""
    table = book.ledger.chats
    if all(chat is not None for _, _, chat in table.links(run.session)):
        return
    with book.writing():
        for conversation, since, linked in table.links(run.session):
            if linked is not None:
                continue
            if not (chat := table.of(run.program, conversation)):
                while table.get(chat_id := disk.token()):
                    pass
                chat = Chat(chat_id, run.program, conversation, session.agent, session.id, since, since)
                table.add(chat)
            table.touch(chat.id, since)
            table.adopt(run.session, conversation, chat.id)


def _record_run(book: Book, run: Run, environ: Mapping[str, str]) -> list[str]:
    from carnet.agents.chats import message_copies

    table, warnings = book.ledger.chats, []
    if session := book.ledger.sessions.get(run.session):
        environ = environment(run, environ)
        _link_from_files(book, run, session, environ)
        adopt(book, run, session)
        if session.ended is None:
            return []
        for chat in _real_chats(book, run, environ):
            with book.writing():
                table.touch(chat.id, session.ended)
            if book.project.settings.keep_chats:
                warnings += message_copies.copy(book, chat, run.folder, environ)
    with book.writing():
        table.close_run(run.session)
    return warnings


def _link_from_files(book: Book, run: Run, session: Session, environ: Mapping[str, str]) -> None:
    """Link the conversations that no hook told of, but that the agent's own files prove to be this run's."""
    from carnet.programs import PROGRAMS

    if not (traces := PROGRAMS[run.program].chats.traces):
        return
    table, inbox = book.ledger.chats, book.layout.inbox(session.id)
    anywhere = session.ended is not None and not table.links(session.id)
    found = traces(environ, inbox, session.started, session.ended, anywhere)
    for conversation, since in sorted(found, key=lambda each: each[1]):
        if conversation not in (known for known, _, _ in table.links(session.id)):
            with book.writing():
                table.link(session.id, conversation, since)
                if table.links(session.id)[-1][0] == conversation:
                    sessions.note_conversation(book, session.id, conversation)


def _real_chats(book: Book, run: Run, environ: Mapping[str, str]) -> list[Chat]:
    """The run's chats. New ones without a transcript were never used and are erased, unless all are such."""
    table = book.ledger.chats
    ids = dict.fromkeys(chat for _, _, chat in table.links(run.session) if chat)
    chats = list(filter(None, map(table.get, ids)))
    if len(chats) < 2:
        return chats
    new = [chat for chat in chats if table.sessions(chat.id) == [run.session]]
    empty = [chat for chat in new if not _has_transcript(chat, run.folder, environ)]
    if len(empty) == len(chats):
        return chats
    with book.writing():
        for chat in empty:
            table.erase(chat.id)
    return [chat for chat in chats if chat not in empty]


def _has_transcript(chat: Chat, folder: Path, environ: Mapping[str, str]) -> bool:
    from carnet.programs import PROGRAMS

    read = PROGRAMS[chat.program].chats.transcript
    try:
        return read is None or read(environ, folder, chat.conversation) is not None
    except OSError:
        return True
