"""Answering the hook that an agent's program runs when a conversation starts."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

from carnet.errors import Busy, DiskError
from carnet.notebook import sessions
from carnet.notebook.book import Book
from carnet.request.steps import Tell, request
from carnet.serve.briefing import HOOK_LIMIT
from carnet.store.disk import SHORT_LOCK_TIMEOUT


def session_start(book: Book, event: Mapping[str, object], limit: int, on_problem: Tell) -> dict[str, object]:
    """The hook's reply, which holds the briefing. It also records the conversation's id, for resuming."""
    with request(book, on_problem) as asked:
        text = asked.briefing(min(limit, HOOK_LIMIT))
        if isinstance(conversation := event.get("session_id"), str):
            with suppress(Busy, DiskError), book.lock_timeout(SHORT_LOCK_TIMEOUT):
                sessions.note_conversation(book, book.actor.session, conversation)
    return {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": text}}
