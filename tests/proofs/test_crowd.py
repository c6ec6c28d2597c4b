"""Eight MCP servers, a watcher, the TUI and the CLI, all real and all on one notebook."""

import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager

import pytest

from carnet.gate import limits
from carnet.notebook import rows, trays
from commands import Carnet
from mcp_client import connected
from proofs.acts import histories
from proofs.agreement import assert_agreement, note, settle
from support import Agent, add, bodies, settled
from terminal import Tmux, needs_tmux, wait_until

pytestmark = needs_tmux

SERVERS = 8
ROUNDS = 4
ROOM = 12
CAP = 60


@pytest.fixture
def low_caps(tmp_path, monkeypatch):
    """The variables for programs that keep to them too. A race for the last places is the same at any cap."""
    monkeypatch.setattr(limits, "LIVE_NOTES", CAP)
    monkeypatch.setattr(limits, "ROWS", CAP)
    code = f"import {limits.__name__} as limits; limits.LIVE_NOTES = limits.ROWS = {CAP}"
    return {"PYTHONPATH": str(settled(tmp_path / "site/sitecustomize.py", code).parent)}


class Crowd:
    def __init__(self, book, stack, user_home, feed, variables):
        self.book, self.feed, state = book, feed, {"CARNET_HOME": str(book.home.root), **variables}
        self.carnet = carnet = Carnet(book.actor.checkout, **state)
        self.agents = [Agent(book, f"agent{number}") for number in range(SERVERS)]
        self.tui = stack.enter_context(Tmux(user_home, **state)).open("carnet", carnet.cwd)
        self.watcher = stack.enter_context(self._watching())
        self.clients = at_once(
            lambda agent=agent: stack.enter_context(connected(carnet.having(**agent.environ)))
            for agent in self.agents
        )
        self.tui.wait_for("1 Notes", f"/{limits.LIVE_NOTES}")

    @contextmanager
    def _watching(self):
        with (
            self.feed.open("w") as feed,
            self.carnet.start("watch", "--plain", stdout=feed, stderr=subprocess.STDOUT) as watcher,
        ):
            try:
                wait_until(lambda: "Watching" in self.feed.read_text())
                yield watcher
            finally:
                watcher.terminate()

    def drop(self, number, name, text):
        inbox = self.agents[number].inbox
        settled(inbox / ".next.tmp", note(name, text)).rename(inbox / f"{text.split()[-1]}.md")

    def type_a_note(self, name, text):
        self.tui.press("n")
        self.tui.wait_for("name:")
        self.tui.type(name)
        self.tui.press(*["Down"] * 5)
        self.tui.type(text)
        self.tui.wait_for(text)
        self.tui.press("C-s")

    def assert_all_still_work(self):
        assert self.watcher.poll() is None and "Traceback" not in self.feed.read_text()
        assert all(client("search_memory", query="learned", limit=1) for client in self.clients)


def at_once(jobs):
    jobs = list(jobs)
    with ThreadPoolExecutor(len(jobs)) as pool:
        return [each.result() for each in [pool.submit(job) for job in jobs]]


def call(client, tool, **arguments):
    """The refusal, if there is one."""
    result = client.begin(tool, **arguments).result(120)
    return result.content[0].text if result.is_error else ""


