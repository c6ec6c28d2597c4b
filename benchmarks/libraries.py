"""What Carnet writes by hand, against the library or the plain way that it stands in for.

Usage: python benchmarks/libraries.py [NAME ...]

The names are search, listing, stemmer, head, heartbeat, frontmatter, toml and jsonc. Rivals run in turn,
and times are processor time, child processes included. Some need the data sets in ../shared. `jsonc` also
measures json-five if it is installed.
"""

import fcntl
import json
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from importlib.util import find_spec
from itertools import count, cycle
from pathlib import Path
from statistics import mean, median
from threading import Event
from unittest.mock import patch

import frontmatter
import tomlkit

from bench import CARNET, new_project, scratch
from carnet.agents.setup import toml
from carnet.errors import Busy
from carnet.evidence import git
from carnet.notes.names import clean_name
from carnet.notes.parse import parse
from carnet.programs import jsonc
from carnet.search import blend
from carnet.search.words import tokens
from carnet.search.words.index import Document, Index
from carnet.search.words.whoosh_patches import whoosh
from carnet.similarity.stems import stem
from carnet.store import disk, folder_cache
from carnet.store.repositories import repository_at

SHARED = Path(__file__).resolve().parents[2] / "shared"
REPORTS = SHARED / "bug-reports" / "hadoop.json"
STORES = SHARED / "real-notes" / "stores"
SERVER = {"command": "python", "args": ["-m", "carnet_cli", "mcp"]}
TOML_FILES = (
    "",
    "# Only a comment",
    'model = "x"  # mine\n',
    '[servers.other]\ncommand = "o"\n\n# About nothing.\n\n',
    '[servers.other]\ncommand = "o"\n\n[tui]\ntheme = "dark"',
    "[servers]\n",
    'servers.other.command = "o"\n',
)
OPEN_OURS = """
import pathlib, sys, types
from carnet.search.words.index import Index
notes = types.SimpleNamespace(generation=lambda: sys.argv[3])
assert Index(pathlib.Path(sys.argv[1]), notes).match(sys.argv[2]).ranked
"""
# It imports our index too, as every command does, so that only the searchers differ.
OPEN_WHOOSH = """
import sys
from carnet.search.words import index, tokens
from carnet.search.words.whoosh_patches import whoosh
query, terms = whoosh("query"), tokens.parse(sys.argv[2]).terms
wanted = query.Or([query.Term(field, term) for term in terms for field in ("head", "body")])
assert [hit["id"] for hit in whoosh("index").open_dir(sys.argv[1]).searcher().search(wanted, limit=10)]
"""


def processor_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def compare(title: str, rivals: Mapping[str, Callable[[], object]], rounds: int) -> None:
    times: dict[str, list[float]] = {name: [] for name in rivals}
    for _ in range(rounds):
        for name, run in rivals.items():
            started = processor_time()
            run()
            times[name].append((processor_time() - started) * 1000)
    print(title)
    for name, each in times.items():
        print(f"  {name:<36} median {median(each):9.3f} ms   mean {mean(each):9.3f} ms")


def python(*arguments: object) -> Callable[[], object]:
    return lambda: subprocess.run([sys.executable, "-c", *map(str, arguments)], check=True)


class OurSearcher:
    """Carnet's index, and the notes that it reads."""

    def __init__(self, folder: Path, notes: list[Document]) -> None:
        self.notes = {note.id: note for note in notes}
        self.tags = dict.fromkeys(self.notes, "0")
        self.changes = 0
        self.index = Index(folder, self)
        self.index.refresh()

    def generation(self) -> str:
        return str(self.changes)

    def versions(self) -> dict[str, str]:
        return self.tags

    def documents(self, ids: list[str]) -> list[Document]:
        return [self.notes[each] for each in ids]

    def update(self, note: Document) -> None:
        self.changes += 1
        self.tags[note.id] = self.generation()
        self.index.refresh()

    def search(self, query: str) -> list[str]:
        return blend.rank(self.index.match(query), {})


