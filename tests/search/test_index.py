import os
import resource
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from carnet.search import blend
from carnet.search.words import tokens
from carnet.search.words.index import Document, Index, erase


class Notes:
    def __init__(self, **bodies):
        self.notes, self.changes, self.read = {}, 0, []
        for note, body in bodies.items():
            self.put(note, body)

    def put(self, note, body, name=None, description="", files=()):
        self.notes[note] = Document(note, name or f"n{note}", description, body, files)
        self.changes += 1

    def drop(self, note):
        self.notes.pop(note, None)
        self.changes += 1

    def generation(self):
        return str(self.changes)

    def versions(self):
        return {note: str(hash(document)) for note, document in dict(self.notes).items()}

    def documents(self, ids):
        self.read += ids
        return [self.notes[note] for note in ids]


def found(index, query, **options):
    return blend.rank(index.match(query, **options), {})


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "index"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    notes = Notes(
        deploy="Deploying needs the staging database running.",
        snake="Call load_user_profile first.",
        camel="The HTTPRetryPolicy backs off.",
        cpp="Built in C++17.",
        sharp="Built in C#.",
        french="Le café est fermé.",
        chinese="数据库连接池太小",
        japanese="猫が好きです",
        hamlet="To be or not to be",
        operator="Prefer ?? here 🙂",
        colours="A theme sets colours.",
    )
    notes.put("anchored", "Tokens expire.", files=("src/auth.ts",))
    return Index(tmp_path_factory.mktemp("library") / "index", notes)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("What do I need before I deploy?", ["deploy"]),
        ("profile", ["snake"]),
        ("loadUserProfile", ["snake"]),
        ("retry", ["camel"]),
        ("httpretrypolicy", ["camel"]),
        ("auth", ["anchored"]),
        ("src/auth.ts", ["anchored"]),
        ("c++", ["cpp"]),
        ("C#", ["sharp"]),
        ("CAFE", ["french"]),
        ("连接", ["chinese"]),
        ("猫", ["japanese"]),
        ("猫はどこ", ["japanese"]),
        ("not to be", ["hamlet"]),
        ("??", ["operator"]),
        ("🙂", ["operator"]),
        ('body:(staging AND "', ["deploy"]),
        ("runni", []),
        (" ", []),
    ],
)
def test_a_query_finds_its_note_and_no_other(library, query, expected):
    assert found(library, query) == expected


@pytest.mark.parametrize(
    ("word", "note"), [("running", "deploy"), ("theme", "colours"), ("load_user_profile", "snake")]
)
def test_a_note_stays_in_the_results_at_every_keystroke(library, word, note):
    for length in range(1, len(word) + 1):
        assert note in found(library, word[:length], prefix=True), word[:length]


@given(st.text(st.characters(exclude_categories=())), st.booleans())
def test_any_query_gives_distinct_notes_best_first(library, query, prefix):
    found = library.match(query, prefix=prefix)
    by_note = dict(zip(found.ranked, found.scores, strict=True))
    assert list(found.scores) == sorted(by_note.values(), reverse=True)


def test_a_note_comes_first_for_its_own_name(folder):
    notes = Notes()
    notes.put("named", "Something else.", name="retry-policy")
    notes.put("rival", "retry-policy " * 9, name="retry-policy-2", description="retry-policy")
    index = Index(folder, notes)
    assert found(index, "retry-policy") == found(index, "Retry policy") == ["named", "rival"]


def test_a_description_outweighs_a_body_and_ties_go_by_name(folder):
    notes = Notes()
    notes.put("b", "cache", description="other")
    notes.put("a", "cache", description="other")
    notes.put("c", "other", description="cache")
    assert found(Index(folder, notes), "cache") == ["c", "a", "b"]


def test_only_changed_notes_are_read_again(folder):
    notes, heard = Notes(a="apple", b="pear", c="plum"), []
    Index(folder, notes).refresh(lambda *step: heard.append(step))
    assert heard == [(1, 3), (2, 3), (3, 3)]
    notes.read.clear()
    notes.put("a", "quince")
    notes.drop("b")
    assert found(Index(folder, notes), "apple pear") == []
    assert found(Index(folder, notes), "quince plum") == ["a", "c"]
    assert notes.read == ["a"]


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(0, 11), st.none() | st.text("xz ", max_size=9)), min_size=20))
def test_scores_do_not_depend_on_the_history_of_edits(tmp_path_factory, edits):
    root, notes = tmp_path_factory.mktemp("edits"), Notes()
    index = Index(root / "grown", notes)
    for note, body in edits:
        if body is None:
            notes.drop(str(note))
        else:
            notes.put(str(note), body)
        index.refresh()
    query = "xx xz zx zz z x"
    assert index.match(query, prefix=True) == Index(root / "new", notes).match(query, prefix=True)


def test_many_updates_leave_few_files_and_the_scores_of_a_new_index(folder, tmp_path):
    notes = Notes()
    index = Index(folder, notes)
    for number in range(80):
        notes.put(str(number), f"common w{number}x" + " again" * (number % 4))
        index.refresh()
        assert len(list(folder.iterdir())) <= 12
    assert all(found(index, f"w{number}x") == [str(number)] for number in range(80))
    assert sorted(found(index, "common")) == sorted(notes.notes)
    assert index.match("common again") == Index(tmp_path / "new", notes).match("common again")


def test_a_note_edited_during_indexing_and_rolled_back_is_found_by_its_old_words(folder):
    class Racing(Notes):
        def documents(self, ids):
            if not self.read:
                self.put("a", "pear")
            return super().documents(ids)

    notes = Racing(a="apple")
    index = Index(folder, notes)
    index.refresh()
    notes.put("a", "apple")
    assert found(index, "apple") == ["a"]


