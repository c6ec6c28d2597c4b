"""Pushing notes into a conversation: each once, within a budget, and only on a strong cue.

`cues/` chooses the notes. This module knows what the conversation has been given and has done.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from hashlib import sha256

from carnet.cues.model import Cue, Match
from carnet.hooks import hint
from carnet.notebook import checks
from carnet.notebook.book import Book
from carnet.programs.hook_events import HookEvent
from carnet.serve import usage
from carnet.store.model import Event, Push
from carnet.store.push_log import Conversation, PushLog

NOTES_AN_EVENT = 2
BUDGET = 12_000
"""The most characters of notes that one conversation is pushed between two compactions."""
_MOST_PATHS = 20
_KEPT_FAILING = 2
_ROUNDING = 0.001
# What an agent adds to a command only to see more or less of its output.
_OUTPUT_HANDLING = re.compile(r"2>&1|\| ?(?:head|tail)\b[^|;&]*")


def cues_of(event: HookEvent, paths: list[str]) -> list[Cue]:
    """What to choose notes for, in order. `paths` are the project's files that the event is about."""
    cues, has_error = [], event.kind == "failure" and bool(event.output)
    if has_error:
        cues.append(Cue("failure", event.output, event.command))
    elif event.output and event.may_have_failed:
        cues.append(Cue("failure", event.output, event.command, only_triggers=True))
    if event.command:
        cues.append(Cue("command", event.command, has_failed=has_error))
    if event.kind == "prompt":
        cues.append(Cue("prompt", event.prompt))
    return [*cues, *(Cue("file", path) for path in paths)]


