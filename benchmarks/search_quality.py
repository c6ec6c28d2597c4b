"""How well and how fast word search finds a bug report from the title of its later duplicate.

Usage: python benchmarks/search_quality.py [--speed] [REPORTS.json]
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from carnet.search.index import Document, Index

REPORTS = Path(__file__).resolve().parents[2] / "shared" / "bug-reports" / "hadoop.json"
COLD_SEARCH = """
import pathlib, sys, types
from carnet.search.index import Index
corpus = types.SimpleNamespace(generation=lambda: sys.argv[2])
assert Index(pathlib.Path(sys.argv[1]), corpus).search(sys.argv[3])
"""


class Reports:
    def __init__(self, rows):
        self.notes = {
            str(row["id"]): Document(str(row["id"]), f"report-{row['id']}", row["title"], row["text"])
            for row in rows
        }
        self.tags = dict.fromkeys(self.notes, "0")
        self.edits = 0

    def edit(self, note):
        self.edits += 1
        self.notes[note] = replace(self.notes[note], body=self.notes[note].body + " edited")
        self.tags[note] = str(self.edits)

    def generation(self):
        return str(self.edits)

    def versions(self):
        return self.tags

    def documents(self, ids):
        return [self.notes[note] for note in ids]


def timed(action, *arguments, **options):
    start = time.perf_counter()
    action(*arguments, **options)
    return (time.perf_counter() - start) * 1000


def show(label, times):
    times = sorted(times)
    p95 = times[int(len(times) * 0.95)]
    print(f"{label:34} median {statistics.median(times):6.1f}  p95 {p95:6.1f}  max {times[-1]:6.1f} ms")


def quality(index, queries):
    ranks = []
    for case in queries:
        found = [note for note, _ in index.search(case["query"])]
        if str(case["relevant"]) in found:
            ranks.append(found.index(str(case["relevant"])) + 1)
    hits = sum(rank <= 5 for rank in ranks)
    print(f"hit@5 {hits / len(queries):.3f} ({hits} of {len(queries)})")
    print(f"MRR   {sum(1 / rank for rank in ranks) / len(queries):.3f}")


def speed(folder, reports, queries):
    index = Index(folder, reports)
    print(f"indexing {len(reports.notes)} notes: {timed(index.refresh):.0f} ms")
    show("query, first time", [timed(index.search, query) for query in queries])
    show("query, again", [timed(index.search, query) for query in queries])
    typed = [query[:length] for query in queries for length in range(1, 20)]
    show("keystroke", [timed(index.search, text, prefix=True) for text in typed])
    commands = {
        "new process, import whoosh.index": ["import whoosh.index"],
        "new process, one search": [COLD_SEARCH, str(folder), reports.generation(), queries[0]],
    }
    times = {label: [] for label in commands}
    for _ in range(11):
        for label, command in commands.items():
            times[label].append(timed(subprocess.run, [sys.executable, "-c", *command], check=True))
    for label in commands:
        show(label, times[label])
    updates = []
    for note in list(reports.notes)[:300]:
        reports.edit(note)
        updates.append(timed(index.refresh))
    show(f"one-note update, {len(updates)} in a row", updates)
    index = Index(folder, reports)
    index.refresh()
    label = f"query, first time, {len(list(folder.glob('*.seg')))} segments"
    show(label, [timed(index.search, query) for query in queries])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("reports", nargs="?", type=Path, default=REPORTS)
    parser.add_argument("--speed", action="store_true", help="also time indexing, queries and updates")
    options = parser.parse_args()
    if not options.reports.is_file():
        print(f"skipped: {options.reports} is absent")
        return
    data = json.loads(options.reports.read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory() as scratch:
        quality(Index(Path(scratch, "quality"), Reports(data["notes"])), data["queries"])
        if options.speed:
            speed(Path(scratch, "speed"), Reports(data["notes"]), [case["query"] for case in data["queries"]])


if __name__ == "__main__":
    main()
