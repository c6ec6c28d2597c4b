"""Every credential format, by every route. Afterwards no value is in a file or a reply of Carnet's."""

import shlex
import sqlite3
import sys
from itertools import count

import pytest
from click.testing import CliRunner

import carnet
from carnet.errors import Refused, SecretFound
from carnet.gate import limits
from carnet.notebook import release, search, trays
from carnet.skills import changes
from carnet.skills.library import Library
from carnet.sources.team import team_folder, team_intake
from carnet.sync import sync
from carnet_cli.main import carnet as command_line
from chatting import chat, texts_of
from commands import Carnet
from mcp_client import connected
from proofs.leaks import attempts, leaked, on_disk
from skill_samples import bundle
from support import Agent, add, bodies, configure, settled

FIELDS = ("body", "name", "description")
IN_A_FILE = (*FIELDS, "file name")
HARMLESS = {"Staging": "Harmless."}


@pytest.fixture(autouse=True)
def one_harmless_note(book):
    add(book, "Staging", "Harmless.")


@pytest.fixture
def run(book, repo, monkeypatch):
    """The command line in this process: there are too many attempts to start one for each."""
    monkeypatch.chdir(repo)

    def run(*arguments, status=1):
        arguments = ["--home", str(book.home.root), *map(str, arguments)]
        monkeypatch.setattr(sys, "argv", ["carnet", *arguments])
        result = CliRunner().invoke(command_line, arguments, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return run


def assert_nothing_got_in(book, tried, *said):
    sync(book, backup_every=0)
    search.prepare(book)
    assert leaked(tried, on_disk(book.home.root), *said) == []
    assert bodies(book) == HARMLESS


def quarantined(book):
    return sorted(path.read_text() for path in book.layout.tray("quarantine").iterdir())


def test_the_search_finds_a_value_that_is_only_in_a_free_page(book):
    tried = attempts("control", ["body"])[:1]
    assert leaked(tried, on_disk(book.home.root)) == []
    db = sqlite3.connect(book.home.root / "control.db", isolation_level=None)
    db.executescript(f"PRAGMA secure_delete = 0; CREATE TABLE t AS SELECT '{tried[0].text}'; DROP TABLE t")
    db.close()
    assert leaked(tried, on_disk(book.home.root)) == [("anthropic", "body")]


def test_inbox(book):
    tried = attempts("inbox", IN_A_FILE)
    for number, each in enumerate(tried):
        if number % limits.WAITING_FILES == 0:
            agent = Agent(book, "claude")
        agent.drop(each.file, each.text)
    assert_nothing_got_in(book, tried, repr(sync(book)))
    assert quarantined(book) == sorted(each.text for each in tried)


def test_inbox_files_that_are_refused_for_something_else(book, session):
    tried = attempts("refused", IN_A_FILE)
    spoilers = [
        lambda text: text + "long " * 900,
        lambda text: text.encode("utf-16-le"),
        lambda text: b"\0\1\2 " + text.encode(),
    ]
    for number, each in enumerate(tried):  # Most are also one too many for the inbox.
        session.drop(each.file, spoilers[number % len(spoilers)](each.text))
    assert_nothing_got_in(book, tried)


def test_command_line(book, run):
    tried = attempts("cli", FIELDS)
    said = [
        run("add", "--name", name, "--description", description, "--", text)
        for name, description, text in (each.fields.values() for each in tried)
    ]
    assert all("possible secret" in each for each in said)
    assert_nothing_got_in(book, tried, *said)


def test_python_api(book, repo):
    tried, said = attempts("api", FIELDS, every_place=True), []
    with carnet.open(repo, home=book.home.root) as notebook:
        for each in tried:
            with pytest.raises(SecretFound) as refusal:
                notebook.add(**each.fields)
            said.append(f"{refusal.value} {refusal.value!r} {vars(refusal.value)}")
    assert_nothing_got_in(book, tried, *said)


def test_mcp_notes_facts_and_rows(book, repo):
    notes, facts, rows = (
        attempts("notes", FIELDS),
        attempts("facts", ["body"]),
        attempts("rows", ["new row", "changed row", "nested cell"]),
    )
    with connected(Carnet(repo, CARNET_HOME=str(book.home.root))) as call:
        [row] = call("document_write", document="Tasks", rows=[{"task": "Rotate it."}])["ids"]
        said = [call.refuses("write_memory", **each.fields) for each in notes]
        said += [call.refuses("save_memory", fact=each.fake.text) for each in facts]
        for each in rows:
            cell = {"steps": [each.fake.text]} if each.place == "nested cell" else each.fake.text
            if each.place == "changed row":
                said.append(
                    call.refuses("document_update", document="Tasks", rows=[{"id": row, "how": cell}])
                )
            else:
                said.append(call.refuses("document_write", document="Tasks", rows=[{"how": cell}]))
        pair = {"setting": "DB_PASSWORD", "scope": "staging", "value": "Walrus" + "2931"}
        said.append(call.refuses("document_write", document="Tasks", rows=[pair]))
    assert all("possible secret" in each for each in said)
    assert_nothing_got_in(book, [*notes, *facts, *rows], *said)


def test_editor(book, run, tmp_path, monkeypatch):
    tried, said, typed = attempts("editor", FIELDS), [], tmp_path / "typed"
    source = shlex.quote(str(typed))
    monkeypatch.setenv("EDITOR", f'save() {{ cp {source} "$1"; cp {source} "$1.swp"; }}; save')
    for each in tried:
        typed.write_text(each.text)
        said.append(run("edit", "Staging"))
    assert all("possible secret" in each for each in said)
    assert_nothing_got_in(book, tried, *said)


def test_import(book, run, tmp_path):
    tried = attempts("import", IN_A_FILE, every_place=True)
    for number, each in enumerate(tried):
        settled(tmp_path / "notes" / str(number) / each.file, each.text)
    said = run("import", tmp_path / "notes", "--json", status=0)
    assert said.count("possible secret") == len(tried)
    assert_nothing_got_in(book, tried, said)


def test_team_folder(book, repo):
    tried = attempts("team", IN_A_FILE)
    for each in tried:
        settled(repo / team_folder.PATH / each.file, each.text)
    team_folder.adopt(book)
    sync(book, wait=30)
    assert [each.tray for each in team_intake.faults(book)] == ["quarantine"] * len(tried)
    assert_nothing_got_in(book, tried)


def test_by_hand(book):
    new, edits = attempts("new", IN_A_FILE), attempts("edits", FIELDS)[::10]
    for each in new:
        settled(book.layout.notes / each.file, each.text)
    for each in edits:
        settled(book.path(book.notes()[0]), each.text)
        sync(book)
    assert_nothing_got_in(book, [*new, *edits])
    assert len(quarantined(book)) == len(new) + len(edits)


def test_release_of_a_file_that_was_changed_in_its_tray(book, session):
    tried, numbers = attempts("release", FIELDS)[::4], count()
    for _ in tried:
        session.drop(f"{next(numbers)}.pdf", "Harmless so far.")
    sync(book)
    said = []
    for each, item in zip(tried, trays.kept(book), strict=True):
        settled(trays.path_of(book, item), each.text)
        assert release.preview(book, item) is None
        with pytest.raises(SecretFound) as refusal:
            release.release(book, item)
        said.append(str(refusal.value))
    for item in trays.kept(book):
        with pytest.raises(SecretFound):
            release.release(book, item)
    assert_nothing_got_in(book, tried, *said)


def test_skill(book, tmp_path):
    tried, said = attempts("skill", (*IN_A_FILE, "script")), []
    for number, each in enumerate(tried):
        files = {each.file: "Harmless.", "run.sh": each.part("script", "true")}
        folder = bundle(tmp_path / str(number), files=files, body=each.part("body", "Run it."))
        with pytest.raises(Refused, match="possible secret") as refusal:
            given = {place: each.part(place, "") for place in ("name", "description")}
            changes.add(Library(book.home, book.actor), folder, **given, trust="scripts")
        said.append(str(refusal.value))
    assert_nothing_got_in(book, tried, *said)


def test_chat(book):
    configure(book, keep_chats=True)
    tried = attempts("chat", ["message"])
    kept = texts_of(book, chat(book, [*(each.fake.text for each in tried), "Thanks."]))
    assert (len(kept), kept[-1]) == (len(tried) + 1, "Thanks.")
    assert_nothing_got_in(book, tried, *kept)


def test_code_that_a_note_is_anchored_to(book, repo):
    tried = attempts("anchors", ["passage"])[::7]
    for number, each in enumerate(tried):
        settled(repo / f"{number}.py", f"{each.fake.text}\n")
    specs = [f"{number}.py:1-{each.fake.text.count(chr(10)) + 1}" for number, each in enumerate(tried)]
    assert len(add(book, "Staging", "Harmless.", files=specs).evidence.anchors) == len(tried)
    assert_nothing_got_in(book, tried)
