"""What every request does, by whichever front end it comes."""

import gc
import subprocess
import sys
import threading
import weakref

import pytest

import carnet as api
from carnet.notebook import checks, duplicates, erase, release, search, sessions, trash, trays
from carnet.notebook.book import Book
from carnet.notes.model import Actor
from carnet.serve import usage, views
from carnet.store import disk
from carnet.store.home import Home
from carnet.sync import sync
from carnet.upkeep import retention
from carnet.watch import Watcher
from commands import Carnet
from mcp_client import connected
from proofs.killing import fill, mount_small_disk, with_own_mounts
from support import Agent, add, bodies, configure, holders, make_repo, settled, switched_on


def program(book):
    return Carnet(book.actor.checkout, CARNET_HOME=str(book.home.root))


def test_a_stored_write_is_a_success_with_a_warning_when_no_view_can_be_written(book, session):
    book.layout.views.write_text("in the way")
    with api.open(book.actor.checkout, home=book.home.root) as notebook:
        with pytest.warns(RuntimeWarning, match="views") as warned:
            assert notebook.add("Use 5433.", name="Ports").revision == 1
        assert [each.filename for each in warned] == [__file__]
    with connected(program(book)) as client:
        reply = client("write_memory", name="Ports", text="Use 5434.")
    assert reply["revision"] == 2 and ["views" in each for each in reply["notices"]] == [True]


def test_an_agents_reads_through_the_api_are_recorded_and_it_hears_of_corrections(book, session, monkeypatch):
    ports, queue = add(book, "Ports", "Use 5433."), add(book, "Queue", "Use a table.")
    for name, value in session.environ.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("os.isatty", lambda _: False)
    with api.open(book.actor.checkout) as notebook:
        notebook.read("Ports")
        notebook.search("table")
        assert {each.note: each.reads for each in book.usage.served(session.record.id)} == {
            ports.id: 1,
            queue.id: 0,
        }
        add(book, "Ports", "Use 5434.")
        with pytest.warns(RuntimeWarning, match="has been corrected"):
            notebook.list()


def test_a_new_server_reads_while_the_lock_is_stuck_and_gets_its_session_afterwards(book, session):
    add(book, "Ports", "The API is on 8100.")
    with connected(program(book), name="codex-mcp-client") as client:
        with disk.locked(book.layout.lock):
            session.drop("waits.md", "It cannot be taken in yet.")
            reply = client("read_memory", name="Ports")
            assert reply["text"] == "The API is on 8100." and "has held" in reply["notices"][0]
        assert "notices" not in client("write_memory", name="Queue", text="Use a table.")
        assert {each.session.agent: each.writes for each in usage.activity(book)} == {"claude": 1, "codex": 1}


def test_a_stale_note_leaves_the_view_while_the_lock_is_stuck(book, session, repo):
    (repo / "db.py").write_text("port = 1\n")
    add(book, "Ports", "Use port alpaca.", files=["db.py"])
    add(book, "Queue", "Use a table.")
    sync(book)
    (repo / "db.py").write_text("port = 2\n")
    with disk.locked(book.layout.lock), book.lock_timeout(0):
        assert sync(book).busy
    assert not holders(session.view, "alpaca") and "Use a table." in (session.view / "MEMORY.md").read_text()
    assert not sync(book).kept and not holders(session.view, "alpaca")


def test_on_a_full_disk_agents_start_and_read_and_get_no_stale_text(tmp_path):
    def story():
        (small := tmp_path / "disk").mkdir()
        mount_small_disk(small)
        repo = make_repo(tmp_path / "shop")
        (repo / "db.py").write_text("port = 1\n")
        with switched_on(Home(small / "state"), repo) as book:
            earlier = Agent(book, "claude")
            add(book, "Ports", "Use port alpaca.", files=["db.py"])
            add(book, "Queue", "Use a table.")
            sync(book)
            carnet = program(book)
        fill(small, 0)
        (repo / "db.py").write_text("port = 2\n")
        done = carnet.run("run", "--", "sh", "-c", 'cat "$CARNET_MEMORY/MEMORY.md"; carnet show Queue')
        assert done.stdout.count("Use a table.") == 2 and "cannot be saved yet" in done.stderr
        assert not holders(earlier.view, "alpaca")
        with connected(carnet) as client:
            assert client("read_memory", name="Queue")["text"] == "Use a table."

    with_own_mounts(story)


