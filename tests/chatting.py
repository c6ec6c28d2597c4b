"""Agents for the chat tests: transcripts in each one's format, and a program that leaves them behind."""

import json
import os
import sqlite3
import sys
import time
import uuid
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from carnet.agents.chats import chat_list, run_records
from carnet.notebook import sessions
from carnet.store.chat_model import Run
from support import settled

BRIEFING = "# Memory of shop"


def new_id():
    """It starts with the time, as Codex's do."""
    return str(uuid.UUID(f"{time.time_ns() // 10**6:012x}{uuid.uuid4().hex[12:]}"))


def lines(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{json.dumps(each)}\n" for each in records))
    return path


def _stamp(moment=None):
    return datetime.fromtimestamp(moment or time.time(), UTC).isoformat().replace("+00:00", "Z")


def claude(conversation, texts, *, first=0, at=None, account=".claude"):
    """In each format, the person and the agent take turns, among things that neither said."""
    records = [
        {"type": "attachment", "attachment": {"content": [BRIEFING]}},
        {"type": "user", "uuid": "meta", "isMeta": True, "message": {"content": "Caveat."}},
        {"type": "user", "uuid": "slash", "message": {"content": "<command-name>/model</command-name>"}},
        {
            "type": "user",
            "uuid": "tool",
            "message": {"content": [{"type": "tool_result", "content": "Out."}]},
        },
        {"type": "assistant", "uuid": "side", "isSidechain": True, "message": {"content": "A subagent."}},
    ]
    for number, text in enumerate(texts, first):
        content = (
            [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": text}] if number % 2 else text
        )
        kind = "assistant" if number % 2 else "user"
        records.append(
            {"type": kind, "uuid": f"u{number}", "timestamp": _stamp(at), "message": {"content": content}}
        )
    return lines(Path.home() / account / "projects/-shop" / f"{conversation}.jsonl", records)


def codex(conversation, texts, *, roots=(), begun=None, resumed_with=(), source="cli"):
    about = {"id": conversation, "timestamp": _stamp(begun), "source": source}
    records = [
        {"type": "session_meta", "payload": about | {"runtime_workspace_roots": list(map(str, roots))}},
        {
            "type": "response_item",
            "payload": {"type": "message", "role": "user", "content": [{"text": BRIEFING}]},
        },
        {
            "type": "event_msg",
            "payload": {"thread_settings": {"runtime_workspace_roots": list(map(str, resumed_with))}},
        },
    ]
    for number, text in enumerate(texts):
        item = {
            "type": "AgentMessage" if number % 2 else "UserMessage",
            "id": f"m{number}",
            "content": [{"text": text}],
        }
        records.append({"timestamp": _stamp(), "payload": {"type": "item_completed", "item": item}})
    day = time.strftime("%Y/%m/%d", time.localtime(begun))
    return lines(Path.home() / ".codex/sessions" / day / f"rollout-0-{conversation}.jsonl", records)


def gemini(conversation, texts):
    records = [
        {"sessionId": conversation, "kind": "main"},
        {
            "id": "context",
            "type": "user",
            "content": [{"text": "<session_context>\nA tree.\n</session_context>"}],
        },
        {"id": "tool", "type": "user", "content": [{"functionResponse": {"response": {"output": "Out."}}}]},
    ]
    for number, text in enumerate(texts):
        if number % 2:
            records += [{"id": f"m{number}", "type": "gemini", "content": each} for each in (text[:1], text)]
        else:
            hooked = f"<hook_context>{BRIEFING}</hook_context>\n\n{text}"
            records.append({"id": f"m{number}", "type": "user", "content": [{"text": hooked}]})
        records.append({"$set": {"lastUpdated": _stamp()}})
    return lines(Path.home() / f".gemini/tmp/shop/chats/session-0-{conversation[:8]}.jsonl", records)


def opencode(conversation, texts):
    path = Path.home() / ".local/share/opencode/opencode.db"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript(
            "CREATE TABLE session (id); CREATE TABLE message (id, session_id, time_created, data);"
            "CREATE TABLE part (id, message_id, data)"
        )
        db.execute("INSERT INTO session VALUES (?)", (conversation,))
        for number, text in enumerate(texts):
            role = json.dumps({"role": "assistant" if number % 2 else "user"})
            db.execute(
                "INSERT INTO message VALUES (?, ?, ?, ?)", (f"m{number}", conversation, 1000 + number, role)
            )
            parts = [
                {"type": "text", "text": BRIEFING, "synthetic": True},
                {"type": "reasoning", "text": "Hm."},
            ]
            for place, part in enumerate([*parts, {"type": "text", "text": text}]):
                db.execute("INSERT INTO part VALUES (?, ?, ?)", (place, f"m{number}", json.dumps(part)))
    return path


WRITERS = {writer.__name__: writer for writer in (claude, codex, gemini, opencode)}


def begin(book, program="claude", conversation="", *, folder=None, command=None):
    """A run as the launcher starts it. Returns its session."""
    session = sessions.start(book, program)
    run_records.begin(
        book, Run(session.id, program, command or program, folder or book.actor.checkout, {}), ""
    )
    if conversation:
        with book.writing():
            book.ledger.chats.link(session.id, conversation, book.clock())
            sessions.note_conversation(book, session.id, conversation)
    return session


def end(book, session):
    """Returns the warnings."""
    sessions.end(book, session)
    return run_records.catch_up(book, os.environ)


def chat(book, texts, program="claude", conversation=None, *, run=None, **options):
    """A whole run that leaves that transcript."""
    conversation = conversation or new_id()
    session = begin(book, program, conversation, **run or {})
    WRITERS[program](conversation, texts, **options)
    assert end(book, session) == []
    return chat_list.find(book, conversation)


def texts_of(book, chat):
    return [each.withheld or each.text for each in chat_list.page(book, chat).messages]


def program(path, body=""):
    """An agent's program. It notes its arguments, folder and variables in `seen`, and then runs `body`."""
    script = f"""#!{sys.executable}
import json, os, pathlib, sys
sys.path.insert(0, {str(Path(__file__).parent)!r})
seen = {{"arguments": sys.argv[1:], "folder": os.getcwd(), "environ": dict(os.environ)}}
pathlib.Path(sys.argv[0]).with_name("seen").write_text(json.dumps(seen))
{body}
"""
    settled(path, script).chmod(0o755)
    return path


def seen(program):
    return json.loads(program.with_name("seen").read_text())
