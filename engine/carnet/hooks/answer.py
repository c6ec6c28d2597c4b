"""Answering one hook event: following the agent to its checkout, and choosing the text to give it."""

from __future__ import annotations

import json
import math
import time
from contextlib import suppress
from dataclasses import replace

from carnet.errors import Busy, DiskError
from carnet.hooks.push import Pusher
from carnet.notebook import sessions
from carnet.notebook.book import Book
from carnet.programs import PROGRAMS
from carnet.programs.hook_events import HookEvent
from carnet.request import moves
from carnet.request.steps import Tell, request
from carnet.serve.briefing import HOOK_LIMIT
from carnet.store.disk import SHORT_LOCK_TIMEOUT

_BRIEFED = ("start", "compacted", "subagent")
_TIMEOUT, _BRIEFING_TIMEOUT = 1.5, 8.0
_ROOM_FOR_HINTS = 2_000
_STEP = 0.25
"""For how many seconds at a time a running server reads notes that are new to it."""


def timeout(event: HookEvent) -> float:
    """After how many seconds a running server lets the agent go on without an answer."""
    return _BRIEFING_TIMEOUT if event.kind in _BRIEFED else _TIMEOUT


def reply(book: Book, agent: str, event: HookEvent, deadline: float | None = None) -> str:
    """What the hook prints, in that agent's format. Mostly it is nothing.

    A process that keeps the notebook in sync gives the `deadline`, on the monotonic clock.
    """
    if not book.actor.is_agent:  # Whoever runs a hook is an agent, with a session or without.
        book.actor = replace(book.actor, label=agent, is_agent=True)
    text = answer(book, event, deadline=deadline)
    return json.dumps(PROGRAMS[agent].hooks.reply(event, text), ensure_ascii=False) if text else ""


def answer(
    book: Book,
    event: HookEvent,
    on_problem: Tell = lambda _: None,
    limit: int = HOOK_LIMIT,
    deadline: float | None = None,
) -> str:
    """The text to add to the agent's conversation. A briefing has at most `limit` characters."""
    book.reload()
    if event.cwd:
        # A subagent may have a worktree of its own, while the session's agent works on where it was.
        if not event.subagent:
            moves.move_session(book, event.cwd, on_problem)
        moves.work_in(book, event.cwd)
    if event.next_call:
        return ""
    pusher, limit, parts = Pusher(book, event), min(limit, HOOK_LIMIT), []
    with book.without_looking_for_gone():
        if event.kind in _BRIEFED:
            return _briefing(book, event, pusher, on_problem, limit)
        if pusher.lacks_briefing and event.takes_text:  # The compaction's own event could add no text.
            parts.append(_briefing(book, event, pusher, on_problem, limit - _ROOM_FOR_HINTS))
        if book.project.settings.push:
            from carnet.cues import choice

            if deadline is not None:
                choice.limit_time(book, _STEP)
            with book.lock_timeout(0), request(book, on_problem, sync=deadline is None):
                parts.append(pusher.text(lambda: time.monotonic() < (deadline or math.inf)))
    return "\n\n".join(filter(None, parts))


def _briefing(book: Book, event: HookEvent, pusher: Pusher, on_problem: Tell, limit: int) -> str:
    with request(book, on_problem) as asked:
        pusher.start_again()
        is_subagent = bool(event.subagent) or event.kind == "subagent"
        if event.conversation and not is_subagent:
            with suppress(Busy, DiskError), book.lock_timeout(SHORT_LOCK_TIMEOUT):
                sessions.note_conversation(book, book.actor.session, event.conversation)
        if not event.takes_text:
            return ""
        return asked.briefing(
            limit, reader=pusher.reader, counts_bytes=event.counts_bytes, for_subagent=is_subagent
        )


def prepare(book: Book) -> bool:
    """Load a little of what choosing notes needs. Call it until it returns True, answering events between."""
    from carnet.cues import choice

    if not book.project.settings.push:
        return True
    with book.without_looking_for_gone(), request(book, lambda _: None, sync=False):
        choice.limit_time(book, _STEP)
        return choice.prepare(book)
