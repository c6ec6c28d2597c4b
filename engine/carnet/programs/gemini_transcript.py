"""Gemini CLI's chat files: a line of metadata, and then messages, each written again when it changes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from carnet.programs.model import user_folder
from carnet.programs.transcripts import NotUnderstood, key, moment, records, texts
from carnet.store.chat_model import AGENT, PERSON, Message

_ROLES = {"user": PERSON, "gemini": AGENT}
_MADE_BY_THE_PROGRAM = re.compile(r"\A\s*<(session_context|hook_context|state_snapshot)>.*?</\1>", re.DOTALL)


def transcript(environ: Mapping[str, str], _: Path, conversation: str) -> Iterator[Message] | None:
    projects = user_folder(environ, "GEMINI_CLI_HOME") / ".gemini/tmp"
    paths = sorted(filter(Path.is_file, projects.glob(f"*/chats/session-*-{conversation[:8]}.json*")))
    return _messages(paths, conversation) if paths else None


def _messages(paths: Sequence[Path], conversation: str) -> Iterator[Message]:
    """A conversation's messages. Patches and rewinds are skipped: they do not change what was said."""
    understood = False
    for lines in map(records, paths):
        if next(lines, {}).get("sessionId") != conversation:
            continue
        for record in lines:
            if role := _ROLES.get(str(record.get("type"))):
                understood = True
                said = texts(record.get("displayContent") or record.get("content"))
                if role == PERSON:
                    said = [_MADE_BY_THE_PROGRAM.sub("", each) for each in said]
                yield Message(key(record.get("id")), role, moment(record.get("timestamp")), "".join(said))
    if not understood:
        raise NotUnderstood
