"""Finding, reading and clearing chats. They are a person's: no agent gets to any of this."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from carnet.agents.chats import run_records
from carnet.errors import Invalid, NotFound
from carnet.notebook.book import Book
from carnet.notes.model import Note
from carnet.store import backups
from carnet.store.chat_model import Chat, Message

_ACT = "read chats"
_ACCENTS = re.compile("[\u0300-\u036f]")
_EXCERPT = 160


@dataclass(frozen=True)
class Listed:
    chat: Chat
    folder: Path
    running: str
    """The session that is in it now, if there is one."""
    excerpt: str = ""
    """From the message that a search found."""


@dataclass(frozen=True)
class Page:
    listed: Listed
    messages: list[Message]
    notes: list[Note]
    """The live ones that it wrote a revision of."""
    sessions: list[str]
    absence: str
    """Why messages are missing, if any are."""


def latest(book: Book, limit: int, *, also: str = "") -> list[Listed]:
    """`also` is the id of a chat to list however old it is."""
    book.require_person(_ACT)
    chats = book.ledger.chats.latest(limit)
    if also and all(chat.id != also for chat in chats) and (older := book.ledger.chats.get(also)):
        chats.append(older)
    return [listed(book, chat) for chat in chats]


def find(book: Book, typed: str) -> Chat:
    """By its id, a start of it that no other has, or the agent's own id."""
    book.require_person(_ACT)
    typed = typed.strip()
    found = book.ledger.chats.matching(typed) if re.fullmatch(r"[\w.-]+", typed, re.ASCII) else []
    if len(found) > 1:
        raise Invalid(f"Several chats have an id that starts with {typed!r}. Give more of it.")
    if not found:
        raise NotFound("chat", typed, "`carnet chat list` lists them.")
    return found[0]


def listed(book: Book, chat: Chat, excerpt: str = "") -> Listed:
    table = book.ledger.chats
    first = table.run(chat.first_session)
    sessions = filter(None, map(book.ledger.sessions.get, table.sessions(chat.id)))
    inside = (each.id for each in sessions if each.ended is None and each.conversation == chat.conversation)
    return Listed(chat, first.folder if first else book.actor.checkout, next(inside, ""), excerpt)


def page(book: Book, chat: Chat) -> Page:
    book.require_person(_ACT)
    sessions, about = book.ledger.chats.sessions(chat.id), listed(book, chat)
    touched = {note.id: note for session in sessions for note in book.ledger.notes.touched_in(session)}
    notes = [note for note in touched.values() if note.trashed is None and chat.id in _writers(book, note)]
    return Page(about, book.ledger.chats.messages(chat.id), notes, sessions, _absence(book, about))


def of_note(book: Book, note: Note) -> Chat | None:
    """The chat that wrote the note's text or, if it has since been changed outside any, the last that did."""
    if book.actor.is_agent or note.is_global:
        return None
    return next(filter(None, map(book.ledger.chats.get, _writers(book, note))), None)


def search(book: Book, query: str, limit: int) -> list[Listed]:
    """The newest chats in which one message has all of the words. There is no index to hold erased text."""
    book.require_person(_ACT)
    words, found = _folded(query).split(), list[Listed]()
    for chat_id, messages in book.ledger.chats.texts() if words else ():
        text = next((each.text for each in messages if _has_all(each.text, words)), None)
        if text and (chat := book.ledger.chats.get(chat_id)):
            found.append(listed(book, chat, _excerpt(text, words[0])))
            if len(found) >= limit:
                break
    return found


def matches(message: Message, query: str) -> bool:
    return bool(words := _folded(query).split()) and _has_all(message.text, words)


def _has_all(text: str, words: list[str]) -> bool:
    return all(map(_folded(text).__contains__, words))


def clear(book: Book, chat: Chat | None) -> int:
    """Erase our record and copy of one chat, or of all. The agent's own files are never touched."""
    book.require_person("clear chats")
    with book.locked():
        backups.discard(book.layout, [chat.id if chat else ""])
        book.outdate_backups()
        with book.writing():
            return book.ledger.chats.erase(chat.id if chat else None)


def _writers(book: Book, note: Note) -> list[str]:
    """The chat of each revision that was written in one, newest first."""
    table, found = book.ledger.chats, []
    for revision in reversed(book.ledger.notes.revisions(note.id)):
        if (run := table.run(revision.session)) and (session := book.ledger.sessions.get(run.session)):
            run_records.adopt(book, run, session)
            links = table.links(run.session)
            earlier = [link for link in links if link[1] <= revision.time] or links[:1]
            found += [chat for _, _, chat in earlier[-1:] if chat]
    return found


def _absence(book: Book, about: Listed) -> str:
    from carnet.programs import PROGRAMS

    program = PROGRAMS[about.chat.program]
    if not program.chats.transcript:
        return f"Carnet does not copy {program.title}'s messages."
    if about.chat.problem:
        return f"Messages are missing: {about.chat.problem}."
    if not book.project.settings.keep_chats:
        return "Messages are not copied while the setting keep_chats is off."
    if about.running:
        return "New messages are copied when the run ends."
    return "" if about.chat.messages else "No message was copied. They are when its next run ends."


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold()


def _excerpt(text: str, word: str) -> str:
    pieces = text.split()
    first = next((place for place, piece in enumerate(pieces) if word in _folded(piece)), 0)
    start = max(0, first - 2)
    return "…" * bool(start) + " ".join(pieces[start : start + _EXCERPT])[:_EXCERPT]