class WhooshSearcher:
    """Whoosh's own files, writer and BM25F, given the same terms. Its searcher stays open."""

    def __init__(self, folder: Path, notes: list[Document]) -> None:
        fields = whoosh("fields")
        schema = fields.Schema(
            id=fields.ID(stored=True, unique=True),
            head=fields.KEYWORD(scorable=True),
            body=fields.KEYWORD(scorable=True),
        )
        self.index = whoosh("index").create_in(disk.make_folder(folder), schema)
        with self.index.writer() as writer:
            for note in notes:
                writer.add_document(**self.fields(note))
        self.searcher, self.changed = self.index.searcher(), False

    @staticmethod
    def fields(note: Document) -> dict[str, str]:
        texts = {"head": f"{note.name}\n{note.description}", "body": note.body}
        terms = {field: filter(None, map(tokens.term, tokens.words(text))) for field, text in texts.items()}
        return {"id": note.id, **{field: " ".join(each) for field, each in terms.items()}}

    def update(self, note: Document) -> None:
        with self.index.writer() as writer:
            writer.update_document(**self.fields(note))
        self.changed = True

    def search(self, query: str, limit: int | None = 10, head_weight: float = 3) -> list[str]:
        if self.changed:
            self.searcher, self.changed = self.searcher.refresh(), False
        queries = whoosh("query")
        wanted = [
            queries.Term(field, term, boost=weight * field_weight)
            for term, weight in tokens.parse(query).terms.items()
            for field, field_weight in (("head", head_weight), ("body", 1))
        ]
        return [hit["id"] for hit in self.searcher.search(queries.Or(wanted), limit=limit)[:10]]


def search(root: Path) -> None:
    data = json.loads(REPORTS.read_text(encoding="utf-8"))
    notes = [
        Document(str(r["id"]), f"report-{r['id']}", r["title"], r["text"] or r["title"])
        for r in data["notes"]
    ]
    cases = [(case["query"], str(case["relevant"])) for case in data["queries"]]
    queries = [query for query, _ in cases]
    ours, theirs = OurSearcher(root / "ours", notes), WhooshSearcher(root / "whoosh", notes)

    def in_turn(run: Callable[..., object], *inputs: list) -> Callable[[], object]:
        each = cycle(zip(*inputs, strict=False))
        return lambda: run(*next(each))

    searches = {
        "ours, every match": ours.search,
        "Whoosh, every match": lambda query: theirs.search(query, None),
        "Whoosh, best ten": theirs.search,
    }
    for title in ("A query, asked for the first time", "A query, asked again"):
        compare(title, {name: in_turn(run, queries) for name, run in searches.items()}, len(queries))
    print(f"Hit@5 of {len(cases)} queries on {len(notes):,} notes")
    rankings = {"ours": ours.search} | {
        f"Whoosh, heading weighs {weight}": lambda query, weight=weight: theirs.search(query, None, weight)
        for weight in (1, 2, 3)
    }
    for name, run in rankings.items():
        hits = sum(wanted in run(query)[:5] for query, wanted in cases)
        print(f"  {name:<36} {hits / len(cases):.3f} ({hits})")
    opening = {
        "ours": python(OPEN_OURS, root / "ours", queries[0], ours.generation()),
        "Whoosh": python(OPEN_WHOOSH, root / "whoosh", queries[0]),
    }
    compare("Start Python, open the index and search", opening, 9)
    both = {"ours": ours, "Whoosh": theirs}
    compare("Update one note", {name: in_turn(each.update, notes) for name, each in both.items()}, 60)
    update_and_search = {
        name: in_turn(
            lambda note, query, each=each: (each.update(note), each.search(query)), notes[60:], queries
        )
        for name, each in both.items()
    }
    compare("Update one note, then search", update_and_search, 60)


def listing(root: Path) -> None:
    for number in range(1_000):
        (root / f"{number}.md").write_text("text")
    for _ in range(10):  # Only a folder that is asked about often is watched.
        folder_cache.signatures(root)
    rivals = {
        "inotify": lambda: folder_cache.signatures(root),
        "scandir and stat": lambda: {e.name: disk.signature(e.stat()) for e in disk.entries(root)},
    }
    compare("See that none of 1,000 files has changed", rivals, 50)


def stemmer(root: Path) -> None:
    project, numbers = new_project(root / "project"), count()
    start = "import carnet.similarity.stems, carnet.search.words.whoosh_patches as patches"
    rivals = {
        "ours": python(start),
        "ours and Whoosh's": python(f"{start}; patches.whoosh('lang.snowball.english')"),
        "a whole `carnet add`": lambda: subprocess.run(
            [CARNET, "add", f"Service {next(numbers)} retries."], cwd=project, check=True, capture_output=True
        ),
    }
    compare("Start Python and import a stemmer", rivals, 15)
    rivals = {"ours": stem, "Whoosh's": whoosh("lang.snowball.english").EnglishStemmer().stem}
    text = " ".join(row["text"][:1200] for row in json.loads(REPORTS.read_text(encoding="utf-8"))["notes"])
    words = {word for word in text.lower().split() if word.isalpha()}
    compare(f"Stem {len(words):,} words", {n: lambda f=f: list(map(f, words)) for n, f in rivals.items()}, 5)


