"""An old SQLite, and what macOS does differently. No Mac runs these: its calls have stand-ins here."""

import errno
import fcntl
import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path
from unicodedata import normalize

import pytest

from carnet.errors import BadAnchor, UnsupportedSqlite
from carnet.evidence import anchors
from carnet.request.connection import Connection
from carnet.store import disk, projects
from carnet.store.faults import translated_errors
from carnet.store.ledger.database import Ledger
from carnet.store.usage_log import Usage
from commands import Carnet
from mcp_client import connected
from support import settled

NFC, NFD = (normalize(form, "src/Café.py") for form in ("NFC", "NFD"))


def test_an_older_sqlite_is_named_and_nothing_is_made(repo, tmp_path, user_home):
    old = "import sqlite3; sqlite3.sqlite_version, sqlite3.sqlite_version_info = '3.31.1', (3, 31, 1)"
    settled(tmp_path / "old/sitecustomize.py", old)
    said = Carnet(repo, PYTHONPATH=str(tmp_path / "old")).refuses("on")
    assert "has SQLite 3.31.1" in said and "needs SQLite 3.34 or later" in said
    assert list(user_home.rglob("project.json")) == []


@pytest.mark.parametrize("statement", ["INSERT INTO miss VALUES (1, 2, 3) ON WHATEVER", "SELECT later()"])
def test_a_statement_that_sqlite_cannot_run_is_never_ignored(statement, tmp_path):
    with pytest.raises(UnsupportedSqlite, match=sqlite3.sqlite_version):
        Usage(tmp_path / "usage").run([(statement, ())])
    # Not a DiskError, which callers put off until later.
    with (
        pytest.raises(UnsupportedSqlite),
        translated_errors(),
        closing(sqlite3.connect(tmp_path / "usage")) as db,
    ):
        db.execute(statement)


START = {"hook_event_name": "SessionStart", "session_id": "abc"}


def fail_sessions_with(book, column):
    """From now on, SQLite meets an error of the same kind as bad syntax when that column is given a value."""
    with closing(sqlite3.connect(book.layout.ledger)) as db:
        db.execute(
            f"CREATE TRIGGER old BEFORE INSERT ON session WHEN new.{column} != '' "
            "BEGIN SELECT abs(-9223372036854775807 - 1); END"
        )


def test_a_run_tells_of_a_statement_that_sqlite_could_not_run_for_a_hook(book, repo):
    fail_sessions_with(book, "conversation")
    carnet = Carnet(repo, CARNET_HOME=str(book.home.root))
    done = carnet.run("run", "--", "carnet", "hook", "claude", stdin=json.dumps(START))
    assert done.stdout == "" and done.stderr.count("cannot run one of Carnet's statements") == 1


def test_a_server_tells_of_it_in_its_next_reply(book, repo):
    fail_sessions_with(book, "conversation")
    with connected(Carnet(repo, CARNET_HOME=str(book.home.root))) as client:
        assert client.begin("hook", agent="claude", event=START).result(60).content[0].text == ""
        assert "cannot run one of Carnet's statements" in client("search_memory", query="a")["notices"][0]
        assert "notices" not in client("search_memory", query="a")


def test_a_connection_tells_of_it_when_it_ends(book, repo):
    fail_sessions_with(book, "ended")
    connection = Connection(book.home, None, None, repo, {})
    connection.own_book("claude")
    with pytest.raises(UnsupportedSqlite):
        connection.close()


@pytest.mark.parametrize("is_supported", [True, False])
def test_macos_gets_a_full_sync_where_its_file_system_has_one(is_supported, tmp_path, monkeypatch):
    calls = []

    def control(descriptor, command):
        calls.append(command)
        if not is_supported:
            raise OSError(errno.ENOTSUP, "Operation not supported")

    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", control)
    monkeypatch.setattr(os, "fsync", lambda _: calls.append("fsync"))
    disk.write_durably(tmp_path / "note.md", b"text")
    assert calls == ([51] if is_supported else [51, "fsync"]) * 2  # The file, then its folder.


def test_the_ledger_asks_for_full_syncs(tmp_path):
    with closing(Ledger(tmp_path / "ledger")) as ledger:
        assert ledger._db.execute("PRAGMA fullfsync").fetchone() == (1,)


@pytest.fixture
def ignoring_case(monkeypatch):
    """Paths are found in any case and Unicode form, and listed as they were made, as on APFS."""

    def found(path):
        real = Path("/")
        for name in Path(path).absolute().parts[1:]:
            listed = {normalize("NFD", each.name).casefold(): each.name for each in listing(real)}
            real /= listed.get(normalize("NFD", name).casefold(), name)
        return real

    def listing(folder, scandir=os.scandir):
        try:
            return list(scandir(folder))
        except OSError:
            return []

    def in_any_spelling(call):
        return lambda path, *rest, **options: call(
            found(path) if isinstance(path, str | Path) else path, *rest, **options
        )

    for name in ("stat", "lstat", "open", "scandir"):
        monkeypatch.setattr(os, name, in_any_spelling(getattr(os, name)))


@pytest.mark.parametrize("on_disk", [NFC, NFD], ids=["composed", "decomposed"])
def test_where_case_is_ignored_an_anchor_is_spelled_as_git_spells_it(on_disk, book, repo, request):
    settled(repo / on_disk, "rate = 1\n")
    request.getfixturevalue("ignoring_case")
    for spec in (NFC, NFD, NFC.upper(), f"{NFD.lower()}:1", str(repo / NFD).upper()):
        assert anchors.anchor(book.tree(), spec, [repo]).anchor.path == NFC, spec
    assert projects.find(book.home, str(repo).upper(), repo.parent).checkout == repo


def test_where_case_counts_each_spelling_is_its_own_file(book, repo):
    for name in (NFC, NFD, NFC.lower()):
        settled(repo / name, "rate = 1\n")
    for name in (NFC, NFD, NFC.lower()):
        assert anchors.anchor(book.tree(), name, [repo]).anchor.path == name
    with pytest.raises(BadAnchor, match="no such file"):
        anchors.anchor(book.tree(), "src/CAFÉ.py", [repo])