class Pusher:
    """Answers one event of one conversation. A subagent counts as a conversation of its own."""

    def __init__(self, book: Book, event: HookEvent) -> None:
        self._book, self._event, self._log = book, event, PushLog(book.usage)
        self._moments = book.project.settings.push.split(",")
        key = _hashed(event.conversation or book.actor.session, event.subagent)
        self._stored = self._log.conversation(key)
        self._conversation = self._stored or Conversation(key, book.clock(), book.ledger.events.last_id())
        self.reader = key if event.subagent or not book.actor.session else book.actor.session
        """Under which name what it is given is recorded, so that it can be told when that changes."""

    @property
    def lacks_briefing(self) -> bool:
        return self._conversation.lacks_briefing

    def start_again(self) -> None:
        """The conversation has begun or been compacted, and holds none of what was pushed before."""
        if self._event.kind == "compacted":
            self._conversation = self._conversation._replace(since=self._book.clock())
        self._conversation = self._conversation._replace(lacks_briefing=not self._event.takes_text)
        self._save()

    def text(self, is_awaited: Callable[[], bool]) -> str:
        """What to add. Nothing is recorded as given unless the agent still waits for the answer."""
        book, event = self._book, self._event
        paths = self._paths()
        news = self._news()
        found = [*self._matches(paths), *(("news", match) for match in news)]
        if paths and "news" in self._moments:
            self._log.touch(self._conversation, paths)
        is_mended = self._count_outcome()
        if not (event.takes_text and is_awaited()):
            self._conversation = self._stored or self._conversation
            self._save()
            return ""
        lines = usage.notices(book, self.reader, NOTES_AN_EVENT) if "news" in self._moments else []
        fresh = self._not_yet_given(found)
        room = NOTES_AN_EVENT - len(lines)
        lines += self._push(fresh[:room])
        if self._stored and any(kind == "news" for kind, _ in fresh[room:]):  # It waits for room.
            self._conversation = self._conversation._replace(last_event=self._stored.last_event)
        if is_mended and not (self._conversation.has_saved or self._conversation.was_invited):
            self._conversation = self._conversation._replace(was_invited=True)
            lines.append(hint.INVITE)
        self._save()
        return hint.framed(lines)

    def _paths(self) -> list[str]:
        """The project's files that the event is about."""
        from carnet.evidence import specs

        book, event = self._book, self._event
        tree, bases = book.tree(), [event.cwd or book.actor.checkout]
        places = (specs.places(tree, path, bases) for path in event.paths[:_MOST_PATHS])
        return [found[0] for found in places if found and found[0] and found[0].isprintable()]

    def _matches(self, paths: list[str]) -> Iterator[tuple[str, Match]]:
        from carnet.cues import choice

        for cue in cues_of(self._event, paths):
            if cue.kind in self._moments and self._event.takes_text:
                yield from ((cue.kind, match) for match in choice.choose(self._book, cue))

    def _news(self) -> list[Match]:
        """What others have written since the last event, about the files that this conversation touched."""
        book, seen = self._book, self._conversation.last_event
        if not (events := book.ledger.events.latest(after=seen)):
            return []
        writes = [each for each in events if each.kind in ("added", "replaced", "pending")]
        has_saved = self._conversation.has_saved or any(map(self._is_own, writes))
        self._conversation = self._conversation._replace(last_event=events[-1].id, has_saved=has_saved)
        others = {each.note for each in writes if not (each.session and each.session == book.actor.session)}
        if not (others and "news" in self._moments and (touched := self._log.touched(self._conversation))):
            return []
        from carnet.cues import choice

        notes = [note for note in checks.checked_notes(book).notes if note.id in others and not note.imported]
        return choice.is_about(book, [note for note in notes if note.freshness != "stale"], touched)

    def _is_own(self, write: Event) -> bool:
        """Without `carnet run`, a hook does not know the session of its agent's MCP server."""
        actor = self._book.actor
        return write.session == actor.session if actor.session else write.agent == actor.label

    def _count_outcome(self) -> bool:
        """Keep count of a command's failures. Returns whether one that kept failing has just worked."""
        event = self._event
        if not (event.command and event.has_run and "invite" in self._moments):
            return False
        command = _hashed(self._conversation.id, *_OUTPUT_HANDLING.sub("", event.command).split())[:8]
        if event.kind == "failure":
            self._log.count_failure(self._conversation, command)
            return False
        return self._log.take_failures(self._conversation, command) >= _KEPT_FAILING

    def _not_yet_given(self, found: list[tuple[str, Match]]) -> list[tuple[str, Match]]:
        """Those that are not muted, whose present text the conversation lacks, and that fit its budget."""
        if not found:
            return []
        book, since = self._book, self._conversation.since
        pushed, muted = self._log.pushed_to(self._conversation), book.ledger.mutes.every()
        # A failure has its command as a second cue, which must not bring back a note muted on the first.
        silent = {match.note.id for kind, match in found if (match.note.id, kind, match.on) in muted}
        fresh: dict[str, tuple[str, Match]] = {}
        for kind, match in found:
            note = match.note
            is_own = note.session == self.reader and note.updated >= since
            is_held = any(each == note.id and time >= note.arrived - _ROUNDING for each, time, _ in pushed)
            if not (is_own or is_held or note.id in silent):
                fresh.setdefault(note.id, (kind, match))
        return list(fresh.values())[: max(0, BUDGET - sum(size for _, _, size in pushed)) // hint.ROOM]

    def _push(self, chosen: list[tuple[str, Match]]) -> list[str]:
        book, now = self._book, self._book.clock()
        lines = [hint.note_line(match, now, is_news=kind == "news") for kind, match in chosen]
        if chosen:
            pushes = (
                Push(now, book.actor.session, book.actor.label, m.note.id, kind, m.on) for kind, m in chosen
            )
            self._log.add(self._conversation, zip(pushes, map(len, lines), strict=True))
            usage.served(book, [match.note for _, match in chosen], reader=self.reader)
        return lines

    def _save(self) -> None:
        if self._stored is None:
            self._log.drop_old(self._book.clock())
        if self._conversation != self._stored:
            self._log.put(self._conversation)
        self._stored = self._conversation


def _hashed(*parts: str) -> str:
    return sha256(" ".join(parts).encode(errors="replace")).hexdigest()[:16]
