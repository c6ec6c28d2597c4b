"""The ledger's record of chats, the runs that took part in them, and the messages that were kept."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import astuple
from pathlib import Path
from typing import Any

from carnet.store.chat_model import Chat, Message, Run
from carnet.store.faults import raise_if_unsupported
from carnet.store.ledger import Table, read_only

SECRET = "possible secret"


_STORED = "id, program, conversation, agent, first_session, started, updated, problem, dropped, messages"
_MESSAGE = "key, role, time, text, withheld"


def _chat(row: Any) -> Chat:
    values: list[Any] = [*row[:-1], " ".join((row[-1] or "").split())]
    return Chat(*values)


class ChatTable(Table):
    """A link says that a session was in a conversation from some time on. A trigger adds one whenever a
    run's `Session.conversation` changes. Its `chat` is null until it is adopted, and empty once cleared.
    """

    def _select(self, where: str, *values: object) -> list[Chat]:
        query = (
            f"SELECT {_STORED}, (SELECT title FROM chats WHERE chats.id = chat.id) FROM chat WHERE {where}"
        )
        return list(map(_chat, self._db.execute(query, values)))

    def get(self, chat_id: str) -> Chat | None:
        return next(iter(self._select("id = ?", chat_id)), None)

    def of(self, program: str, conversation: str) -> Chat | None:
        return next(iter(self._select("conversation = ? AND program = ?", conversation, program)), None)

    def matching(self, typed: str) -> list[Chat]:
        """Up to two whose id starts so, or whose conversation that is."""
        return self._select("(id >= ?1 AND id < ?1 || 'g') OR conversation = ?1 LIMIT 2", typed)

    def latest(self, limit: int) -> list[Chat]:
        return self._select("1 ORDER BY updated DESC LIMIT ?", limit)

    def count(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM chat").fetchone()[0])

    def add(self, chat: Chat) -> None:
        values = astuple(chat)[:-1]
        self._db.execute(f"INSERT INTO chat ({_STORED}) VALUES ({', '.join('?' * len(values))})", values)

    def touch(self, chat_id: str, time: float) -> None:
        self._db.execute("UPDATE chat SET updated = max(updated, ?) WHERE id = ?", (time, chat_id))

    def set_problem(self, chat_id: str, problem: str) -> None:
        self._db.execute("UPDATE chat SET problem = ? WHERE id = ?", (problem, chat_id))

    def erase(self, chat_id: str | None) -> int:
        """That chat, or with None all of them. Returns how many went."""
        self._db.execute("DELETE FROM chat_message WHERE chat = coalesce(?, chat)", (chat_id,))
        self._db.execute("UPDATE chat_link SET chat = '' WHERE chat = coalesce(?, chat)", (chat_id,))
        return self._db.execute("DELETE FROM chat WHERE id = coalesce(?, id)", (chat_id,)).rowcount

    def _runs(self, where: str, *values: object) -> list[Run]:
        query = f"SELECT session, program, command, folder, variables FROM chat_run WHERE {where}"
        return [
            Run(session, program, os.fsdecode(command), Path(os.fsdecode(folder)), json.loads(variables))
            for session, program, command, folder, variables in self._db.execute(query, values)
        ]

    def run(self, session: str) -> Run | None:
        return next(iter(self._runs("session = ?", session)), None)

    def open_runs(self) -> list[Run]:
        return self._runs("is_open")

    def open_run(self, run: Run) -> None:
        paths = (os.fsencode(run.command), os.fsencode(run.folder))
        values = (run.session, run.program, *paths, json.dumps(run.variables))
        self._db.execute("INSERT INTO chat_run VALUES (?, ?, ?, ?, ?, 1)", values)

    def close_run(self, session: str) -> None:
        self._db.execute("UPDATE chat_run SET is_open = 0 WHERE session = ?", (session,))

    def link(self, session: str, conversation: str, since: float) -> None:
        self._db.execute("INSERT INTO chat_link VALUES (?, ?, ?, NULL)", (session, conversation, since))

    def links(self, session: str) -> list[tuple[str, float, str | None]]:
        """Each one's conversation, time and chat, oldest first."""
        query = "SELECT conversation, since, chat FROM chat_link WHERE session = ? ORDER BY since, rowid"
        return self._db.execute(query, (session,)).fetchall()

    def adopt(self, session: str, conversation: str, chat_id: str) -> None:
        query = "UPDATE chat_link SET chat = ? WHERE session = ? AND conversation = ? AND chat IS NULL"
        self._db.execute(query, (chat_id, session, conversation))

    def sessions(self, chat_id: str) -> list[str]:
        query = "SELECT session FROM chat_link WHERE chat = ? GROUP BY session ORDER BY min(since)"
        return [session for (session,) in self._db.execute(query, (chat_id,))]

    def messages(self, chat_id: str) -> list[Message]:
        query = f"SELECT {_MESSAGE} FROM chat_message WHERE chat = ? ORDER BY number"
        return [Message(*row) for row in self._db.execute(query, (chat_id,))]

    def texts(self) -> Generator[tuple[str, list[Message]], None, None]:
        """The messages of each chat that has some, newest chat first."""
        for chat_id, _ in self.sizes():
            yield chat_id, self.messages(chat_id)

    def sizes(self) -> list[tuple[str, int]]:
        """The bytes of text in each chat that has messages, newest first."""
        query = "SELECT id, size FROM chat INDEXED BY chat_kept WHERE messages > 0 ORDER BY updated DESC"
        return self._db.execute(query).fetchall()

    def set_messages(self, chat_id: str, messages: Sequence[Message], dropped: int = 0) -> None:
        self._db.execute("DELETE FROM chat_message WHERE chat = ?", (chat_id,))
        self._db.executemany(
            f"INSERT INTO chat_message (chat, number, {_MESSAGE}) VALUES (?, ?, ?, ?, ?, ?, ?)",
            [(chat_id, number, *astuple(each)) for number, each in enumerate(messages)],
        )
        size = sum(len(each.text.encode()) for each in messages)
        query = "UPDATE chat SET messages = ?, size = ?, dropped = ? WHERE id = ?"
        self._db.execute(query, (len(messages), size, dropped, chat_id))

    def withhold(self, holds_secret: Callable[[str], bool]) -> None:
        query = "UPDATE chat_message SET text = '', withheld = ? WHERE chat = ? AND key = ?"
        for chat_id, messages in self.texts():
            keys = [each.key for each in messages if holds_secret(each.text)]
            self._db.executemany(query, [(SECRET, chat_id, key) for key in keys])


def conversations_in(ledger: Path, program: str) -> Iterable[str]:
    """Those that Carnet ran for a project. Read-only, as another project's ledger is not ours to mend."""
    query = "SELECT conversation FROM chat_link JOIN chat_run USING (session) WHERE program = ?"
    try:
        with read_only(ledger) as db:
            return {conversation for (conversation,) in db.execute(query, (program,))}
    except sqlite3.DatabaseError as error:
        raise_if_unsupported(error)
        return ()
