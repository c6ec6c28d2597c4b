"""Claude Code's transcripts: one file a conversation, in which a line is a message or something else."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from carnet.programs.model import user_folder
from carnet.programs.transcripts import NotUnderstood, key, moment, records, table, texts
from carnet.sources.importers.claude_stores import encode
from carnet.store.chat_model import AGENT, PERSON, Message

_ROLES = {"user": PERSON, "assistant": AGENT}
_NOT_SAID = ("isSidechain", "isMeta", "isCompactSummary")
_MADE_BY_THE_PROGRAM = re.compile(
    r"\s*<(system-reminder|command-(name|message)|local-command-\w+|bash-std\w+|task-notification)>"
)


def transcript(environ: Mapping[str, str], folder: Path, conversation: str) -> Iterator[Message] | None:
    projects = user_folder(environ, "CLAUDE_CONFIG_DIR", ".claude") / "projects"
    usual = projects / encode(folder)[:255] / f"{conversation}.jsonl"
    paths = [usual] if usual.is_file() else filter(Path.is_file, projects.glob(f"*/{usual.name}"))
    return next(map(_messages, paths), None)


def _messages(path: Path) -> Iterator[Message]:
    understood = False
    for record in records(path):
        role = _ROLES.get(str(record.get("type")))
        understood = understood or bool(role)
        if role and not any(map(record.get, _NOT_SAID)):
            said = texts(table(record.get("message")).get("content"))
            text = "\n\n".join(each for each in said if role == AGENT or not _MADE_BY_THE_PROGRAM.match(each))
            yield Message(key(record.get("uuid")), role, moment(record.get("timestamp")), text)
    if not understood:
        raise NotUnderstood
