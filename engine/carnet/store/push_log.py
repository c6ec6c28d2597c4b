"""What hooks remember of each conversation, and the notes that they pushed. It is kept in `usage.sqlite`.

No prompt, command or output is kept: a conversation and a failed command are known only by a hash.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from carnet.store.model import Push
from carnet.store.usage_log import Usage

_KEPT_FOR = 30 * 86_400


class Conversation(NamedTuple):
    id: str
    since: float
    """When it began, or was last compacted. It no longer holds what it was given before."""
    last_event: int
    """The id of the last event of the ledger that has been looked at for news."""
    has_saved: bool = False
    was_invited: bool = False
    lacks_briefing: bool = False
    """It was compacted at an event that could add no text."""


class PushLog:
    def __init__(self, usage: Usage) -> None:
        self._usage = usage

    def conversation(self, key: str) -> Conversation | None:
        rows = self._usage.read("SELECT * FROM conversation WHERE id = ?", key)
        return Conversation(*rows[0]) if rows else None

    def put(self, conversation: Conversation) -> None:
        self._usage.run([("INSERT OR REPLACE INTO conversation VALUES (?, ?, ?, ?, ?, ?)", conversation)])

    def drop_old(self, now: float) -> None:
        old, before = "SELECT id FROM conversation WHERE since < ?", (now - _KEPT_FOR,)
        deletions = [f"DELETE FROM {each} WHERE conversation IN ({old})" for each in ("touched", "failure")]
        deletions += ["DELETE FROM push WHERE time < ?", "DELETE FROM conversation WHERE since < ?"]
        self._usage.run([(each, before) for each in deletions])

    def pushed_to(self, conversation: Conversation) -> list[tuple[str, float, int]]:
        """The pushes since it was last compacted: each note's id, the time, and the characters it took."""
        query = "SELECT note, time, size FROM push WHERE conversation = ? AND time >= ?"
        return self._usage.read(query, conversation.id, conversation.since)

    def add(self, conversation: Conversation, pushes: Iterable[tuple[Push, int]]) -> None:
        insert = "INSERT INTO push VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        self._usage.run([(insert, (conversation.id, size, *vars(push).values())) for push, size in pushes])

    def latest(self, limit: int, session: str | None = None) -> list[Push]:
        """The latest first; those of one session, or of all."""
        query = (
            "SELECT time, session, agent, note, kind, cue FROM push WHERE session = coalesce(?, session) "
            "ORDER BY rowid DESC LIMIT ?"
        )
        return [Push(*row) for row in self._usage.read(query, session, limit)]

    def erase_cues(self, notes: Iterable[str]) -> None:
        """A cue is taken from its note's text, so it goes when any of that text is erased."""
        if self.latest(1):
            self._usage.run([("UPDATE push SET cue = '' WHERE note = ?", (note,)) for note in notes])

    def touch(self, conversation: Conversation, paths: Sequence[str]) -> None:
        self._usage.run(
            [("INSERT OR IGNORE INTO touched VALUES (?, ?)", (conversation.id, p)) for p in paths]
        )

    def touched(self, conversation: Conversation) -> list[str]:
        rows = self._usage.read("SELECT path FROM touched WHERE conversation = ?", conversation.id)
        return [path for (path,) in rows]

    def count_failure(self, conversation: Conversation, command: str) -> None:
        count = (
            "INSERT INTO failure VALUES (?, ?, 1) "
            "ON CONFLICT (conversation, command) DO UPDATE SET times = times + 1"
        )
        self._usage.run([(count, (conversation.id, command))])

    def take_failures(self, conversation: Conversation, command: str) -> int:
        """How often the command has failed since it last worked. The count starts again."""
        where, key = "FROM failure WHERE conversation = ? AND command = ?", (conversation.id, command)
        if rows := self._usage.read(f"SELECT times {where}", *key):
            self._usage.run([(f"DELETE {where}", key)])
        return int(rows[0][0]) if rows else 0
