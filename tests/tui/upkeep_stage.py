"""Notebooks for the trays, import, storage and settings."""

import json

from carnet.notebook import trash
from carnet.sources.importers.claude_stores import encode
from carnet.sync import sync
from fake_secrets import fake_key
from support import Agent, configure, settled
from tui.driving import NOW, add

RETRIES = "Retry a payment three times.\nWait a second between tries.\nNever retry a decline.\n"


def deliver(book, agent, file, data, *, age=0):
    """A file from an agent, taken in `age` seconds ago."""
    clock, book.clock = book.clock, lambda: NOW - age
    Agent(book, agent).drop(file, data)
    sync(book)
    book.clock = clock


def fill_trays(book):
    """Two notes in review, two refused files and one in Quarantine, whose value is returned."""
    add(book, "Payment retries", RETRIES, age=9_000, by="claude")
    configure(book, review=True)
    deliver(
        book,
        "codex",
        "retries.md",
        f"---\nname: Payment retries\n---\n{RETRIES.replace('three', 'five')}",
        age=120,
    )
    deliver(book, "claude", "ports.md", "# Ports\n\nKeep [/bold] list[int] out of git.\x1b[31m", age=600)
    deliver(book, "gemini", "log.md", "# Build log\n\n" + "It compiled one more module.\n" * 200, age=4_000)
    deliver(book, "codex", "chart.md", b"\x89PNG\0\0\0", age=90_000)
    deliver(book, "opencode", "deploy.md", f"# Deploy steps\n\nUse {(key := fake_key())} there.", age=300)
    return key


def leave_litter(book):
    add(book, "Cache keys", "First.")
    add(book, "Cache keys", "Second.")
    add(book, "Cache keys", "Third.")
    trash.remove(book, [add(book, "Old ports"), add(book, "Old hosts")])
    deliver(book, "codex", "chart.md", b"\x89PNG\0\0\0")


def claude_store(user_home, started_in, notes, name=None):
    folder = user_home / ".claude" / "projects" / (name or encode(started_in))
    for file, text in notes.items():
        settled(folder / "memory" / file, text)
    (folder / "s.jsonl").write_text(json.dumps({"sessionId": "s", "cwd": str(started_in)}))
    return folder / "memory"


def memories():
    def note(name, kind, description, text):
        return f"---\nname: {name}\ntype: {kind}\ndescription: {description}\n---\n{text}"

    return {
        "a.md": note(
            "Migrations run by hand", "pitfall", "Deploys skip them", "Run [/x] make migrate first."
        ),
        "b.md": note("Payment retries", "decision", "How often", "Twice is enough."),
        "c.md": note("Short replies", "feedback", "No summaries", "End with the result."),
        "keys.md": f"# Staging\n\nUse {fake_key()} there.",
        "trace.md": "# Trace\n\n" + "A frame.\n" * 5_000,
    }
