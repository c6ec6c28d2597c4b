"""What many tests do: make a repository, write a note, act as an agent, search the disk."""

import os
import subprocess
import sys
import time
from itertools import count

from carnet.gate import drafts
from carnet.gate.secrets.fingerprints import Fingerprints
from carnet.notebook import lookup, sessions, trays, write
from carnet.notebook.book import Book
from carnet.notebook.intent import Intent, Target
from carnet.store import project_setup, projects

_TICKS = count()
_EARLIER = time.time() - 3_600


def git(folder, *arguments):
    identity = ["-c", "user.name=tester", "-c", "user.email=tester@example.com"]
    command = ["git", "-C", folder, *identity, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def make_repo(path):
    path.mkdir(parents=True)
    git(path, "init", "-q")
    git(path, "commit", "-q", "--allow-empty", "-m", f"Start {path.name}")
    return path


def commit(repo):
    git(repo, "add", "--all")
    git(repo, "commit", "-q", "--allow-empty", "-m", "Change")


def switched_on(home, folder):
    project_setup.switch_on(home, folder)
    return Book.at(home, projects.find(home, None, folder))


def settled(path, data):
    """Write a file dated long enough ago to count as finished, and later than the one before it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    os.utime(path, (_EARLIER + next(_TICKS) / 100,) * 2)
    return path


class Agent:
    """A running session, from the agent's side."""

    def __init__(self, book, label, pid=None):
        self.record = sessions.start(book, label, pid=pid)
        self.actor = self.record.actor
        self.environ = sessions.variables(book, self.record)
        self.inbox = book.layout.inbox(self.record.id)
        self.view = book.layout.view(self.record.checkout)

    def drop(self, file, data):
        return settled(self.inbox / file, data)

    def receipts(self):
        return (self.inbox / "receipts.log").read_text()


def add(book, name, text, *, by=None, base=None, **fields):
    draft = drafts.from_text(text, by or book.actor, name=name, **fields)
    target = Target.SAME_NAME if draft.is_named else Target.RESTATED
    return write.write(book, draft, Intent(target, base_revision=base)).note


def bodies(book):
    return {note.name: book.content(note).body for note in book.notes()}


def verdicts(book):
    return {note.name: note.freshness for note in lookup.notes(book)}


def configure(book, **settings):
    book.project = projects.configure(book.home, book.project.id, **settings)


def history_of(book, name):
    return [each.content.body for each in book.ledger.notes.revisions(lookup.live_or_trashed(book, name).id)]


def in_trays(book):
    return sorted((item.tray, item.reason) for item in trays.kept(book))


def store_secret(book, value):
    Fingerprints(book.home.secrets).add("DB_PASSWORD", value)


def holders(root, value):
    """The name of the folder of each file that has the value in its path or its bytes, in any case."""
    wanted = value.lower().encode()
    return [
        path.parent.name
        for path in root.rglob("*")
        if wanted in os.fsencode(path).lower() or (path.is_file() and wanted in path.read_bytes().lower())
    ]


def snapshot(root):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in root.rglob("*") if path.is_file()}


def killed_at(book, step, action):
    """Run `action` in a process that is killed when it first calls `step`."""
    script = f"""
import os, pathlib
from carnet.gate import drafts
from carnet.notebook import receipts, write
from carnet.notebook.book import Book
from carnet.store import home, note_files, projects
from carnet.store.ledger import database
from carnet.sync import sync
from carnet.upkeep import clear
state = home.Home(pathlib.Path({str(book.home.root)!r}))
book = Book.at(state, projects.find(state, {book.project.id!r}, pathlib.Path.cwd()))
{step} = lambda *_, **__: os.kill(os.getpid(), 9)
{action}
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == -9, done.stderr
