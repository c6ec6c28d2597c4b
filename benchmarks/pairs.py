"""How many labelled pairs of real notes are offered as a conflict or a duplicate, among how many items.

python benchmarks/pairs.py [--model FOLDER] [--stores NAME...] [--show]
    The pairs of ../shared/labels/pairs.json. The stores of one repository go into one notebook, and a pair
    is found if one group of either kind has both notes. FOLDER holds the model, as for `carnet meaning on`.
python benchmarks/pairs.py --cost NOTES
    The processor time that it takes in a notebook of that size.
"""

from __future__ import annotations

import argparse
import csv
import json
import math
import os
import random
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from bench import book_at, new_project, scratch
from carnet.gate import drafts, limits
from carnet.notebook import conflicts, related, vectors, write
from carnet.notebook.book import Book
from carnet.search.meaning import switch
from moments import SHARED, STORES, take_store


def repositories() -> dict[str, list[str]]:
    stores: dict[str, list[str]] = {}
    with (SHARED / "real-notes" / "sources.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            stores.setdefault(row["repository"], []).append(row["store"])
    return stores


def take_stores(book: Book, stores: list[str]) -> dict[str, str]:
    """Gives each note's file, as the labels have it, by the note's name."""
    return {name: f"{store}/{file}" for store in stores for name, file in take_store(book, store).items()}


def judge(book: Book, files: dict[str, str], labels: list[dict], show: bool) -> tuple[Counter, Counter]:
    """The counts, and how many groups there are of each size."""
    groups = related.groups(book)
    offered = [{files[note.name] for note in group.notes} for group in groups]
    missed = [label for label in labels if not any({label["a"], label["b"]} <= each for each in offered)]
    if show:
        for group in groups:
            print(f"{group.kind}: {group.reason}")
            for note, passage in zip(group.notes, group.passages, strict=True):
                print(f"    {files[note.name]}: {passage[:100]}")
        for label in missed:
            print(f"MISSED {label['kind']} {label['a']} {label['b']}")
    tally = Counter(notes=len(files), labelled=len(labels), found=len(labels) - len(missed))
    tally.update(items=len(groups), conflicts=sum(group.kind == "conflict" for group in groups))
    tally.update({"pairs offered": sum(math.comb(len(each), 2) for each in offered)})
    return tally, Counter(map(len, offered))


def report(title: str, tally: Counter, sizes: Counter) -> None:
    counts = ", ".join(f"{name} {count}" for name, count in tally.items())
    print(f"{title}: {counts}; groups by size {dict(sorted(sizes.items()))}")


def quality(root: Path, arguments: argparse.Namespace) -> None:
    labels = json.loads((SHARED / "labels" / "pairs.json").read_text())
    total, all_sizes = Counter[str](), Counter[int]()
    for repository, stores in repositories().items():
        if arguments.stores and set(stores).isdisjoint(arguments.stores):
            continue
        os.environ["CARNET_HOME"] = str(root / f"{stores[0]}-home")
        with book_at(new_project(root / stores[0])) as book:
            files = take_stores(book, stores)
            if arguments.model:
                switch.on(book.home, arguments.model)
                vectors.embed_all(book)
            its_labels = [label for label in labels if label["repository"] == repository]
            tally, sizes = judge(book, files, its_labels, arguments.show)
        report(repository, tally, sizes)
        total.update(tally)
        all_sizes.update(sizes)
    report("All", total, all_sizes)


def cost(root: Path, count: int) -> None:
    """Each note is a run of 20 lines from a real one."""
    texts = [path.read_text().splitlines() for path in sorted(STORES.rglob("*.md"))]
    chance, top = random.Random(0), new_project(root / "large")
    limits.LIVE_NOTES = 2 * count

    def add(book: Book, number: int) -> None:
        lines = [line for line in chance.choice(texts)[10:] if line.strip()]
        start = chance.randrange(len(lines) or 1)
        text = "\n".join([f"Note {number}.", *lines[start : start + 20]])[:3_000]
        write.write(book, drafts.from_text(text, book.actor, name=f"n{number}"))

    def timed(title: str, run: Callable[[Book], object], book: Book) -> None:
        book.notes()
        started = time.process_time()
        run(book)
        print(f"  {title:<40}{(time.process_time() - started) * 1000:8.1f} ms")

    with book_at(top) as book, book.writing():
        for number in range(count):
            add(book, number)
    for title, run in (("The marks for agents", conflicts.disputes), ("The groups", related.groups)):
        print(title)
        with book_at(top) as book:
            timed("the first time", run, book)
            for _ in range(2):
                add(book, count := count + 1)
                timed("after a write", run, book)
        with book_at(top) as book:
            run(book)
        with book_at(top) as book:
            timed("newly opened", run, book)
        with book_at(top) as book:
            add(book, count := count + 1)
            timed("newly opened, after a write", run, book)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", type=lambda text: Path(text).resolve())
    parser.add_argument("--stores", nargs="+")
    parser.add_argument("--show", action="store_true")
    parser.add_argument("--cost", type=int, metavar="NOTES")
    arguments = parser.parse_args()
    with scratch() as root:
        if arguments.cost:
            cost(root, arguments.cost)
        else:
            quality(root, arguments)


if __name__ == "__main__":
    main()
