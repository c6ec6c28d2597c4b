"""Waiting for the lock: a holder that is stuck gives an error, and one that works is waited for."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from carnet.errors import Busy
from carnet.gate.secrets.screen import Screen
from carnet.notebook import erase, search
from carnet.search.words import index, tokens
from carnet.sources.importers import folder
from carnet.store import disk
from commands import Carnet
from fake_secrets import fake_key
from mcp_client import connected
from proofs.agreement import assert_agreement, note, opened, settle
from proofs.killing import Child
from support import add, bodies, settled, store_secret
from terminal import wait_until

TIMEOUT = 1.5


@contextmanager
def stopped(book, holding):
    """A process that is suspended inside `holding(book)`, as by Ctrl+Z. It goes on afterwards."""

    def job():
        with opened(book.home, book.actor.checkout) as own, holding(own):
            add(own, "Held", "Written by ferret.")
            os.kill(os.getpid(), signal.SIGSTOP)

    child = Child(job)
    try:
        assert os.WIFSTOPPED(os.waitpid(child.pid, os.WUNTRACED)[1])
        yield child.pid
    finally:
        os.kill(child.pid, signal.SIGCONT)
    assert not child.was_killed()


def test_a_stopped_holder_is_named_to_a_person_and_to_an_agent_while_reads_go_on(book, session):
    add(book, "Ports", "Use port alpaca.")
    settle(book)
    carnet = Carnet(book.actor.checkout, CARNET_HOME=str(book.home.root))
    with connected(carnet.having(**session.environ)) as client:
        client("search_memory", query="alpaca")
        with stopped(book, lambda own: own.writing()) as pid, ThreadPoolExecutor() as pool:
            assert carnet.names("search", "alpaca") == ["Ports"]
            refusals = [
                pool.submit(carnet.refuses, "add", "Use port emu.", "--name", "Ports"),
                pool.submit(client.refuses, "write_memory", name="Ports", text="Use port emu."),
            ]
            for said in (each.result() for each in refusals):
                assert f"Process {pid} has held" in said and "Resume or end it" in said
        client("write_memory", name="Ports", text="Use port gecko.")
    settle(book)
    assert bodies(book) == {"Ports": "Use port gecko.", "Held": "Written by ferret."}
    assert_agreement(book)


def test_a_stopped_holder_of_a_large_change_does_not_shut_readers_out(book):
    @contextmanager
    def large_change(own):
        with own.writing():
            own.ledger.set_fact("large", "x" * 8_000_000)
            yield

    add(book, "Ports", "Use port alpaca.")
    with stopped(book, large_change):
        assert list(bodies(book)) == ["Ports"]


@pytest.mark.skipif(not hasattr(time, "pthread_getcpuclockid"), reason="a thread's work cannot be seen here")
def test_a_holder_that_is_blocked_for_ever_gives_the_same_error(book):
    with book.reopen() as other, book.locked(), ThreadPoolExecutor() as pool:
        other.timeout = TIMEOUT
        assert isinstance(pool.submit(add, other, "Ports", "Text.").exception(60), Busy)


def toiling(real, begun):
    """`real`, but its first call works for longer than anybody's timeout."""

    def slow(*arguments, **options):
        if not begun.exists():
            begun.touch()
            end = time.monotonic() + 2 * TIMEOUT
            while time.monotonic() < end:
                pass
        return real(*arguments, **options)

    return slow


def sweep(book, slowed):
    store_secret(book, fake_key())
    Screen.check_stored = slowed(Screen.check_stored)
    settle(book)


def import_(book, slowed):
    settled(book.actor.checkout / "docs/deploys.md", note("Deploys", "Deploy with dingo."))
    candidates = folder.survey(book, book.actor.checkout / "docs", "import", trusted=True)
    folder.write = slowed(folder.write)
    folder.take(book, candidates)


def indexing(book, slowed):
    tokens.words = slowed(tokens.words)
    search.prepare(book)


@pytest.mark.parametrize("job", [sweep, import_, indexing])
def test_a_long_job_is_waited_for(book, tmp_path, monkeypatch, job):
    ports, begun = add(book, "Ports", "Use port alpaca."), tmp_path / "begun"
    child = Child(lambda: job(opened(book.home, book.actor.checkout), lambda real: toiling(real, begun)))
    book.timeout = TIMEOUT
    monkeypatch.setattr(index, "locked", lambda path: disk.locked(path, TIMEOUT))
    wait_until(begun.exists)
    erase.purge(book, [ports])  # It needs the project's lock, and the index's.
    assert not child.was_killed()
    settle(book)
    assert_agreement(book, gone=["alpaca"])
