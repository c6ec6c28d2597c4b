"""What checking anchors adds to a search: 1,000 notes anchored to 300 files, against the same notes bare.

Then what it adds if half of those notes come from ten unmerged branches.
Then, by processor time: a deleted anchored file among 60,000 tracked ones, and anchoring a line of 4 MB.

python benchmarks/freshness.py [usual] [branches] [large] [line]
"""

from __future__ import annotations

import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import carnet
from bench import CARNET, compare, fill, git, new_project, scratch

NOTES, FILES, FUNCTIONS = 1_000, 300, 20
TRACKED = 60_000
QUERY = "why does the retry queue time out"


def write_code(folder: Path) -> None:
    for file in range(FILES):
        path = folder / f"src/part{file % 15}/module{file}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        body = "def step_{0}_{1}(value):\n    total = value * {1}\n    return total + {0}\n\n"
        path.write_text("".join(body.format(file, number) for number in range(FUNCTIONS)))


def anchor(number: int) -> list[str]:
    file, line = number % FILES, 1 + 4 * (number % FUNCTIONS)
    return [f"src/part{file % 15}/module{file}.py:{line}-{line + 2}"]


def usual() -> None:
    with scratch() as root:
        folders = {name: new_project(root / name, write_code) for name in ("bare", "anchored")}
        fill(folders["bare"], NOTES)
        fill(folders["anchored"], NOTES, files=anchor)
        time.sleep(3)  # Files changed this moment are hashed on every read.
        books = {name: carnet.open(folder) for name, folder in folders.items()}
        compare(
            "Search in a running process", {n: lambda b=b: b.search(QUERY) for n, b in books.items()}, 200
        )
        command = [CARNET, "search", QUERY]
        runs = {
            name: lambda at=folder: subprocess.run(command, cwd=at, check=True, stdout=subprocess.DEVNULL)
            for name, folder in folders.items()
        }
        compare("One `carnet search`", runs, 20)


def branches() -> None:
    with scratch() as root:
        folders = {name: new_project(root / name, write_code) for name in ("one branch", "eleven")}
        for name, folder in folders.items():
            fill(folder, NOTES // 2, files=anchor)
            for branch, first in enumerate(range(NOTES // 2, NOTES, NOTES // 20)):
                if name == "eleven":
                    git(folder, "switch", "--create", f"feat/{branch}")
                (folder / f"work{branch}.py").write_text("done = True\n")
                git(folder, "add", "--all")
                git(folder, "commit", "-m", "Work")
                fill(folder, NOTES // 20, files=anchor, first=first)
                if name == "eleven":
                    git(folder, "switch", "-")
        time.sleep(3)
        books = {name: carnet.open(folder) for name, folder in folders.items()}
        print({name: sum(note.unmerged for note in book.list()) for name, book in books.items()}, "unmerged")
        searches = {name: lambda book=book: book.search(QUERY) for name, book in books.items()}
        compare("Search with unmerged branches", searches, 200)


def processor_time(run: Callable[[], object]) -> float:
    """Seconds of this process and of those that it started, such as git."""

    def used() -> float:
        return sum(
            sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
        )

    before = used()
    run()
    return used() - before


def write_many_files(folder: Path) -> None:
    write_code(folder)
    for number in range(TRACKED - FILES):
        path = folder / f"packages/p{number % 100}/d{number // 100 % 30}/file{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"VALUE = {number % 500}\n")


def large() -> None:
    with scratch() as root:
        folder = new_project(root / "large", write_many_files)
        fill(folder, NOTES, files=anchor)
        time.sleep(3)
        book = carnet.open(folder)
        book.search(QUERY)

        def after_git_add(title: str, name: Callable[[int], str]) -> None:
            times = []
            for number in range(10):
                (folder / name(number)).write_text(f"# {title} {number}\n")
                git(folder, "add", name(number))
                time.sleep(0.5)
                times.append(1000 * processor_time(lambda: book.search(QUERY)))
            print(f"  {title:<44}{median(times):7.0f} ms, at most {max(times):.0f}")

        print(f"A search after `git add`, with {TRACKED:,} tracked files")
        after_git_add("Nothing deleted", lambda number: f"early{number}.py")
        (folder / "src/part0/module0.py").unlink()
        print(
            f"  {'The first after a deletion':<44}{1000 * processor_time(lambda: book.search(QUERY)):7.0f} ms"
        )
        after_git_add("One deleted, and a file edited", lambda _: "packages/p0/d0/file0.py")
        after_git_add("One deleted, and a file added", lambda number: f"late{number}.py")


def line() -> None:
    with scratch() as root:
        folder = new_project(root / "line")
        code = "".join(f'function f{n}(a,b){{return a[{n}]+g(b,"x{n}")}};' for n in range(100_000))
        (folder / "bundle.js").write_text(code[:4_000_000])
        command = [CARNET, "add", "The bundle is generated.", "--files", "bundle.js:1"]
        seconds = processor_time(lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True))
        print(f"`carnet add`, anchored to a line of 4 MB: {seconds:.1f} s")


if __name__ == "__main__":
    for part in (usual, branches, large, line):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
