"""What the benchmarks share: a scratch HOME, a full notebook, and timing rivals in turn."""

from __future__ import annotations

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from carnet.gate import drafts
from carnet.notebook import search, write
from carnet.notebook.book import Book
from carnet.notes.model import TYPES
from carnet.store import project_setup, projects
from carnet.store.home import Home

CARNET = str(Path(sys.executable).with_name("carnet"))
_COMMON = "the a of to when after before needs fails retry queue cache token build test time out lock schema"
_KEPT = ("PATH", "LANG")


@contextmanager
def scratch() -> Iterator[Path]:
    """A temporary folder, which is also HOME in an otherwise empty environment."""
    before = dict(os.environ)
    with tempfile.TemporaryDirectory(prefix="carnet-bench-") as folder:
        os.environ.clear()
        os.environ.update({name: before[name] for name in _KEPT if name in before}, HOME=folder)
        try:
            yield Path(folder).resolve()
        finally:
            os.environ.clear()
            os.environ.update(before)


def git(folder: Path, *arguments: object) -> None:
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"]
    subprocess.run(["git", "-C", folder, *identity, *map(str, arguments)], check=True, capture_output=True)


def new_project(folder: Path, prepare: Callable[[Path], None] | None = None) -> Path:
    folder.mkdir(parents=True)
    if prepare:
        prepare(folder)
    git(folder, "init")
    git(folder, "add", "--all")
    git(folder, "commit", "--allow-empty", "-m", "Start")
    project_setup.switch_on(Home.find(None, os.environ), folder)
    return folder


def book_at(folder: Path) -> Book:
    home = Home.find(None, os.environ)
    return Book.at(home, projects.find(home, None, folder))


def prose(seed: int, words: int) -> str:
    """Made-up text: common words among rare ones, with the long tail that real text has."""
    chance, common = random.Random(seed), _COMMON.split()
    rare = (
        "".join("aeiou"[int(d) % 5] + "bdklmnprst"[int(d)] for d in str(int(10 ** chance.uniform(1, 4))))
        for _ in range(words)
    )
    return " ".join(chance.choice(common) if chance.random() < 0.4 else word for word in rare)


def fill(
    folder: Path,
    count: int,
    *,
    words: int = 120,
    files: Callable[[int], list[str]] = lambda _: [],
    first: int = 0,
) -> None:
    """Write notes through the gate, and index them."""
    with book_at(folder) as book:
        with book.writing():
            for number in range(first, first + count):
                draft = drafts.from_text(
                    f"{prose(number, words)}. See [[Note {number // 3}]].",
                    book.actor,
                    name=f"Note {number}",
                    description=prose(-number - 1, 10),
                    type_word=TYPES[number % len(TYPES)],
                    files=files(number),
                )
                write.write(book, draft)
        search.prepare(book)


def processor_time(pid: int) -> float:
    """Seconds that a process has used so far. The clock's id is what `clock_getcpuclockid` gives on Linux."""
    return time.clock_gettime(~pid << 3 | 2)


def compare(
    title: str,
    rivals: Mapping[str, Callable[[], object]],
    rounds: int,
    after: Callable[[], object] = lambda: None,
) -> dict[str, float]:
    """Time each in turn, so that all meet the same load. Prints medians, as ratios to the first.

    `after` runs off the clock, after each turn.
    """
    times: dict[str, list[float]] = {name: [] for name in rivals}
    for _ in range(rounds + 2):
        for name, run in rivals.items():
            started = time.perf_counter()
            run()
            times[name].append(time.perf_counter() - started)
            after()
    medians = {name: median(each[2:]) for name, each in times.items()}
    print(title)
    for name, seconds in medians.items():
        print(f"  {name:<32}{seconds * 1000:9.1f} ms {seconds / next(iter(medians.values())):6.2f}x")
    return medians
