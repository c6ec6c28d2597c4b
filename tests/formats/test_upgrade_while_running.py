"""An upgrade under an MCP server and a `carnet run` that are still alive."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from carnet.errors import NewerFormat, Upgraded
from carnet.store import faults
from carnet.store.home import FORMAT
from carnet.store.ledger import migrations
from commands import Carnet
from mcp_client import connected
from proofs.agreement import note
from support import add, bodies, settled

RELEASE = "dd74c5a"
ROOT = Path(__file__).parents[2]
# An agent that gives its variables, and works until its input closes.
AGENT = [sys.executable, "-c", "import json, os, sys; print(json.dumps({**os.environ}), flush=True); input()"]


@pytest.fixture
def released(tmp_path):
    """The variables that make `carnet` the release of format 1."""
    packages = ["engine", "tui", "themes"]
    archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASE, *packages], capture_output=True)
    if archive.returncode:
        pytest.skip("the release is not in this checkout's history")
    (folder := tmp_path / "released").mkdir()
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return {"PYTHONPATH": ":".join(str(folder / each) for each in packages)}


@contextmanager
def running(carnet):
    """The run, its inbox, and an MCP server with a session of its own."""
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with carnet.start("run", "--agent", "old", "--", *AGENT, **pipes) as run, connected(carnet) as client:
        inbox = Path(json.loads(run.stdout.readline())["CARNET_MEMORY_INBOX"])
        client("write_memory", name="Before", text="Written before.")
        yield run, inbox, client


def test_the_release_loses_nothing_and_the_new_version_names_what_to_restart(repo, home, released):
    new = Carnet(repo, CARNET_HOME=str(home.root))
    old = new.having(**released)
    old("on")
    with running(old) as (run, inbox, client):
        assert (home.root / "format").read_text() == "1\n"
        warning = new.run("list").stderr
        assert "Restart the agents" in warning and inbox.name in warning and "claude-" in warning
        assert "Restart the agents" in new.attempt("doctor").stdout
        assert (inbox / "receipts.log").read_text().count("needs restarting") == 1
        assert "left untouched" in client.refuses("write_memory", name="After", text="Never stored.")
        settled(inbox / "late.md", note("Late", "Dropped after."))
        said = run.communicate("\n")[1]
        assert run.returncode == 0 and "left untouched" in said and "Traceback" not in said
    assert sorted(new.names()) == ["Before", "Late"]
    assert new.run("list").stderr == ""


def test_this_version_asks_to_be_restarted_after_a_later_one_has_upgraded(book, repo):
    with running(Carnet(repo, CARNET_HOME=str(book.home.root))) as (run, inbox, client):
        with book.locked(), closing(sqlite3.connect(book.layout.ledger)) as db:
            db.execute(f"PRAGMA user_version = {len(migrations.STEPS) + 1}")
        assert "restart it" in client.refuses("write_memory", name="After", text="Never stored.")
        assert "restart it" in client.refuses("search_memory", query="before")
        late = settled(inbox / "late.md", note("Late", "Dropped after."))
        said = run.communicate("\n")[1]
        assert run.returncode == 0 and "restart it" in said and "Traceback" not in said
    assert late.exists() and list(bodies(book)) == ["Before"]


def test_nothing_is_written_once_another_project_has_raised_the_homes_format(book):
    (book.home.root / "format").write_text(f"{FORMAT + 1}\n")
    with pytest.raises(NewerFormat):
        add(book, "Ports", "Use 8080.")
    assert not book.notes()


def test_an_import_that_fails_because_the_code_was_replaced_asks_for_a_restart(tmp_path, monkeypatch):
    with pytest.raises(ImportError), faults.translated_errors():
        __import__("carnet.moved_elsewhere")
    monkeypatch.setattr(faults, "__file__", str(settled(tmp_path / "faults.py", "")))
    with pytest.raises(Upgraded), faults.translated_errors():
        __import__("carnet.moved_elsewhere")
