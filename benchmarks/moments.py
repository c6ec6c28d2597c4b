"""How often the right note is pushed at a moment of an agent's day, how often a wrong one is, and the cost.

python benchmarks/moments.py [CLONE...] [--data FOLDER] [--model FOLDER] [--stores NAME...] [--show]
    Each moment alone, counting the first two notes. `--data` is laid out as ../shared is, with `real-notes`
    and `labels/moments.json`. A store whose clone is not given gets an empty repository. A moment whose
    `store` is empty is from unrelated work. `--model` is the `meaning` folder of a home where it is on.
python benchmarks/moments.py --cost
    1,000 notes, beside a word search.
"""

from __future__ import annotations

import argparse
import csv
import json
import os
import posixpath
import random
import shutil
import subprocess
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from bench import CARNET, book_at, compare, new_project, scratch
from carnet.cues import choice
from carnet.cues.model import Cue, Match
from carnet.gate import drafts
from carnet.hooks.push import cues_of
from carnet.notebook import search, vectors, write
from carnet.notebook.book import Book
from carnet.programs.hook_events import HookEvent
from carnet.programs.shell_commands import files_read
from carnet.request.steps import request
from carnet.sources.importers import folder
from carnet.store import project_setup
from carnet.store.home import Home

SHARED = Path(__file__).resolve().parents[2] / "shared"
KINDS = ("file", "command", "failure", "prompt")
SHOWN = 2


def cue_of(moment: dict) -> Cue:
    if moment["kind"] in ("read", "edit"):
        return Cue("file", moment["path"])
    if moment["kind"] == "failure":
        return Cue("failure", moment["output"], moment["command"])
    return Cue(moment["kind"], moment[moment["kind"]])


def pushed(book: Book, moment: dict) -> list[Match]:
    """The notes that a hook would choose."""
    command, kind = moment.get("command", ""), moment["kind"]
    event = HookEvent(
        f"file {kind}" if "path" in moment else kind,
        prompt=moment.get("prompt", ""),
        command=command,
        output=moment.get("output", ""),
    )
    paths = [moment["path"]] if "path" in moment else [*map(posixpath.normpath, files_read(command))]
    first: dict[str, Match] = {}
    for match in (match for cue in cues_of(event, paths) for match in choice.choose(book, cue)):
        first.setdefault(match.note.id, match)
    return list(first.values())[:SHOWN]


def moments_in(data: Path) -> list[dict]:
    return json.loads((data / "labels" / "moments.json").read_text())


def sources(data: Path, clones: Iterable[Path]) -> dict[str, dict]:
    """The rows of `sources.tsv` by store, each with its `folder`, and its `clone` if one is at its commit."""
    heads = {
        subprocess.check_output(["git", "-C", clone, "rev-parse", "HEAD"], text=True).strip(): clone
        for clone in clones
    }
    with (data / "real-notes" / "sources.tsv").open() as table:
        return {
            row["store"]: row
            | {"folder": data / "real-notes" / "stores" / row["store"], "clone": heads.get(row["commit"])}
            for row in csv.DictReader(table, delimiter="\t")
        }


@contextmanager
def opened(source: dict, model: Path | None, count: int = 0) -> Iterator[tuple[Book, dict[str, str]]]:
    """A new notebook with a store's notes, or `count` random ones, and each note's file by its name."""
    with scratch() as root:
        home, top = Home.find(None, os.environ), source["clone"] or new_project(root / "empty")
        project_setup.switch_on(home, top)
        with book_at(top) as book:
            book.looks_for_gone = False
            surveyed = folder.survey(book, source["folder"], "import", trusted=False)
            surveyed = [each for each in surveyed if not each.section]  # The labels are for whole files.
            if count:
                surveyed = random.Random(count).sample(surveyed, min(count, len(surveyed)))
            with book.writing():
                taken = folder.take(book, surveyed)
            if model:
                shutil.copytree(model, home.meaning, dirs_exist_ok=True)
                vectors.embed_all(book)
            choice.prepare(book)
            yield book, {each.name: each.file for each in taken if each.verdict == "imported"}


