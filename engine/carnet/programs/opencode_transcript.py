"""OpenCode's conversations, read from its database: `opencode export` would take seconds to start."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import Any

from carnet.notes.text import json_object
from carnet.programs.model import user_folder
from carnet.programs.transcripts import NotUnderstood, key, texts
from carnet.store.chat_model import AGENT, PERSON, Message
from carnet.store.faults import raise_if_unsupported

_ROLES = {"user": PERSON, "assistant": AGENT}
_PARTS = (
    "SELECT message.id, message.time_created, message.data, part.data "
    "FROM message JOIN part ON part.message_id = message.id WHERE message.session_id = ? "
    "AND json_extract(part.data, '$.type') = 'text' ORDER BY message.time_created, message.id, part.id"
)


def transcript(environ: Mapping[str, str], _: Path, conversation: str) -> Iterator[Message] | None:
    data = user_folder(environ, "XDG_DATA_HOME", ".local/share") / "opencode"
    chosen = environ.get("OPENCODE_DB")
    for path in filter(Path.is_file, [data / chosen] if chosen else sorted(data.glob("opencode*.db"))):
        try:
            with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as db:
                if db.execute("SELECT 1 FROM session WHERE id = ?", (conversation,)).fetchone():
                    return _messages(db.execute(_PARTS, (conversation,)).fetchall())
        except sqlite3.Error as error:
            raise_if_unsupported(error)
            return _messages([])
    return None


def _messages(rows: Sequence[Any]) -> Iterator[Message]:
    understood = False
    for (name, time, data), group in groupby(rows, lambda row: row[:3]):
        message = json_object(str(data)) or {}
        role = _ROLES.get(str(message.get("role")))
        understood = understood or bool(role)
        if role and message.get("summary") is not True:
            found = (json_object(str(row[3])) for row in group)
            parts = [part for part in found if part and not part.get("synthetic")]
            seconds = time / 1000 if isinstance(time, int) and 0 < time < 10**14 else None
            yield Message(key(name), role, seconds, "\n\n".join(texts(parts)))
    if not understood:
        raise NotUnderstood
