"""Copying a chat's messages from the agent's transcript: screened, within limits, and each only once."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from carnet.gate.secrets import masks
from carnet.notebook.book import Book
from carnet.notes.text import storable
from carnet.programs import PROGRAMS
from carnet.programs.transcripts import NotUnderstood
from carnet.store import disk
from carnet.store.chat_model import Chat, Message
from carnet.store.ledger.chat_table import SECRET

MESSAGE_CHARACTERS = 16_000
SCREENED_CHARACTERS = 250_000
CHAT_MESSAGES = 1_000
CHAT_CHARACTERS = 1_000_000
PROJECT_CHATS = 1_000
PROJECT_BYTES = 16 << 20

_CUT = "\n[The rest was not kept.]"


def copy(book: Book, chat: Chat, folder: Path, environ: Mapping[str, str]) -> list[str]:
    """Returns a warning if the transcript cannot be read. Raises `ScreenUnavailable`, having kept nothing."""
    program = PROGRAMS[chat.program]
    if not program.chats.transcript:
        return []
    try:
        if (found := program.chats.transcript(environ, folder, chat.conversation)) is not None:
            _merge(book, chat.id, _distinct(found))
            return []
        problem = f"{program.title} left no transcript"
    except NotUnderstood:
        problem = f"{program.title}'s transcript is in a format that Carnet does not understand"
    except OSError as error:
        problem = f"{program.title}'s transcript cannot be read ({error.strerror})"
    with book.writing():
        book.ledger.chats.set_problem(chat.id, problem)
    return [f"The messages of chat {chat.id} were not copied: {problem}. Resuming does not need them."]


def _distinct(messages: Iterable[Message]) -> list[Message]:
    """The messages that have text, one for each id. A later one replaces an earlier with the same id."""
    found = {}
    for message in messages:
        if text := storable(message.text).strip():
            # An id is the transcript's text too, and is not screened.
            key = hashlib.blake2b(storable(message.key).encode(), digest_size=8).hexdigest()
            found[key] = replace(message, key=key, text=text)
    return list(found.values())


def _merge(book: Book, chat_id: str, said: Sequence[Message]) -> None:
    """Add the messages to our copy. Those that the agent has since dropped from its transcript stay."""
    table = book.ledger.chats
    while True:
        secrets, before = disk.signature_of(book.home.secrets), table.messages(chat_id)
        known = {message.key: message for message in before}
        wanted = _within_limits(said)
        screened = {
            each.key: each if known.get(each.key) == each else _screened(book, each) for each in wanted
        }
        left_out = {each.key for each in said} - screened.keys()
        merged = [each for each in (known | screened).values() if each.key not in left_out]
        kept = _within_limits(merged)
        with book.writing():
            # Screening is slow, so it is done without the lock, and again if a secret was stored meanwhile.
            if (secrets, before) != (disk.signature_of(book.home.secrets), table.messages(chat_id)):
                continue
            if table.get(chat_id):
                table.set_messages(chat_id, kept, len(left_out) + len(merged) - len(kept))
                table.set_problem(chat_id, "")
                _make_room(book)
            return


def _within_limits(messages: Sequence[Message]) -> list[Message]:
    """The first, which names the chat, and as many of the latest as fit."""
    latest, room = [], CHAT_CHARACTERS - MESSAGE_CHARACTERS
    for message in reversed(messages[1:][1 - CHAT_MESSAGES :]):
        if (room := room - min(len(message.text), MESSAGE_CHARACTERS)) < 0:
            break
        latest.append(message)
    return [*messages[:1], *reversed(latest)]


def _screened(book: Book, message: Message) -> Message:
    text = message.text
    if len(text) > SCREENED_CHARACTERS:
        return replace(message, text="", withheld="too long to screen")
    hit = book.screen.check(text)
    if hit and hit.is_unsure:  # Nobody can say what the strings are now, and the rest is worth keeping.
        for value in sorted(book.screen.suspects(text), key=len, reverse=True):
            text = masks.cut_out(text, value)
        hit = book.screen.check(text)
    if hit:
        return replace(message, text="", withheld=SECRET)
    if len(text) <= MESSAGE_CHARACTERS:
        return replace(message, text=text)
    # Never inside a word: half of a secret that is stored later would not be found.
    *words, _ = f"{text[: MESSAGE_CHARACTERS - len(_CUT)]}.".rsplit(maxsplit=1)
    return replace(message, text=("".join(words) + _CUT).strip())


def _make_room(book: Book) -> None:
    table, total = book.ledger.chats, 0
    for place, (chat_id, size) in enumerate(table.sizes()):
        if (total := total + size) > PROJECT_BYTES or place >= PROJECT_CHATS:
            table.set_messages(chat_id, [])
            table.set_problem(chat_id, "its messages made room for those of newer chats")