def judge(book: Book, store: str, files: dict[str, str], moments: list[dict], show: bool) -> Counter:
    """Counts by measure and kind. A push is wrong if the moment neither needs the note nor finds it fine."""
    tally: Counter[tuple[str, str]] = Counter()
    for moment in moments:
        cue = cue_of(moment)
        matches = pushed(book, moment)
        given = {files[match.note.name] for match in matches}
        wrong = given - {*moment["needs"], *moment["fine"]}
        if moment["store"] != store:
            counts, fault = {"foreign": 1, "foreign noise": bool(given)}, "FOREIGN" if given else ""
        elif moment["needs"]:
            is_found = not given.isdisjoint(moment["needs"])
            counts = {"needed": 1, "found": is_found, "beside": bool(wrong)}
            fault = "MISSED" if not is_found else "BESIDE" if wrong else ""
        else:
            counts = {"quiet": 1, "noise": bool(wrong), "any push": bool(given)}
            fault = "NOISE" if wrong else ""
        tally.update({(measure, cue.kind): number for measure, number in counts.items()})
        if show and fault:
            print(f"{fault} {cue.kind} {(cue.command or cue.text)[:90]!r} {moment['needs']}")
            for match in matches:
                print(f"      {files[match.note.name]}: {match.why[:90]}")
    return tally


def report(title: str, tally: Counter) -> None:
    columns = {
        "found": "needed",
        "noise": "quiet",
        "any push": "quiet",
        "beside": "needed",
        "foreign noise": "foreign",
    }
    print(f"{title:<28}" + "".join(f"{name:>16}" for name in columns))
    for kinds in (*([kind] for kind in KINDS), KINDS):
        sums = [[sum(tally[name, kind] for kind in kinds) for name in pair] for pair in columns.items()]
        cells = (f"{part}/{whole} {part / max(whole, 1):4.0%}" for part, whole in sums)
        print(f"  {kinds[0] if len(kinds) == 1 else 'all':<26}" + "".join(f"{cell:>16}" for cell in cells))


def quality(arguments: argparse.Namespace) -> None:
    moments, stores = moments_in(arguments.data), sources(arguments.data, arguments.clones)
    total: Counter[tuple[str, str]] = Counter()
    for store in arguments.stores or sorted({moment["store"] for moment in moments} - {""}):
        with opened(stores[store], arguments.model) as (book, files):
            tally = judge(book, store, files, moments, arguments.show)
        report(f"{store}, {len(files)} notes", tally)
        total += tally
    report("All", total)


def cost(root: Path) -> None:
    """The real notes, each as often as it takes to make 1,000."""
    moments, paths = moments_in(SHARED), sorted((SHARED / "real-notes" / "stores").rglob("*.md"))
    texts = [path.read_text()[:8_000] for path in paths if path.name != "MEMORY.md"]
    top = new_project(root / "large")
    with book_at(top) as book:
        with book.writing():
            for number in range(1_000):
                draft = drafts.from_text(texts[number % len(texts)], book.actor)
                named = drafts.from_text(draft.text, book.actor, name=f"{draft.content.name[:60]} {number}")
                write.write(book, named)
        search.prepare(book)
        started = time.perf_counter()
        choice.prepare(book)
        print(f"The first look at 1,000 notes: {time.perf_counter() - started:.1f} s")

        def each_of(cues: list[Cue], *, searches: bool = False):
            def run() -> None:
                with request(book, print, sync=False):
                    cues.append(cue := cues.pop(0))
                    search.servable(book, cue.text, 8) if searches else choice.choose(book, cue)

            return run

        cues = {kind: [cue for cue in map(cue_of, moments) if cue.kind == kind] for kind in KINDS}
        long = Cue("failure", "".join(cue.text for cue in cues["failure"]) * 400)
        rivals = {"a word search": each_of([*cues["prompt"]], searches=True)}
        rivals |= {kind: each_of(cues[kind]) for kind in KINDS}
        compare(
            "In a running process", rivals | {f"{len(long.text) >> 20} MiB of output": each_of([long])}, 100
        )
    lines = {"list": ["list"], "--file": ["recall", "--file", "lib/features/rust.sh"]}
    lines |= {
        "--command": ["recall", "--command", "just lint"],
        "--error": ["recall", "--error", "error: no cargo"],
    }
    runs = {
        name: lambda line=line: subprocess.run([CARNET, *line], cwd=top, capture_output=True, check=True)
        for name, line in lines.items()
    }
    compare("In a new process", runs, 3)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("clones", nargs="*", type=lambda text: Path(text).resolve())
    parser.add_argument("--model", type=lambda text: Path(text).resolve())
    parser.add_argument("--data", type=lambda text: Path(text).resolve(), default=SHARED)
    parser.add_argument("--stores", nargs="+", help="By default, those that the moments are from.")
    parser.add_argument("--show", action="store_true", help="Print each moment that went wrong.")
    parser.add_argument("--cost", action="store_true")
    arguments = parser.parse_args()
    with scratch() as root:
        cost(root) if arguments.cost else quality(arguments)


if __name__ == "__main__":
    main()