def lose_nothing(crowd):
    book, sent = crowd.book, ["Learned typed"]

    def text(mark):
        sent.append(made := f"Learned {mark}x")
        return made

    def agent(number, client):
        for turn in range(ROUNDS):
            client("write_memory", name=f"Own {number} {turn}", text=text(f"own{number}n{turn}"))
            client("write_memory", name="Shared", text=text(f"shared{number}n{turn}"))
            crowd.drop(number, "Dropped", text(f"dropped{number}n{turn}"))
            client("document_write", document="Tasks", rows=[{"task": f"{number} {turn}"}])
            found = client("search_memory", query=f"own{number}n{turn}x")["notes"]
            assert found[0]["name"] == f"Own {number} {turn}"
        while True:
            read = client("read_memory", name="Counter")
            higher = f"Count {int(read['text'].split()[1]) + 1}"
            refusal = call(
                client, "write_memory", name="Counter", text=higher, base_revision=read["revision"]
            )
            if not refusal:
                return
            assert "conflict" in refusal

    def person():
        for turn in range(ROUNDS):
            crowd.carnet("add", text(f"command{turn}"), "--name", "Shared")

    add(book, "Counter", "Count 0")
    agents = [lambda each=each: agent(*each) for each in enumerate(crowd.clients)]
    at_once([*agents, person, lambda: crowd.type_a_note("Typed", sent[0])])
    wait_until(lambda: book.ledger.notes.named("Typed"), crowd.tui.text)
    settle(book)
    found = histories(book)
    assert found.pop("Counter") == [f"Count {number}" for number in range(SERVERS + 1)]
    assert Counter(each for history in found.values() for each in history) == Counter(sent)
    assert len(found) == SERVERS * ROUNDS + len(["Shared", "Dropped", "Typed"]) and not trays.kept(book)
    with closing(book.ledger.rows.of("Tasks", "")) as tasks:
        assert sorted(row.cells["task"] for row in tasks) == [
            f"{number} {turn}" for number in range(SERVERS) for turn in range(ROUNDS)
        ]
    wait_until(lambda: all(name in crowd.feed.read_text() for name in found), crowd.feed.read_text)
    crowd.tui.wait_for(f"{len(found) + 1}/{limits.LIVE_NOTES}")


def race_for_the_last_places(crowd):
    book, dropped, outcomes, row_refusals = crowd.book, [], {}, []
    with book.writing():
        for number in range(limits.LIVE_NOTES - ROOM - book.ledger.notes.count()):
            add(book, f"Filler {number}", f"Filled f{number}x")
        spare = limits.ROWS - SERVERS * ROUNDS - ROOM
        rows.append(book, "Filler", ["n"], [[number] for number in range(spare)])
    settle(book)

    def agent(number, client):
        for turn in range(ROUNDS):
            dropped.append(f"Raced drop{number}n{turn}x")
            crowd.drop(number, f"Drop {number} {turn}", f"Raced drop{number}n{turn}x")
            text = f"Raced call{number}n{turn}x"
            outcomes[text] = call(client, "write_memory", name=f"Call {number} {turn}", text=text)
            row_refusals.append(call(client, "document_write", document="Tasks", rows=[{"task": "late"}]))
        client("write_memory", name="Shared", text=f"Replaced when full{number}x")

    def person():
        with crowd.carnet.start("add", "Raced command", "--name", "Command", stderr=subprocess.PIPE) as run:
            outcomes["Raced command"] = run.communicate()[1]

    at_once([*(lambda each=each: agent(*each) for each in enumerate(crowd.clients)), person])
    settle(book)
    # Nothing was removed, so a cap that had been passed at any time would be passed still.
    assert len(book.notes()) == limits.LIVE_NOTES
    assert all("notebook full" in refusal for refusal in outcomes.values() if refusal)
    stored = [text for text in bodies(book).values() if text.startswith("Raced")]
    kept = [trays.path_of(book, item).read_text().splitlines()[-1] for item in trays.kept(book)]
    acknowledged = [text for text, refusal in outcomes.items() if not refusal]
    assert len(stored) == ROOM and sorted(stored + kept) == sorted(dropped + acknowledged)
    assert row_refusals.count("") == ROOM and book.ledger.rows.count() == limits.ROWS
    assert all("too many rows" in refusal for refusal in row_refusals if refusal)
    crowd.tui.wait_for(f"{limits.LIVE_NOTES}/{limits.LIVE_NOTES}")


def test_many_programs_on_one_notebook_lose_nothing_and_never_pass_a_cap(book, user_home, tmp_path, low_caps):
    with ExitStack() as stack:
        crowd = Crowd(book, stack, user_home, tmp_path / "feed", low_caps)
        for story in (lose_nothing, race_for_the_last_places):
            story(crowd)
            crowd.assert_all_still_work()
            assert_agreement(book)
