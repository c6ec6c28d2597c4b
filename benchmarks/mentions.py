"""How right the marks on notes that name something gone are, how well notes are found by file, and the cost.

python benchmarks/mentions.py CLONE... [--show]
    Clones of the repositories in ../shared/real-notes/sources.tsv, each at the commit given there.
python benchmarks/mentions.py --cost
    1,000 notes in a repository of 60,000 files.
"""

from __future__ import annotations

import argparse
import csv
import json
import os
import re
import subprocess
import time
from collections import Counter
from collections.abc import Callable
from itertools import count
from pathlib import Path

from bench import book_at, compare, git, new_project, prose, scratch
from carnet.gate import drafts
from carnet.mcp.tools import RecallMemory
from carnet.notebook import lookup, search, write
from carnet.notebook.book import Book
from carnet.notebook.intent import Intent
from carnet.notes.model import Evidence
from carnet.request.steps import Request, request
from carnet.serve.recall import recall
from carnet.sources.importers import folder
from carnet.store import project_setup
from carnet.store.home import Home

SHARED = Path(__file__).resolve().parents[2] / "shared"
OUTDATED = ("misleading", "outdated-detail")
FILES, NOTES = 60_000, 1_000


def ask_git(clone: Path, *arguments: str) -> str:
    return subprocess.run(["git", "-C", clone, *arguments], capture_output=True, text=True).stdout


def take_store(book: Book, source: dict[str, str], labels: list[dict]) -> dict[str, str]:
    """Import a store from its clone, each note at the commit that last changed it. Gives names by file."""
    clone, store = book.actor.checkout, source["store"]
    shared = SHARED / "real-notes" / "stores" / store
    surveyed = folder.survey(book, clone / source["path"], "import", trusted=False)
    with book.writing():
        taken = folder.take(
            book, [each for each in surveyed if (shared / each.file).exists() and not each.section]
        )
    names = {f"{store}/{each.file}": each.name for each in taken if each.verdict == "imported"}
    labelled = {each["note"]: each["written_at"] for each in labels}
    with book.writing():
        for file, name in names.items():
            path = f"{source['path']}/{file.partition('/')[2]}"
            commit = labelled.get(file) or ask_git(clone, "log", "-1", "--format=%H", "--", path).strip()
            note = lookup.named(book, name)
            write.revise(book, book.content(note), Intent(note, Evidence(commit)))
    return names


def found_by_file(book: Book) -> Counter[str]:
    """Each pair of a note and a tracked file whose whole path stands in it, found without Carnet's rules."""
    tracked = [path for path in ask_git(book.actor.checkout, "ls-files", "-z").split("\0") if "/" in path]
    texts = {note.name: f"{note.description}\n{book.content(note).body}" for note in book.notes()}
    tally: Counter[str] = Counter()
    for path in tracked:
        pattern = rf"(?<![\w./-])(?:\./)?{re.escape(path)}(?![\w/-]|\.\w)"
        if naming := {name for name, text in texts.items() if path in text and re.search(pattern, text)}:
            reply = RecallMemory(files=[path]).run(Request(book))
            tally["pairs"] += len(naming)
            tally["recalled"] += len(naming & {note.name for note in recall(book, "", [path]).notes})
            tally["in the reply"] += len(
                naming & {*(each["name"] for each in reply["notes"]), *reply["more"]}
            )
    return tally


