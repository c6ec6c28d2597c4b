"""Tidy's queue and its first screen, beside the Notes view's, in a real pseudo-terminal.

python benchmarks/tidy.py [NOTES ...]

By default 1,000 notes, and then 10,000, for which the limit is lifted and the screen is left out.
"Unseen" notes have not been compared or screened since they arrived, as after an import.
"""

from __future__ import annotations

import shutil
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import median

from bench import CARNET, book_at, fill, new_project, prose, scratch
from carnet.gate import drafts, limits
from carnet.notebook import checks, mention_cache, search, write
from carnet.notebook.book import Book
from carnet.tidy import queue
from tui import opened, report

LIMIT = limits.LIVE_NOTES
ROUNDS = 5
_DUPLICATES, _BROKEN_LINKS = 20, 20


def stock(folder: Path, notes: int) -> None:
    fill(folder, notes - _DUPLICATES - _BROKEN_LINKS)
    texts = [prose(number, 120) for number in range(_DUPLICATES)]
    texts += [f"{prose(notes + number, 120)} [[Missing {number}]]" for number in range(_BROKEN_LINKS)]
    with book_at(folder) as book:
        with book.writing():
            for number, text in enumerate(texts):
                write.write(book, drafts.from_text(text, book.actor, name=f"Extra {prose(number, 3)}"))
        search.prepare(book)


def forget(folder: Path) -> None:
    with book_at(folder) as book:
        shutil.rmtree(mention_cache.folder(book), ignore_errors=True)


def the_queue(folder: Path, notes: int) -> None:
    def used(work: Callable[[Book], object]) -> float:
        with book_at(folder) as book:
            before = time.process_time()
            work(book)
            return time.process_time() - before

    forget(folder)
    unseen = used(queue.suggestions)
    rounds = [(used(checks.checked_notes), used(queue.suggestions)) for _ in range(ROUNDS)]
    listing, seen = map(median, zip(*rounds, strict=True))
    print(f"{notes:,} notes, processor time")
    for name, seconds in {"listing them": listing, "the queue": seen, "the queue, unseen": unseen}.items():
        print(f"  {name:<22}{seconds * 1000:8.0f} ms{seconds / listing:8.2f}x")


def first_screens(folder: Path) -> None:
    """Tidy's key is pressed as soon as Notes is there. The next keys mark items, while the rest is read."""
    for title, is_unseen in (("Seen notes", False), ("Unseen notes", True)):
        times, keys = defaultdict(list), []
        for _ in range(ROUNDS - 2 * is_unseen):
            if is_unseen:
                forget(folder)
            with opened([CARNET], folder) as terminal:
                times["Notes"].append(notes := terminal.wait_for("Extra "))
                times["Tidy's first items"].append(notes + terminal.press("0", " to settle", rest=0))
                keys += [terminal.press(" ", f"{marks} marked") for marks in range(1, 9)]
        report(title, times)
        print(f"  {'A key just after':<22}{median(keys) * 1000:8.0f}, and {max(keys) * 1000:.0f} at worst")


def main() -> None:
    for notes in map(int, sys.argv[1:] or (LIMIT, 10 * LIMIT)):
        limits.LIVE_NOTES = max(LIMIT, notes)
        with scratch() as root:
            stock(folder := new_project(root / "shop"), notes)
            the_queue(folder, notes)
            if notes <= LIMIT:
                first_screens(folder)


if __name__ == "__main__":
    main()
