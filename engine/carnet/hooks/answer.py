"""Answering one hook event: following the agent to its checkout, and choosing the text to give it."""

from __future__ import annotations

from contextlib import suppress

from carnet.errors import Busy, DiskError
from carnet.notebook import sessions
from carnet.notebook.book import Book
from carnet.programs.hook_events import HookEvent
from carnet.request import moves
from carnet.request.steps import Tell, request
from carnet.serve.briefing import HOOK_LIMIT
from carnet.store.disk import SHORT_LOCK_TIMEOUT


def answer(book: Book, event: HookEvent, on_problem: Tell = lambda _: None, limit: int = HOOK_LIMIT) -> str:
    """The text to add to the agent's conversation, in at most `limit` characters. Mostly there is none."""
    if event.cwd:
        # A subagent may have a worktree of its own, while the session's agent works on where it was.
        if not event.subagent:
            moves.move_session(book, event.cwd, on_problem)
        moves.work_in(book, event.cwd)
    if event.kind not in ("start", "compacted"):
        return ""
    with request(book, on_problem) as asked:
        text = asked.briefing(min(limit, HOOK_LIMIT))
        if event.conversation:
            with suppress(Busy, DiskError), book.lock_timeout(SHORT_LOCK_TIMEOUT):
                sessions.note_conversation(book, book.actor.session, event.conversation)
    return text
