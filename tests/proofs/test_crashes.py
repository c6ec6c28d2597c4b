"""A real process is killed at each step of each change, and then at random under load."""

import os
import random
from collections import Counter
from itertools import count

import pytest

from carnet.notebook import lookup, trash
from carnet.store import backups
from carnet.store.ledger import migrations
from carnet.sync import sync
from carnet.upkeep import clear
from proofs.acts import ACTS, BEFORE, Scene, histories, inbox_of
from proofs.agreement import assert_agreement, note, opened, settle
from proofs.killing import Child, die_at
from support import Agent, add, bodies, in_trays, settled, switched_on


@pytest.fixture
def scene(home, repo, tmp_path):
    return Scene(home, repo, tmp_path / "stored")


@pytest.fixture
def kills(scene, record_property):
    """Yields after each kill: before the first step of `run`, then the second, until it ends by itself."""

    def each_step(run, stage=lambda book: None, prepare=lambda: None):
        def job():
            prepare()
            die_at(step)
            run(scene.open())

        for step in count(1):  # noqa: B007
            scene.reset(stage)
            if not Child(job).was_killed():
                break
            scene.assert_untorn()
            yield
        assert step > 3
        record_property("kills", step - 1)

    return each_step


@pytest.mark.parametrize("name", ACTS)
def test_a_change_killed_at_any_step_loses_nothing_and_is_made_once(scene, kills, name):
    act = ACTS[name]
    for _ in kills(act.run, act.stage):
        scene.assert_finished_by_trying_again(act)


def test_a_write_straight_after_a_killed_one_leaves_no_copy(scene, kills):
    for _ in kills(lambda book: add(book, "Ports", "Use port cougar.")):
        with scene.open() as book:
            add(book, "Ports", "Use port emu.")
            settle(book)
            assert bodies(book) == {"Ports": "Use port emu.", "Cache": BEFORE["Cache"][0]}


def test_a_removal_straight_after_a_killed_write_stays_removed(scene, kills):
    for _ in kills(lambda book: add(book, "Ports", "Use port cougar.")):
        with scene.open() as book:
            trash.remove(book, [lookup.named(book, "Ports")])
            settle(book)
            assert list(bodies(book)) == ["Cache"]


def test_a_file_dropped_after_a_killed_clear_is_not_cleared(scene):
    def killed():
        clear.finish = lambda book: os.kill(os.getpid(), 9)
        clear.clear(scene.open(), "shop")

    scene.reset(lambda book: settled(inbox_of(book) / "early.md", "Dropped before."))
    assert Child(killed).was_killed()
    with scene.open() as book:
        begun = (book.layout.root / "clearing").stat().st_ctime_ns
        while settled(inbox_of(book) / "late.md", "Dropped after.").stat().st_ctime_ns <= begun:
            pass
        settle(book)
        assert bodies(book) == {"late": "Dropped after."}


def test_a_migration_killed_at_any_step_is_made_once(scene, kills, monkeypatch):
    steps = (
        *migrations.STEPS,
        "ALTER TABLE note ADD COLUMN later TEXT; INSERT INTO facts VALUES ('second', 'done')",
        "ALTER TABLE revision ADD COLUMN later TEXT; INSERT INTO facts VALUES ('third', 'done')",
    )
    for _ in kills(lambda book: None, prepare=lambda: monkeypatch.setattr(migrations, "STEPS", steps)):
        with monkeypatch.context() as upgraded:
            upgraded.setattr(migrations, "STEPS", steps)
            with scene.open() as book:
                settle(book)
                assert (book.ledger.fact("second"), book.ledger.fact("third")) == ("done", "done")
                assert histories(book) == BEFORE and not backups.damaged(book.layout)
                assert_agreement(book)


def test_a_recovery_killed_at_any_step_keeps_the_damaged_ledger_and_the_notes(scene, kills):
    def damage(book):
        trash.remove(book, [lookup.named(book, "Ports")])
        book.layout.ledger.write_bytes(b"junk" * 2_000)

    for _ in kills(lambda book: None, damage):
        with scene.open() as book:
            assert list(bodies(book)) == ["Cache"]
            settle(book)
            assert [path.read_bytes() for path in backups.damaged(book.layout)] == [b"junk" * 2_000]
            assert [event.kind for event in book.ledger.events.latest()].count("recovered") == 1
            assert_agreement(book, gone=["alpaca"])


def work_until_killed(home, repo, agent, seed, log):
    """Each text is logged when it is tried, and again when Carnet or the file system has acknowledged it."""
    chance, descriptor = random.Random(seed), os.open(log, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    die_at(chance.randint(1, 40), delay=chance.uniform(0.0001, 0.004))
    book = opened(home, repo)
    for number in count():
        name, text = f"Topic {chance.choice('abcdef')}", f"Learned w{seed}x{number}"
        os.write(descriptor, f"{text}\n".encode())
        if dropping := chance.random() < 0.5:
            settled(agent.inbox / ".next.tmp", note(name, text)).rename(agent.inbox / f"{seed}-{number}.md")
        else:
            add(book, name, text, by=agent.actor)
        os.write(descriptor, f"{text}\n".encode())
        if dropping:
            assert not sync(book, backup_every=0).problems


def test_two_hundred_kills_under_load_lose_no_acknowledged_write(home, repo, tmp_path, record_property):
    log, seeds = tmp_path / "log", count()
    with switched_on(home, repo) as book:
        agents = [Agent(book, label) for label in ("claude", "codex", "gemini", "pi")]
        add(book, "Topic a", "Learned first")
    for _ in range(10):
        for _ in range(5):
            workers = [
                Child(lambda agent=agent, seed=next(seeds): work_until_killed(home, repo, agent, seed, log))  # noqa: B008
                for agent in agents
            ]
            assert [worker.was_killed() for worker in workers] == [True] * len(agents)
        with opened(home, repo) as book:
            settle(book)
            assert_agreement(book)
            logged = Counter(["Learned first"] * 2 + log.read_text().splitlines())
            stored = Counter(text for history in histories(book).values() for text in history)
            assert {text for text, times in logged.items() if times == 2} <= stored.keys() <= logged.keys()
            assert set(stored.values()) == {1}
            assert all(len(name) == len("Topic a") for name in bodies(book)) and not in_trays(book)
            assert not backups.damaged(book.layout)
    assert len(stored) > 50
    record_property("writes", len(stored))