DAMAGE = {
    "truncated": lambda path, old: path.write_bytes(path.read_bytes()[:-9]),
    "altered": lambda path, old: path.write_bytes(path.read_bytes().replace(b"quince", b"apples")),
    "junk": lambda path, old: path.write_bytes(b"\xff\0junk"),
    "missing": lambda path, old: path.unlink(),
    "a folder": lambda path, old: (path.unlink(), path.mkdir()),
    "older": lambda path, old: shutil.copy(next(old.glob("*.seg" if path.suffix else path.name)), path),
}


@pytest.mark.parametrize("pattern", ["manifest", "*.seg"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_repaired_silently(folder, tmp_path, damage, pattern):
    notes = Notes(a="apple", b="pear")
    running = Index(folder, notes)
    running.refresh()
    shutil.copytree(folder, tmp_path / "old")
    notes.put("a", "quince")
    running.refresh()
    for path in list(folder.glob(pattern)):
        DAMAGE[damage](path, tmp_path / "old")
    for index in (Index(folder, notes), running):
        assert (found(index, "quince pear"), found(index, "apple")) == (["a", "b"], [])
    notes.read.clear()
    Index(folder, notes).refresh()
    assert notes.read == []


@pytest.mark.parametrize("instead", ["nothing", "a file", "an older copy"])
def test_a_replaced_folder_is_repaired_silently(folder, tmp_path, instead):
    notes = Notes(a="apple")
    index = Index(folder, notes)
    index.refresh()
    shutil.copytree(folder, tmp_path / "old")
    notes.put("a", "quince")
    index.refresh()
    shutil.rmtree(folder)
    if instead == "a file":
        folder.write_text("junk")
    elif instead == "an older copy":
        (tmp_path / "old").rename(folder)
    assert found(index, "quince") == found(Index(folder, notes), "quince") == ["a"]
    assert (folder / "manifest").is_file()


def test_a_new_tokeniser_rebuilds(folder, monkeypatch):
    notes = Notes(a="apple")
    Index(folder, notes).refresh()
    monkeypatch.setattr(tokens, "VERSION", tokens.VERSION + 1)
    assert found(Index(folder, notes), "apple") == ["a"]
    assert notes.read == ["a", "a"]


def test_erased_words_are_not_written_back_by_an_open_index(folder):
    def on_disk():
        return b"".join(path.read_bytes() for path in folder.iterdir())

    notes = Notes(a="zanzibar", b="pear", c="plum")
    index = Index(folder, notes)
    index.refresh()
    assert b"zanzibar" in on_disk()
    notes.drop("a")
    erase(folder)
    assert not folder.exists()
    assert found(index, "zanzibar pear") == ["b"]
    assert b"zanzibar" not in on_disk()


def test_search_answers_while_no_file_can_grow_and_saves_afterwards(folder):
    notes = Notes(a="apple", b="pear")
    index = Index(folder, notes)
    index.refresh()
    notes.read.clear()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        notes.put("c", "plum")
        first = found(index, "plum")
        notes.put("d", "plum")
        second = found(index, "plum")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (first, second, notes.read) == (["c"], ["c", "d"], ["c", "d"])
    notes.drop("c")
    index.refresh()
    notes.read.clear()
    assert (found(Index(folder, notes), "plum"), notes.read) == (["d"], [])


def test_search_answers_where_no_folder_can_be_made(tmp_path):
    (tmp_path / "file").touch()
    assert found(Index(tmp_path / "file" / "index", Notes(a="apple")), "apple") == ["a"]


def test_threads_find_their_own_writes_while_others_write_and_erase(folder):
    class Shared(Notes):
        def generation(self):
            return str(len(self.notes))

    notes = Shared()

    def work(worker):
        index = Index(folder, notes)
        for step in range(8):
            word = f"w{worker}x{step}"
            notes.put(word, word)
            assert found(index, word) == [word]
            if step == worker:
                erase(folder)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))


PROGRAM = """
import itertools, pathlib, sys
from carnet.search.words.index import Document, Index
assert "whoosh" not in sys.modules

class Notes:
    count = 1
    def generation(self): return str(self.count)
    def versions(self): return {str(n): "" for n in range(self.count)}
    def documents(self, ids): return [Document(n, "note", "", "apples", ()) for n in ids]

notes = Notes()
index = Index(pathlib.Path(sys.argv[1]), notes)
for notes.count in range(1, int(sys.argv[2])):
    assert len(index.match("apple").ranked) == notes.count
    print(notes.count, flush=True)
"""


def test_whoosh_loads_late_and_without_a_warning_even_when_compiled_afresh(folder, tmp_path):
    done = subprocess.run(
        [sys.executable, "-B", "-W", "always", "-c", PROGRAM, folder, "9"],
        env={**os.environ, "PYTHONPYCACHEPREFIX": str(tmp_path / "empty")},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_processes_share_a_folder_and_outlive_one_that_is_killed(folder):
    def start(steps):
        return subprocess.Popen([sys.executable, "-c", PROGRAM, folder, steps], stdout=subprocess.PIPE)

    with start("100000") as victim, start("25") as first, start("25") as second:
        for _ in range(8):
            victim.stdout.readline()
        victim.kill()
        assert [process.wait() for process in (victim, first, second)] == [-signal.SIGKILL, 0, 0]


def test_a_folder_whose_parent_is_missing_can_be_erased_and_built(tmp_path):
    folder = tmp_path / "project" / "index"
    erase(folder)
    Index(folder, Notes(a="apple")).refresh()
    assert (folder / "manifest").is_file()
