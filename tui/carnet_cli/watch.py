"""Watching a notebook: the TUI, the feed and the demo."""

from __future__ import annotations

import os
import time
from contextlib import nullcontext, suppress
from typing import TYPE_CHECKING

import click

from carnet.errors import Invalid, NoProject
from carnet_cli.invocation import Invocation, ascii_option, command
from carnet_tui.gc_settings import fewer_collections

if TYPE_CHECKING:
    from carnet.notebook.book import Book


def open_notebook(call: Invocation) -> None:
    try:
        book, folder = call.open(), None
    except NoProject as error:
        if not _at_terminal():
            raise
        book, folder = None, error.folder
    with book or nullcontext():
        _require_terminal("`carnet list`, `carnet search` and `carnet watch --plain` print instead.")
        with fewer_collections():
            from carnet_tui.launch import open_tui

            open_tui(book, home=call.home, folder=folder, ascii=call.ascii)


@command("demo", json=False)
@ascii_option
def demo_command(call: Invocation) -> None:
    """Try Carnet on a throwaway project.

    Scripted agents drop notes, a secret and an oversized file into real inboxes, and one agent's pitfall is
    pushed to another whose command fails. Nothing of yours is read or changed.
    """
    _require_terminal("Run it in one.")
    with fewer_collections():
        from carnet_tui.demo.stage import run_demo

        run_demo(ascii=call.ascii)


@command("watch")
@click.option("--all", "everywhere", is_flag=True, help="Every project, and not only this one.")
@click.option("--plain", is_flag=True, help="Print a line for each event. [default: without a terminal]")
@ascii_option
def watch_command(call: Invocation, everywhere: bool, plain: bool) -> None:
    """Keep syncing, and show what happens.

    It is made for a narrow pane beside your agents. With --json, each line is one object.
    """
    with _open_any(call) if everywhere else call.open() as book:
        if plain or call.json or not _at_terminal():
            from carnet_cli.plain_feed import print_feed

            with suppress(KeyboardInterrupt):
                print_feed(call, book, everywhere=everywhere)
        else:
            with fewer_collections():
                from carnet_tui.launch import open_tui

                open_tui(book, view="everywhere" if everywhere else "monitor", ascii=call.ascii)


def _open_any(call: Invocation) -> Book:
    from carnet.request import all_projects
    from carnet_tui.feed import book_of

    every = all_projects.to_watch(call.home, call.actor)
    try:
        return call.open()
    except NoProject:
        if call.project or not every:
            raise
        return book_of(call.home, every[0], time.time)


def _at_terminal() -> bool:
    return os.isatty(0) and os.isatty(1)


def _require_terminal(advice: str) -> None:
    if not _at_terminal():
        raise Invalid(f"This needs a terminal. {advice}")
