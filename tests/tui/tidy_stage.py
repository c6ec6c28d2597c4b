"""Notebooks with something to tidy."""

from carnet.notebook import edits, sessions
from carnet.notes.model import Actor
from support import add as add_note
from support import settled
from tui.driving import add

DAY = 86_400
POOL = "The database pool holds twenty connections, and a worker that waits for one times out after a minute."
DEBIAN = "The **base image** {} builds on Debian 11, which `docker/Dockerfile` installs for the release job."


def agent(book, label="codex"):
    return Actor(label, book.actor.checkout, sessions.start(book, label).id, is_agent=True)


def conflict(book):
    add(book, "Debian 11 is supported", DEBIAN.format("still"), age=90 * DAY)
    add(book, "We dropped Debian 11", DEBIAN.format("no longer"), by="codex")


def overwritten(book):
    note = add(book, "Main is protected", "Never push to main.", age=DAY)
    clock, book.clock = book.clock, lambda: note.updated
    edits.pin(book, note, pinned=True)
    book.clock = clock
    add_note(book, "Main is protected", "Always push to main.", by=agent(book))


def duplicates(book, *names):
    for at, name in enumerate(names):
        add(book, name, POOL + " Mind that." * at, age=(len(names) - at) * DAY)


def stale(book, count=1):
    """Notes named `Port 00`, `Port 01` and so on, each on a file that has changed."""
    for at in range(count):
        file = settled(book.actor.checkout / f"port_{at}.py", f"PORT = {5_000 + at}\n")
        add_note(book, f"Port {at:02}", f"Word{at}.", files=[file.name])
        settled(file, f"PORT = {6_000 + at}\n")


def broken_link(book):
    add(book, "Release checklist", "Tag it, and wait for the pipeline.", age=DAY)
    add(book, "Deploying", "Ship on weekdays.\n\nFollow **all** of [[Release checklst]] first.")


def every_kind(book):
    conflict(book)
    overwritten(book)
    stale(book)
    duplicates(book, "Pool size", "Database pool", "Connections")
    broken_link(book)