def quality(root: Path, clones: list[Path], show: bool) -> None:
    labels = json.loads((SHARED / "labels" / "outdated.json").read_text())
    by_commit = {ask_git(clone, "rev-parse", "HEAD").strip(): clone for clone in clones}
    with (SHARED / "real-notes" / "sources.tsv").open() as table:
        sources = [row for row in csv.DictReader(table, delimiter="\t") if row["commit"] in by_commit]
    total: Counter[str] = Counter()
    for source in sources:
        os.environ["CARNET_HOME"] = str(root / source["store"])
        project_setup.switch_on(Home.find(None, os.environ), by_commit[source["commit"]])
        with book_at(by_commit[source["commit"]]) as book:
            book.looks_for_gone = False
            names = take_store(book, source, labels)
            book.looks_for_gone, started = True, time.perf_counter()
            notes = {note.name: note for note in lookup.notes(book)}
            seconds, tally = time.perf_counter() - started, found_by_file(book)
        tally.update({"notes": len(notes), "with a mark": sum(bool(note.gone) for note in notes.values())})
        for label in (each for each in labels if each["note"] in names):
            note, is_outdated = notes[names[label["note"]]], label["label"] in OUTDATED
            tally.update({"labelled": 1, "outdated": is_outdated, "marked": bool(note.gone)})
            tally.update({"right": is_outdated and bool(note.gone)})
            tally.update({f"marked, {label['label']}": bool(note.gone)})
            if show and (note.gone or label["gone"]):
                print(f"  {label['label']:<16}{label['note'][:60]}: {note.gone_mark or label['gone']}")
        report(f"{source['store']} (first look {seconds:.2f} s)", tally)
        total += tally
    report("All", total)
    print({key: number for key, number in total.items() if key.startswith("marked,")})


def report(title: str, tally: Counter[str]) -> None:
    def share(part: str, whole: str) -> str:
        return f"{tally[part]}/{tally[whole]}" + (
            f" {tally[part] / tally[whole]:.0%}" if tally[whole] else ""
        )

    print(
        f"{title}: marked {share('with a mark', 'notes')}; precision {share('right', 'marked')}, "
        f"recall {share('right', 'outdated')}; by file {share('recalled', 'pairs')}, "
        f"in the MCP reply {share('in the reply', 'pairs')}"
    )


def path_of(number: int) -> str:
    return f"pkg{number % 30}/part{number % 3_000}/file{number}.py"


def large_repository(top: Path) -> None:
    for number in range(FILES):
        (top / path_of(number)).parent.mkdir(parents=True, exist_ok=True)
        (top / path_of(number)).write_text(f"def handle_{number}():\n    return {number}\n")


def cost(root: Path) -> None:
    """Each note names a file in a folder of its own, and an identifier."""
    top, numbers = new_project(root / "large", large_repository), count()
    with book_at(top) as book, book_at(top) as plain:
        plain.looks_for_gone = False
        with book.writing():
            for number in range(NOTES):
                text = f"{prose(number, 120)}. See `handle_{number}` in {path_of(number)}."
                write.write(book, drafts.from_text(text, book.actor, name=f"Note {number}"))
        search.prepare(book)

        def find(reader: Book) -> Callable[[], object]:
            def run() -> object:
                with request(reader, print) as asked:
                    return asked.search("why does the retry queue time out", 8)

            return run

        def edit() -> None:
            (top / path_of(NOTES + next(numbers))).write_text("edited = 1\n")
            git(top, "commit", "--all", "-m", "Edit")

        def remove() -> None:
            git(top, "rm", path_of(next(numbers)))
            git(top, "commit", "-m", "Remove")

        rivals = {"without looking": find(plain), "looking": find(book)}
        compare("A warm search", rivals, 200)
        compare("After a pause", rivals, 7, after=lambda: time.sleep(1.1))
        for title, change in {
            "After a commit": edit,
            "After a commit that removes a named file": remove,
        }.items():

            def catch_up_and_change(change: Callable[[], None] = change) -> None:
                find(book)(), find(plain)(), change(), time.sleep(1.1)

            compare(title, rivals, 1, after=catch_up_and_change)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("clones", nargs="*", type=lambda text: Path(text).resolve())
    parser.add_argument("--show", action="store_true", help="Print each labelled note's mark.")
    parser.add_argument("--cost", action="store_true")
    arguments = parser.parse_args()
    with scratch() as root:
        if arguments.clones:
            quality(root, arguments.clones, arguments.show)
        if arguments.cost:
            cost(root)


if __name__ == "__main__":
    main()
