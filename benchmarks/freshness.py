"""What checking anchors adds to a search: 1,000 notes anchored to 300 files, against the same notes bare.

python benchmarks/freshness.py
"""

from __future__ import annotations

import subprocess
import time
from pathlib import Path

import carnet
from bench import CARNET, compare, fill, new_project, scratch

NOTES, FILES, FUNCTIONS = 1_000, 300, 20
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


def main() -> None:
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


if __name__ == "__main__":
    main()
