"""The demo's machinery. Its notes come in by the same inboxes and the same gate as any agent's."""

from __future__ import annotations

import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from carnet.errors import Invalid
from carnet.gate import drafts
from carnet.notebook import editing, sessions, writing
from carnet.notebook.book import Book, Clock
from carnet.notes.model import Actor
from carnet.store import enrolment
from carnet.store.home import HOME_VARIABLE, Home
from carnet_tui.demo import story
from carnet_tui.launch import on_termination, open_tui

# Only these are kept, so that no variable leads to the user's notebooks, agents or git settings.
_KEPT = ("PATH", "TERM", "COLORTERM", "NO_COLOR", "LANG", "LC_", "TZ", "TMUX", "EDITOR", "VISUAL", "TEXTUAL")


def run_demo(*, ascii: bool = False) -> None:
    with (
        on_termination(lambda number: sys.exit(128 + number)),
        sandbox() as root,
        set_stage(root) as book,
        chdir(book.actor.checkout),
        writers(book, story.drops()),
    ):
        open_tui(book, ascii=ascii)


@contextmanager
def sandbox() -> Iterator[Path]:
    """Meanwhile, HOME and Carnet's home are in a temporary folder."""
    before = dict(os.environ)
    folder = TemporaryDirectory(prefix="carnet-demo-")
    try:
        root = Path(folder.name).resolve()
        os.environ.clear()
        os.environ.update({name: value for name, value in before.items() if name.startswith(_KEPT)})
        os.environ.update(
            {"HOME": str(root), HOME_VARIABLE: str(root / "carnet"), "GIT_CONFIG_NOSYSTEM": "1"}
        )
        yield root
    finally:
        with on_termination(lambda _: None):  # A closing terminal may hang up twice.
            folder.cleanup()
        os.environ.clear()
        os.environ.update(before)


def set_stage(root: Path, clock: Clock = time.time) -> Book:
    """A home and a git project under `root`, and their notebook with the story's first notes."""
    folder = root / story.PROJECT
    for name, text in story.FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    _git(folder, "init")
    _git(folder, "add", ".")
    _git(folder, "commit", "--message", "Start the shop's API")
    home = Home(root / "carnet")
    book = Book(home, enrolment.switch_on(home, folder), Actor(story.PERSON, folder), clock)
    for seed in story.SEEDS:
        _plant(book, seed, clock() - seed.age)
    book.clock = clock
    return book


def _plant(book: Book, seed: story.Seed, when: float) -> None:
    book.clock = lambda: when
    author = replace(book.actor, label=seed.author, is_agent=seed.author != story.PERSON)
    note = writing.write(book, drafts.from_text(seed.text, author)).note
    if seed.pinned:
        editing.pin(book, note)


def _git(folder: Path, *arguments: str) -> None:
    command = ["git", "-c", "user.name=demo", "-c", "user.email=demo@example.invalid", *arguments]
    try:
        subprocess.run(command, cwd=folder, check=True, capture_output=True, stdin=subprocess.DEVNULL)
    except (OSError, subprocess.CalledProcessError) as error:
        raise Invalid(f"The demo needs git, which failed: {error}") from error


@contextmanager
def writers(book: Book, drops: Sequence[story.Drop]) -> Iterator[threading.Thread]:
    """Meanwhile, each file is dropped at its time into the inbox of its agent's session."""
    labels = dict.fromkeys(drop.agent for drop in drops)
    inboxes = {each: book.layout.inbox(sessions.start(book, each, pid=os.getpid()).id) for each in labels}
    stop, began = threading.Event(), time.monotonic()

    def play() -> None:
        for drop in drops:
            if stop.wait(max(0, began + drop.at - time.monotonic())):
                return
            with suppress(OSError):  # The person may have deleted the project by now.
                (inboxes[drop.agent] / drop.file).write_text(drop.text, encoding="utf-8")

    thread = threading.Thread(target=play, name="writers", daemon=True)
    thread.start()
    try:
        yield thread
    finally:
        stop.set()
        thread.join()
