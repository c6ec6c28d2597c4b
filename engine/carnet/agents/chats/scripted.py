"""A chat made from a script and not from an agent's transcript, for the demo."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from carnet.notebook import sessions
from carnet.notebook.book import Book
from carnet.store.chat_model import AGENT, PERSON, Chat, Message, Run


def add_chat(book: Book, session_id: str, chat_id: str, turns: Sequence[str]) -> None:
    """The person and the agent take turns. Its command is no real one, so resuming it starts no agent."""
    session, table, now = sessions.find(book, session_id), book.ledger.chats, book.clock()
    agent = session.agent
    messages = [
        Message(str(number), AGENT if number % 2 else PERSON, now + 60 * number, text)
        for number, text in enumerate(turns)
    ]
    with book.writing():
        book.ledger.sessions.put(replace(session, conversation=chat_id))
        table.open_run(Run(session_id, agent, f"scripted-{agent}", book.actor.checkout, {}))
        table.add(Chat(chat_id, agent, chat_id, agent, session_id, session.started, now))
        table.link(session_id, chat_id, session.started)
        table.adopt(session_id, chat_id, chat_id)
        table.set_messages(chat_id, messages)
        table.close_run(session_id)
