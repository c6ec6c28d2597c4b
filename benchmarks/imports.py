"""Importing a folder of notes, against indexing the same notes alone.

python benchmarks/imports.py [FILES ...]

By default 1,000 files, and then 10,000, of which those beyond the notebook's limit are screened and refused.
"""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from bench import book_at, new_project, prose, scratch
from carnet.notebook import search
from carnet.search.words import index
from carnet.sources.importers import stores

ROUNDS = 3


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds of processor time, and on the clock."""
    before = time.process_time(), time.perf_counter()
    work()
    return time.process_time() - before[0], time.perf_counter() - before[1]


def one_round(root: Path, source: Path) -> dict[str, tuple[float, float]]:
    os.environ["CARNET_HOME"] = str(root / "home")
    with book_at(folder := new_project(root / "shop")) as book:
        book.screen.ready()
        importing = timed(lambda: stores.take(book, stores.survey(book, [stores.at(source)])))
        index.erase(book.layout.index)
    with book_at(folder) as book:
        return {"indexing alone": timed(lambda: search.prepare(book)), "importing and indexing": importing}


def measure(root: Path, files: int, rounds: int) -> None:
    (source := root / "source").mkdir()
    for number in range(files):
        head = f"---\nname: Note {number}\ndescription: {prose(-number - 1, 10)}\n---\n"
        (source / f"note-{number}.md").write_text(f"{head}{prose(number, 120)}. See [[Note {number // 3}]].")
    results = [one_round(root / str(number), source) for number in range(rounds)]
    print(f"{f'{files:,} files':<26}{'processor':>20}{'clock':>20}")
    for name in results[0]:
        cells = (
            f"{median(each[name][at] for each in results):10.2f} s"
            f"{median(each[name][at] / each['indexing alone'][at] for each in results):7.2f}x"
            for at in (0, 1)
        )
        print(f"  {name:<24}{''.join(cells)}")


def main() -> None:
    for files in map(int, sys.argv[1:] or (1_000, 10_000)):
        with scratch() as root:
            measure(root, files, ROUNDS if files <= 1_000 else 1)


if __name__ == "__main__":
    main()
