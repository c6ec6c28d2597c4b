"""`carnet watch --plain`: a line for each thing that happens."""

from __future__ import annotations

import os
import queue
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from heapq import merge

import click

from carnet.errors import CarnetError
from carnet.notebook import activity, lookup, pushes
from carnet.notebook.activity import FeedItem
from carnet.notebook.book import Book
from carnet.notes import authors
from carnet.notes.model import CheckedNote
from carnet.request.steps import safe_errors
from carnet.serve.records import moment
from carnet.sources.outcome import Outcome
from carnet_cli import output
from carnet_cli.invocation import Invocation
from carnet_tui import formats
from carnet_tui.feed import RINGING, FeedWatcher, OtherProjects

_RECENT = 10
_MOST_PUSHES = 500
"""The most that can be reported from between two readings."""
_LOOK_AROUND = 15
"""How often, in seconds, to look for projects that have been switched on meanwhile."""


@dataclass(frozen=True)
class _Reading:
    last_event: int
    notes: Sequence[CheckedNote]
    problems: Sequence[str]
    pushes: set[object]
    """The keys of the latest pushes."""


@dataclass(frozen=True)
class _News:
    project: str
    items: Sequence[FeedItem]
    problems: Sequence[str] = ()
    past: bool = False
    with_branch: bool = False


def print_feed(call: Invocation, book: Book, *, everywhere: bool) -> None:
    """Until it is interrupted, or its one project is deleted."""
    arrivals: queue.SimpleQueue[_News] = queue.SimpleQueue()
    readings: dict[str, _Reading] = {}

    def after_pass(book: Book, outcome: Outcome) -> None:
        news = _News(book.project.name, ())
        with (
            suppress(CarnetError),
            safe_errors(book.home),
        ):  # The pass has met the same fault, and reports it.
            news = _read(book, readings, outcome.problems)
        arrivals.put(news)

    off = "" if book.project.on else ", which is off"
    output.warn(f"Watching {'every project' if everywhere else book.project.name + off}. Ctrl+C stops.")
    arrivals.put(_read(book, readings, ()))
    due = 0.0
    with FeedWatcher(book, after_pass), closing(OtherProjects(after_pass)) as others:
        while True:
            if everywhere and time.monotonic() >= due:
                due = time.monotonic() + _LOOK_AROUND
                for problem in others.gather(book.home, book.project.id, book.clock)[1]:
                    output.warn(problem)
            with suppress(queue.Empty):
                _print(call, arrivals.get(timeout=_LOOK_AROUND), everywhere)
            if not everywhere:
                book.reload()


def _read(book: Book, readings: dict[str, _Reading], problems: Sequence[str]) -> _News:
    project = book.project
    before, notes = readings.get(project.id), lookup.notes(book)
    if before:
        new, last = activity.events_after(book, before.last_event)
    else:
        new = activity.latest_events(book, _RECENT)
        last = new[-1].id if new else 0
    pushed, known = pushes.latest(book, _MOST_PUSHES), before.pushes if before else set()
    new_pushes = [each for each in pushed if each.key not in known] if before else pushed[:_RECENT]
    # A busy log reads as empty, and what was known must not be printed again after that.
    readings[project.id] = _Reading(last, notes, problems, {each.key for each in pushed} or known)
    changes = activity.freshness_changes(project, before.notes if before else (), notes, book.clock())
    untold = [each for each in problems if not before or each not in before.problems]
    happened = merge(
        activity.of_events(project, new, activity.pending_names(book)),
        activity.of_pushes(project, new_pushes),
        key=lambda each: each.time,
    )
    items = [*happened, *changes]
    with_branch = formats.spans_branches([*notes, *(before.notes if before else ())], new)
    return _News(project.name, items, untold, past=not before, with_branch=with_branch)


def _record(item: FeedItem) -> dict[str, object]:
    agent, detail = (item.event.agent, item.event.detail) if item.event else (None, item.reason)
    record: dict[str, object] = {
        "event": item.kind,
        "agent": agent and authors.writer_in(agent),
        "name": item.name or None,
        "detail": detail,
    }
    record["branch"] = item.branch or None
    if item.pushed:
        push = item.pushed.push
        record |= {"agent": push.agent, "detail": formats.cue(push), "session": push.session or None}
        record |= {"moment": push.kind, "cue": push.cue or None}
    return record


def _print(call: Invocation, news: _News, everywhere: bool) -> None:
    for problem in news.problems:
        output.warn(problem)
    for each in news.items:
        if call.json:
            output.dump({"time": moment(each.time), "project": news.project, **_record(each)}, indent=None)
            continue
        sign, headline, detail = formats.feed_item(each, with_branch=news.with_branch)
        where = f" {news.project}:" if everywhere else ""
        line = f"{time.strftime('%H:%M:%S', time.localtime(each.time))}{where} {sign} {headline} ({detail})"
        output.say(output.safe(line).encode("ascii", "replace").decode() if call.ascii else line)
        if each.kind in RINGING and not news.past and os.isatty(1):
            click.echo("\a", nl=False)
