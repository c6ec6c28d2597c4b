"""Setting up and running the demo. Its agents use the same inboxes, gate and hooks as any other."""

from __future__ import annotations

import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from carnet.agents.chats.scripted import add_chat
from carnet.errors import CarnetError, Invalid, NeedsReview
from carnet.gate import drafts
from carnet.hooks.answer import answer
from carnet.notebook import checks, edits, lookup, rows, sessions, submit
from carnet.notebook.book import Book, Clock
from carnet.notes.model import Actor
from carnet.programs.hook_events import HookEvent
from carnet.request.steps import request, safe_errors
from carnet.serve.briefing import briefing
from carnet.skills import changes
from carnet.skills.library import Library
from carnet.store import project_setup, projects
from carnet.store.home import HOME_VARIABLE, Home
from carnet.store.model import Session
from carnet_tui.demo import story
from carnet_tui.launch import on_termination, open_tui

# Only these are kept, so that no variable leads to the user's notebooks, agents or git settings.
_KEPT = ("PATH", "TERM", "COLORTERM", "NO_COLOR", "LANG", "LC_", "TZ", "TMUX", "EDITOR", "VISUAL", "TEXTUAL")
_TRIES, _BETWEEN_TRIES = 10, 0.5


def run_demo(*, ascii: bool = False) -> None:
    with (
        on_termination(lambda number: sys.exit(128 + number)),
        sandbox() as root,
        set_stage(root) as book,
        chdir(book.actor.checkout),
        writers(book, (*story.drops(), *story.EDITS, *story.FAILURES)),
    ):
        open_tui(book, ascii=ascii)


@contextmanager
def sandbox() -> Iterator[Path]:
    """While the block runs, HOME and Carnet's home are in a temporary folder."""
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
    """Make a home and a git project under `root`, play `story.PAST` into it, and return its notebook."""
    folder, now = root / story.PROJECT, clock()
    first, *rest = story.PAST
    assert isinstance(first, story.Commit)
    folder.mkdir()
    _git(folder, now, "init")
    _commit(folder, first, now - first.age)
    home = Home(root / "carnet")
    project = project_setup.switch_on(home, folder)
    project = projects.configure(home, project.id, aging_commits=story.AGING_COMMITS, keep_chats=True)
    person = Actor(story.PERSON, folder)
    book = Book(home, project, person, clock)
    actors = {story.PERSON: person} | {run.id: _begin(book, run, now).actor for run in story.RUNS}
    for step in rest:
        when = now - step.age
        if isinstance(step, story.Commit):
            _commit(folder, step, when)
        else:
            book.actor, book.clock = actors[step.by], partial(float, when)
            _act(book, step, person)
    book.actor, book.clock = person, clock
    return book


def _begin(book: Book, run: story.Run, now: float) -> Session:
    """Record a session under the id that the story gives it, so that every demo looks the same."""
    ended = None if run.ended is None else now - run.ended
    session = Session(run.id, sessions.label_in(run.id), book.actor.checkout, now - run.age, ended)
    session = replace(session, host=os.uname().nodename, pid=os.getpid(), pane=run.pane)
    sessions.record(book, session)
    sessions.tidy(book)
    return session


def _add_skill(book: Book, skill: story.Skill) -> None:
    folder = book.home.root.with_name(skill.name)
    _write(folder, skill.files)
    changes.add(Library.of(book), folder)


def _act(book: Book, step: story.Act, person: Actor) -> None:
    if isinstance(step, story.Talk):
        add_chat(book, step.by, step.id, step.turns)
    elif isinstance(step, story.Skill):
        _add_skill(book, step)
    elif isinstance(step, story.Reading):
        with request(book, lambda _: None, sync=False) as reads:
            reads.served(briefing(book).named)
            notes = [checks.check_note(book, lookup.named(book, name)) for name in step.names]
            reads.served(notes, whole=True)
    elif isinstance(step, story.Table):
        rows.append(book, step.name, step.columns, step.rows)
    else:
        project = book.project
        book.project = replace(project, settings=replace(project.settings, review=step.reviewed))
        with suppress(NeedsReview):
            note = submit.add(book, drafts.from_text(step.text, book.actor)).note
            if step.pinned:
                book.actor = person
                edits.pin(book, note)
        book.project = project


def _write(folder: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def _commit(folder: Path, commit: story.Commit, when: float) -> None:
    _write(folder, commit.files)
    _git(folder, when, "add", ".")
    _git(folder, when, "commit", "--message", commit.message)


def _git(folder: Path, when: float, *arguments: str) -> None:
    command = ["git", "-c", "user.name=demo", "-c", "user.email=demo@example.invalid", *arguments]
    dated = os.environ | dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{int(when)} +0000")
    try:
        subprocess.run(
            command, cwd=folder, env=dated, check=True, capture_output=True, stdin=subprocess.DEVNULL
        )
    except (OSError, subprocess.CalledProcessError) as error:
        raise Invalid(f"The demo needs git, which failed: {error}") from error


def report_failure(book: Book, session_id: str, failure: story.Failure) -> str:
    """Hand the failure to the hooks' engine as that session, and return the text that its agent is given."""
    with book.reopen() as own:
        own.actor = sessions.find(own, session_id).actor
        event = HookEvent("failure", cwd=own.actor.checkout, command=failure.command, output=failure.output)
        return answer(own, event)


@contextmanager
def writers(book: Book, script: Sequence[story.Step]) -> Iterator[threading.Thread]:
    """While the block runs, play each step of the script at its time."""
    running = {sessions.label_in(run.id): run.id for run in story.RUNS if run.ended is None}
    inboxes = {agent: book.layout.inbox(session_id) for agent, session_id in running.items()}
    checkout, stop, began = book.actor.checkout, threading.Event(), time.monotonic()

    def fail(step: story.Failure) -> None:
        """On a slow machine the note may not be in yet, so the agent runs its command again."""
        for _ in range(_TRIES):
            with suppress(CarnetError), safe_errors(book.home):
                if report_failure(book, running[step.agent], step):
                    return
            if stop.wait(_BETWEEN_TRIES):
                return

    def play() -> None:
        for step in sorted(script, key=lambda step: step.at):
            if stop.wait(max(0, began + step.at - time.monotonic())):
                return
            if isinstance(step, story.Failure):
                fail(step)
                continue
            path = checkout / step.path if isinstance(step, story.Edit) else inboxes[step.agent] / step.file
            with suppress(OSError):  # The person may have deleted the project by now.
                path.write_text(step.text, encoding="utf-8")

    thread = threading.Thread(target=play, name="writers", daemon=True)
    thread.start()
    try:
        yield thread
    finally:
        stop.set()
        thread.join()
