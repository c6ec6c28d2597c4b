"""How well search finds the right note, by words and with meaning, through the product's own search.

Usage: python benchmarks/search_quality.py [--words] [--speed] [--model FOLDER] [--reports FILE]
"""

import argparse
import json
import os
import random
import re
import statistics
import time
from functools import partial
from pathlib import Path

from bench import book_at, new_project, scratch
from carnet.errors import Refused
from carnet.gate import drafts
from carnet.notebook import search, vectors, write
from carnet.search.meaning import switch
from carnet.serve.recall import recall
from carnet.sources.importers import folder

SHARED = Path(__file__).resolve().parents[2] / "shared"
STORES = SHARED / "real-notes" / "stores"
# Model-labelled. `relevant` is a store and a file in it, or null for a query about nothing there.
QUESTIONS = Path(__file__).with_name("search_questions.json")
FOR_DOWNLOADS = ("HF_", "SSL_CERT_", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")
NOT_TAKEN = "(the gate did not take it)"


def bug_reports(book, path):
    """Each report is a note, and the title of its later duplicate is a query."""
    data, names = json.loads(path.read_text(encoding="utf-8")), {}
    with book.writing():
        for row in data["notes"]:
            try:
                draft = drafts.from_text(
                    row["text"] or row["title"],
                    book.actor,
                    name=f"report-{row['id']}",
                    description=row["title"],
                )
                names[row["id"]] = write.write(book, draft).note.name
            except Refused:
                continue
    return {path.stem: [(case["query"], names.get(case["relevant"], NOT_TAKEN)) for case in data["queries"]]}


def real_notes(book, path):
    """All the stores go in one notebook, which is harder than each alone."""
    surveyed = folder.survey(book, path, "import", trusted=False)
    # The labels are for whole files.
    taken = folder.take(book, [each for each in surveyed if not each.section])
    names = {each.file: each.name for each in taken if each.verdict in ("imported", "unchanged")}
    sets = {}
    for case in json.loads(QUESTIONS.read_text(encoding="utf-8")):
        wanted = case["relevant"] and names.get(case["relevant"], NOT_TAKEN)
        for label in (case["half"], f"{case['half']}, {case['kind']}"):
            sets.setdefault(label, []).append((case["query"], wanted))
        if case["kind"] == "short":
            sets.setdefault(f"{case['half']}, short, mistyped", []).append((mistyped(case["query"]), wanted))
    return dict(sorted(sets.items()))


def mistyped(query):
    """The query with one typing error in its longest word: a swap, a dropped letter or a doubled one."""
    word = max(re.findall(r"[A-Za-z]+", query), key=len, default="")
    if len(word) < 6:
        return query
    chance = random.Random(query)
    at = chance.randrange(1, len(word) - 1)
    middle = chance.choice([word[at + 1] + word[at], word[at + 1], word[at] * 2 + word[at + 1]])
    return query.replace(word, word[:at] + middle + word[at + 2 :], 1)


def quality(book, label, cases):
    found = [(search.with_stale(book, query, None, None), wanted) for query, wanted in cases]
    answerable = [(each, wanted) for each, wanted in found if wanted]
    unrelated = [each.weak for each, wanted in found if not wanted]
    named = [([note.name for note in each.notes], wanted) for each, wanted in answerable]
    ranks = [names.index(wanted) + 1 for names, wanted in named if wanted in names]
    hits, asked = sum(rank <= 5 for rank in ranks), len(answerable)
    said = f"  {label:<40}"
    if asked:
        said += (
            f"  hit@5 {hits / asked:.3f} ({hits} of {asked})"
            f"  MRR {sum(1 / rank for rank in ranks) / asked:.3f}"
            f"  empty {sum(not names for names, _ in named)}"
            f"  called weak {sum(each.weak for each, _ in answerable)}"
        )
    if unrelated:
        said += f"  rightly weak or empty {sum(unrelated)} of {len(unrelated)}"
    print(said)


def recalled(book, label, cases):
    """How often recall gives the right note, and how often it gives nothing when there is none."""
    given = named = silent = 0
    for query, wanted in cases:
        found = recall(book, query, [])
        given += wanted in [note.name for note in found.notes]
        named += wanted in [note.name for note in found.weaker]
        silent += not (wanted or found.notes)
    asked = sum(bool(wanted) for _, wanted in cases)
    print(
        f"  {label:<40}  given {given} of {asked}  only named {named}"
        f"  rightly empty {silent} of {len(cases) - asked}"
    )


def speed(book, label, queries):
    typed = [query[:length] for query in queries for length in range(1, 20)]
    whole = partial(search.search, limit=10)
    for kind, texts, run in (("warm search", queries, whole), ("keystroke", typed, search.as_typed)):
        times = []
        for text in texts:
            started = time.perf_counter()
            run(book, text)
            times.append((time.perf_counter() - started) * 1000)
        p95 = statistics.quantiles(times, n=20)[-1]
        print(f"  {f'{label}: {kind}':<30} median {statistics.median(times):.1f} ms  p95 {p95:.1f} ms")


def measure(book, sets, options):
    print(f"{len(book.notes()):,} notes")
    for mode in ("words",) if options.words else ("words", "meaning"):
        if mode == "meaning":
            switch.on(book.home, options.model)
            started = time.perf_counter()
            vectors.embed_all(book)
            print(f"  embedded in {time.perf_counter() - started:.0f} s")
        for label, cases in sets.items():
            quality(book, f"{mode}: {label}", cases)
            if "," not in label:
                recalled(book, f"{mode}: {label}, recall", cases)
        if options.speed:
            speed(book, mode, sorted({query for cases in sets.values() for query, _ in cases}))
    switch.off(book.home)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--reports", type=Path, default=SHARED / "bug-reports" / "hadoop.json")
    parser.add_argument("--model", type=Path, help="a folder with the model, instead of a download")
    parser.add_argument("--words", action="store_true", help="leave meaning out, which takes minutes")
    parser.add_argument("--speed", action="store_true", help="also time searches")
    options = parser.parse_args()
    passed_on = {name: value for name, value in os.environ.items() if name.upper().startswith(FOR_DOWNLOADS)}
    with scratch() as root:
        os.environ.update(passed_on)
        for load, path in ((bug_reports, options.reports), (real_notes, STORES)):
            if not path.exists():
                print(f"skipped: {path} is absent")
                continue
            with book_at(new_project(root / load.__name__)) as book:
                measure(book, load(book, path), options)


if __name__ == "__main__":
    main()
