"""The two commands that do without click, which is slow to import: a status line, and opening the TUI.

Each returns False on any fault, which the full command then explains.
"""

from __future__ import annotations

import os
import sys
from pathlib import Path

from carnet.errors import CarnetError, NoProject
from carnet.notebook.book import Book
from carnet.request.caller import at_terminal, open_book
from carnet.store.home import Home


def print_status() -> bool:
    from carnet.upkeep.status import status
    from carnet_cli.status_line import line

    try:
        with _here() as book:
            sys.stdout.write(f"{line(status(book))}\n")
    except (CarnetError, OSError) as error:
        return isinstance(error, NoProject)  # A status line follows its pane into folders with no notebook.
    return True


def show_notebook() -> bool:
    from carnet_tui.gc_settings import fewer_collections

    try:
        book = _here()
    except (CarnetError, OSError):
        return False
    try:
        with book, fewer_collections():
            from carnet.request.steps import safe_errors
            from carnet_tui.launch import open_tui

            with safe_errors(book.home):
                open_tui(book)
    except CarnetError as error:
        from carnet_cli import output

        output.warn(str(error))
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    return True


def _here() -> Book:
    return open_book(Home.find(None, os.environ), None, Path.cwd(), os.environ, at_terminal=at_terminal())