@pytest.mark.parametrize("how", ["purge", "history_days"])
def test_an_erased_note_leaves_no_trace(book, session, how):
    session.drop("a.md", "# Quokka\nThe wombat is slow.")
    add(book, "Queue", "The numbat is first.")
    sync(book)
    search.prepare(book)
    add(book, "Queue", "Use a table.")
    trashed = trash.remove(book, [book.ledger.notes.named("Quokka")])
    assert holders(book.layout.index, "wombat") and "Quokka" in session.receipts()
    if how == "purge":
        erase.purge(book, trashed, book.ledger.notes.outdated(float("inf")))
    else:
        configure(book, history_days=1)
        later = book.clock() + 3 * 86_400
        retention.carry_out(
            book, retention.plan(book, book.project.settings, later), Actor("carnet", book.actor.checkout)
        )
    views.refresh(book)
    assert [holders(book.home.root, word) for word in ("quokka", "wombat", "numbat")] == [[], [], []]
    assert bodies(book) == {"Queue": "Use a table."}


def test_a_note_that_was_not_checked_has_no_freshness(book):
    note = add(book, "Ports", "Use 5433.")
    assert not hasattr(note, "freshness") and checks.check_note(book, note).freshness == "fresh"


def test_closing_a_notebook_frees_its_caches(book, session):
    add(book, "Ports", "Use 5433.")
    with book.reopen() as other:
        sync(other)
        search.search(other, "ports")
        duplicates.pairs(other)
        held = weakref.ref(other.notes()[0]), weakref.ref(checks.checked_notes(other))
    gc.collect()
    assert isinstance(other, Book) and [each() for each in held] == [None, None]


def test_a_watcher_that_is_stopped_just_before_a_pass_ends_at_once(book, monkeypatch):
    monkeypatch.setattr("carnet.watch.INTERVAL", 3_600)
    watcher, passes = Watcher(book, lambda *_: passes.append(1)), []

    class StoppedWhileCleared(threading.Event):
        def clear(self):
            watcher._stop.set()
            self.set()
            super().clear()

    watcher._wake = StoppedWhileCleared()
    loop = threading.Thread(target=watcher._loop, daemon=True)
    loop.start()
    loop.join(20)
    assert not loop.is_alive() and not passes


def test_screening_a_note_leaves_a_programs_warnings_visible(book):
    script = "import carnet, warnings; carnet.open().add('Use 5433.'); warnings.warn('still shown')"
    carnet = program(book)
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=carnet.cwd, env=carnet.environment, capture_output=True
    )
    assert b"still shown" in done.stderr and done.returncode == 0


def test_an_erased_note_that_waited_for_review_leaves_no_receipt(book, session):
    configure(book, review=True)
    session.drop("quokka.md", "The wombat is slow.")
    sync(book)
    erase.purge(book, [release.release(book, trays.kept(book)[0]).note])
    assert holders(book.home.root, "quokka") == []


def test_a_run_that_could_not_be_recorded_is_still_one_session_inside_its_private_project(book):
    configure(book, private=True)
    add(book, "Ports", "Use 5433.")
    run = sessions.new(book, "codex")
    sessions.make_inbox(book, run)
    with connected(program(book), "--project", book.project.id, "--session", run.id) as client:
        assert client("read_memory", name="Ports")["text"] == "Use 5433."
        client("write_memory", name="Queue", text="Use a table.")
    settled(book.layout.inbox(run.id) / "cache.md", "Flush it.")
    sync(book)
    assert [(each.session.id, each.writes) for each in usage.activity(book)] == [(run.id, 2)]
