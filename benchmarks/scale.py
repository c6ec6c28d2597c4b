"""Everyday commands at ten times the usual size, as ratios to one full notebook.

python benchmarks/scale.py
"""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Callable
from itertools import count
from pathlib import Path

from bench import CARNET, book_at, compare, fill, git, new_project, prose, scratch
from carnet.gate import drafts
from carnet.notebook import rows, sessions, write
from carnet.store import projects
from carnet.sync import sync

NOTES = 1_000
_NUMBERS = count()
COMMANDS: dict[str, Callable[[], list[str]]] = {
    "status --short": lambda: ["status", "--short"],
    "list": lambda: ["list"],
    "search": lambda: ["search", "why does the retry queue time out"],
    "show": lambda: ["show", "Note 7"],
    "context": lambda: ["context"],
    "add": lambda: ["add", f"Text {next(_NUMBERS)}", "--name", "Note 9"],
}


def other_projects(folder: Path) -> None:
    with book_at(folder) as book:
        for number in range(49):
            other = new_project(folder.with_name(f"other{number}"))
            root = book.home.projects / projects.find(book.home, None, other).project.id
            # Links will do: no command here writes to another project.
            shutil.copytree(book.layout.notes, root / "notes", copy_function=os.link)
            shutil.copy(book.layout.ledger, root)


def history(folder: Path) -> None:
    with book_at(folder) as book:
        with book.writing():
            for number in range(9 * NOTES):
                text = f"{prose(NOTES + number, 120)}. See [[Note {number % NOTES // 3}]]."
                write.write(book, drafts.from_text(text, book.actor, name=f"Note {number % NOTES}"))
        for number in range(10):
            cells = [
                {"task": prose(each, 12), "status": "complete" if each % 4 else "open"}
                for each in range(1_000)
            ]
            rows.append(book, f"Tasks {number}", [], cells)
        for _ in range(200):
            sessions.end(book, sessions.start(book, "codex"))


def worktrees(folder: Path) -> None:
    for number in range(10):
        git(folder, "worktree", "add", path := folder.with_name(f"worktree{number}"))
        with book_at(path) as book:
            sessions.start(book, "claude")


def prepare(root: Path, grow: Callable[[Path], None] | None, words: int) -> Callable[[list[str]], object]:
    """A home of its own, with a running session. Returns a way to run commands there."""
    os.environ["CARNET_HOME"] = str(root / "home")
    folder, environment = new_project(root / "shop"), dict(os.environ)
    fill(folder, NOTES, words=words)
    if grow:
        grow(folder)
    with book_at(folder) as book:
        sessions.start(book, "claude")
        sync(book)
    return lambda arguments: subprocess.run(
        [CARNET, *arguments], cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL
    )


def main() -> None:
    with scratch() as root:
        sizes = {
            "usual": (None, 120),
            "50 full projects": (other_projects, 120),
            "revisions, rows and sessions": (history, 120),
            "10 worktrees with views": (worktrees, 120),
            "notes of 32 KiB": (None, 5_000),
        }
        homes = {name: prepare(root / str(place), *size) for place, (name, size) in enumerate(sizes.items())}
        for title, command in COMMANDS.items():
            compare(
                title,
                {name: lambda run=run, command=command: run(command()) for name, run in homes.items()},
                7,
            )


if __name__ == "__main__":
    main()
