"""Watching a notebook: the TUI, the feed and the demo."""

from __future__ import annotations

import os
import queue
import time
from contextlib import nullcontext, suppress
from typing import TYPE_CHECKING

import click

from carnet.errors import Invalid, NoProject
from carnet_cli import output
from carnet_cli.context import Invocation, ascii_option, command

if TYPE_CHECKING:
    from carnet.notebook.book import Book
    from carnet.store.event_table import Event

_RECENT = 10


def open_notebook(call: Invocation) -> None:
    try:
        book, folder = call.open(), None
    except NoProject as error:
        if not _at_terminal():
            raise
        book, folder = None, error.folder
    with book or nullcontext():
        _require_terminal("`carnet list`, `carnet search` and `carnet watch --plain` print instead.")
        from carnet_tui.launch import open_tui

        open_tui(book, home=call.home, folder=folder, ascii=call.ascii)


@command("demo", json=False)
@ascii_option
def demo_command(call: Invocation) -> None:
    """Try Carnet on a throwaway project.

    Scripted writers drop notes, a secret and an oversized file into real inboxes. Nothing of yours is read
    or changed.
    """
    _require_terminal("Run it in one.")
    from carnet_tui.demo import run_demo

    run_demo(ascii=call.ascii)


@command("watch")
@click.option("--plain", is_flag=True, help="Print a line for each event.")
@ascii_option
def watch_command(call: Invocation, plain: bool) -> None:
    """Keep syncing, and show what happens.

    With --json, each line is one object.
    """
    with call.open() as book, suppress(KeyboardInterrupt):
        _print_feed(call, book)


def _print_feed(call: Invocation, book: Book) -> None:
    from carnet.watch import Watcher

    passes: queue.SimpleQueue[list[str]] = queue.SimpleQueue()
    events = book.ledger.events.latest(_RECENT)
    last = 0
    problems: list[str] = []
    output.warn(f"Watching {book.project.name}{'' if book.project.on else ', which is off'}. Ctrl+C stops.")
    with Watcher(book, lambda _, outcome: passes.put(outcome.problems)):
        while True:
            for event in events:
                _print_event(call, event)
                last = event.id
            before, problems = problems, passes.get()
            book.reload()
            for problem in problems:
                if problem not in before:
                    output.warn(problem)
            last = min(last, book.ledger.events.last_id())  # A restored ledger counts from further back.
            events = book.ledger.events.latest(after=last)


def _print_event(call: Invocation, event: Event) -> None:
    from carnet.serve.records import moment
    from carnet_tui.words import happening

    if call.json:
        what = {"event": event.kind, "agent": event.agent, "name": event.name or None, "detail": event.detail}
        output.dump({"time": moment(event.time), **what}, indent=None)
    else:
        sign, headline, detail = happening(event)
        line = f"{time.strftime('%H:%M:%S', time.localtime(event.time))} {sign} {headline} ({detail})"
        output.say(output.safe(line).encode("ascii", "replace").decode() if call.ascii else line)


def _at_terminal() -> bool:
    return os.isatty(0) and os.isatty(1)


def _require_terminal(advice: str) -> None:
    if not _at_terminal():
        raise Invalid(f"This needs a terminal. {advice}")