def head(root: Path) -> None:
    repository = repository_at(new_project(root / "project"))
    rivals = {
        "git's files": lambda: git.head_from_files(repository),
        "git rev-parse": lambda: git.run(repository.root, "rev-parse", "--verify", "-q", "HEAD"),
    }
    compare("Find the commit that is checked out", rivals, 50)


def heartbeat(root: Path) -> None:
    path = root / "lock"

    def ours() -> None:
        with disk.locked(path):
            pass

    def bare() -> None:
        with path.open("a") as file:
            fcntl.flock(file, fcntl.LOCK_EX)

    def work(holding: Event) -> None:
        with disk.locked(path):
            holding.set()
            end = time.monotonic() + 3
            while time.monotonic() < end:
                pass

    def outcome_of_waiting() -> str:
        with ThreadPoolExecutor() as pool:
            pool.submit(work, holding := Event())
            holding.wait()
            try:
                with disk.locked(path, timeout=1):
                    return "gets the lock"
            except Busy:
                return "fails as Busy"

    batches = {"with a heartbeat": ours, "bare flock": bare}
    # In batches, so that the heartbeat's thread is counted too.
    batches = {name: lambda run=run: [run() for _ in range(100)] for name, run in batches.items()}
    compare("Take and free a lock 100 times", batches, 15)
    print("Wait for a holder that works for three times the timeout")
    print(f"  with a heartbeat: {outcome_of_waiting()}")
    with patch.object(disk, "_heartbeat", nullcontext):
        print(f"  without: {outcome_of_waiting()}")


def frontmatter_(_: Path) -> None:
    texts = [path.read_text(encoding="utf-8", errors="replace") for path in STORES.rglob("*.md")]
    texts = [text for text in texts if text.startswith("---")]
    raised = cut = 0
    for text in texts:
        whole = parse(text, "note").content.description
        try:
            description = clean_name(str(frontmatter.loads(text).get("description") or ""))
        except Exception:
            raised += 1
        else:
            cut += description != whole and whole.startswith(description)
    print(f"Read {len(texts)} real notes that have frontmatter")
    print(f"  python-frontmatter raises on {raised}, and cuts the description of {cut} short")


def toml_(_: Path) -> None:
    keys = ("servers", "carnet")

    def tomlkit_put(text: str) -> str:
        document = tomlkit.parse(text)
        document.setdefault("servers", tomlkit.table(is_super_table=True))["carnet"] = SERVER
        return tomlkit.dumps(document)

    def tomlkit_remove(text: str) -> str:
        document = tomlkit.parse(text)
        del document["servers"]["carnet"]
        return tomlkit.dumps(document)

    rivals = {
        "ours": (lambda text: toml.put(text, keys, SERVER), lambda text: toml.remove(text, keys)),
        "tomlkit alone": (tomlkit_put, tomlkit_remove),
    }
    print("Add a table to TOML, and take it out again")
    for name, (put, remove) in rivals.items():
        same = sum(remove(put(text)) == text for text in TOML_FILES)
        kept = "# My theme." in remove(put("a = 1\n") + "\n# My theme.\n[tui]\ntheme = 1\n")
        print(f"  {name:<16} same bytes: {same} of {len(TOML_FILES)}; keeps the next table's comment: {kept}")


def jsonc_(_: Path) -> None:
    history = {f"/code/{n}": {"history": [f"prompt {n} {m}" for m in range(20)]} for n in range(400)}
    text = "// Mine.\n" + json.dumps({"projects": history}, indent=2) + "\n"
    keys = ("mcpServers", "carnet")
    rivals = {"ours: add a server": lambda: jsonc.put(text, keys, SERVER)}
    if find_spec("json5"):
        from json5.dumper import ModelDumper, dumps
        from json5.loader import ModelLoader, loads

        rivals["json-five: only load and dump"] = lambda: dumps(
            loads(text, loader=ModelLoader()), dumper=ModelDumper()
        )
    compare(f"Change a settings file of {len(text) // 1024} KiB that has a comment", rivals, 3)
    print(f"  ours, same bytes after undoing it: {jsonc.remove(jsonc.put(text, keys, SERVER), keys) == text}")


def main() -> None:
    jobs = (search, listing, stemmer, head, heartbeat, frontmatter_, toml_, jsonc_)
    by_name = {job.__name__.rstrip("_"): job for job in jobs}
    for name in sys.argv[1:] or by_name:
        needed = {"search": REPORTS, "stemmer": REPORTS, "frontmatter": STORES}.get(name)
        if needed and not needed.exists():
            print(f"skipped {name}: {needed} is absent")
            continue
        with scratch() as root:
            by_name[name](disk.make_folder(root / name))


if __name__ == "__main__":
    main()
