import json
import os

import pytest

from carnet.errors import PersonOnly
from carnet.gate import limits
from carnet.notebook import release, trash, trays
from carnet.notebook.book import Book
from carnet.notes.model import Actor
from carnet.serve.briefing import briefing
from carnet.sources import followed
from carnet.sources.importers import stores
from carnet.sources.importers.claude_stores import encode
from carnet.store import disk
from carnet.sync import sync
from carnet.upkeep.unimported import unimported
from commands import Carnet
from fake_secrets import fake_key
from mcp_client import connected
from support import add, bodies, configure, history_of, holders, settled, snapshot
from terminal import wait_until


@pytest.fixture
def store(user_home, repo):
    return user_home / ".claude/projects" / encode(repo) / "memory"


@pytest.fixture
def following(book):
    """It starts before Claude Code has written anything."""
    followed.start(book, os.environ)
    sync(book)
    return book


def test_what_claude_learns_reaches_codex_while_its_server_runs(repo, tmp_path):
    account = tmp_path / "work-account"
    store = account / "projects" / encode(repo) / "memory"
    settled(store / "ports.md", "The API is on 8100.")
    carnet = Carnet.switched_on(repo)
    person = Carnet(repo, CLAUDE_CONFIG_DIR=str(account))
    assert "1 new in its own memory" in person.run("status").stdout
    assert len(person.json("import", "--all", "--follow")["imported"]) == 1
    with connected(carnet, name="codex-mcp-client") as codex:  # It is not told where the account is.
        settled(store / "mail.md", "The mail tests need TZ=UTC.")
        (note,) = codex("search_memory", query="mail tests")["notes"]
        assert (note["text"], note["author"]) == ("The mail tests need TZ=UTC.", "claude")
        notes = person.json("status")["path"] + "/notes"
        (store / "unasked.md").write_text("It arrives with no request.")
        wait_until(lambda: "unasked.md" in os.listdir(notes))  # noqa: PTH208
    person.run("import", "--unfollow")
    settled(store / "later.md", "Written after the stop.")
    assert person.json("status")["claude_memory"] == {"followed": False, "new": 1, "kept_out": []}
    assert "New or changed in Claude Code's memory: 1." in person.run("doctor").stdout


def test_new_and_changed_notes_arrive_in_an_agents_pass_and_changes_made_here_stay(following, store, session):
    book = following
    for name in ("kept", "edited", "deleted"):
        settled(store / f"{name}.md", f"First {name}.")
    with Book(book.home, book.project, session.actor) as agents:
        assert len(sync(agents).written) == 3 and agents.actor == session.actor
        with pytest.raises(PersonOnly):
            followed.stop(agents)
    add(book, "edited", "Mine.")
    trash.remove(book, [book.ledger.notes.named("deleted")])
    for name in ("kept", "edited", "deleted", "topics/deep"):
        settled(store / f"{name}.md", "Second." + name)
    sync(book)
    settled(store / "topics/deep.md", "Third.")
    sync(book)
    assert bodies(book) == {
        "kept": "Second.kept",
        "edited": "Mine.",
        "edited 2": "Second.edited",
        "deep": "Third.",
    }


def test_with_nothing_new_a_pass_takes_no_lock_and_writes_nothing(following, store, monkeypatch):
    settled(store / "ports.md", "The API is on 8100.")
    settled(store / "huge.md", "word " * 100_000)
    sync(following)
    sync(following)
    settled(store.parent / "session.jsonl", "{}")
    settled(store.parent.parent / "-another-project/memory/note.md", "Not ours.")
    before = snapshot(following.layout.root)
    monkeypatch.setattr(disk, "locked", lambda *_: pytest.fail("It took a lock."))
    for _ in range(8):  # The later ones go by inotify.
        sync(following)
    assert snapshot(following.layout.root) == before


def test_a_secret_is_held_back_and_a_store_that_another_project_has_used_is_not_read(following, store):
    key = fake_key()
    settled(store / "deploy.md", f"Deploy with {key}")
    settled(store / "ports.md", "The API is on 8100.")
    sync(following)
    (held,) = unimported(following, {}).kept_out
    assert held.startswith("deploy.md: possible secret") and not holders(following.home.root, key)
    settled(store.parent / "s.jsonl", json.dumps({"sessionId": "s", "cwd": "/elsewhere"}))
    settled(store / "theirs.md", "Another project's.")
    sync(following)
    assert list(bodies(following)) == ["ports"]
    assert "/elsewhere" in unimported(following, {}).kept_out[0]


def test_a_note_that_found_the_notebook_full_arrives_once_there_is_room(following, store, monkeypatch):
    monkeypatch.setattr(limits, "LIVE_NOTES", 1)
    add(following, "Old", "It takes the only place.")
    settled(store / "ports.md", "The API is on 8100.")
    sync(following)
    assert list(bodies(following)) == ["Old"]
    trash.remove(following, [following.ledger.notes.named("Old")])
    sync(following)
    assert list(bodies(following)) == ["ports"]


def test_a_held_back_file_counts_as_new_only_until_its_store_is_imported(book, store):
    settled(store / "deploy.md", f"Deploy with {fake_key()}")
    settled(store / "MEMORY.md", "## Ports\nThe API is on 8100.")
    assert unimported(book, os.environ).new == 2
    stores.take(book, stores.survey(book, stores.find(book, os.environ)))
    assert unimported(book, os.environ).new == 0


def test_a_file_that_is_still_open_waits_and_holds_up_no_other(following, store):
    settled(store / "done.md", "Finished.")
    with (store / "slow.md").open("w") as file:
        print("One half,", file=file, flush=True)
        assert sync(following, wait=0).retry_in and list(bodies(following)) == ["done"]
        file.write("and the other.")
    sync(following, wait=5)
    assert history_of(following, "slow") == ["One half,\nand the other."]


def test_in_review_mode_only_the_latest_text_waits_and_a_dropped_one_stays_dropped(following, store):
    book = following
    configure(book, review=True)

    def pending(name, text):
        settled(store / f"{name}.md", text)
        sync(book)
        return trays.kept(book)

    pending("ports", "It is 8100.")
    (item,) = pending("ports", "It is 8200.")
    assert bodies(book) == {}
    release.release(book, item)
    (item,) = pending("ports", "It is 8300.")
    trays.drop(book, item)
    (item,) = pending("mail", "Use UTC.")
    trays.drop(book, item)
    (item,) = pending("ports", "It is 8400.")
    release.release(book, item)
    assert sorted(history_of(book, "ports")) == ["It is 8200.", "It is 8400."]
    assert bodies(book) == {"ports": "It is 8400."}


def test_claudes_briefing_leaves_out_what_its_own_index_gives_it(following, store):
    book = following
    for name in ("listed", "edited", "unlisted"):
        settled(store / f"{name}.md", f"The {name} fact.")
    settled(store / "MEMORY.md", "- [Listed](listed.md)\n- [Edited](edited.md)\n")
    sync(book)
    add(book, "edited", "Corrected here.")

    def briefed(label, **options):
        actor = Actor(label, book.actor.checkout, is_agent=True)
        with Book(book.home, book.project, actor) as opened:
            return sorted(note.name for note in briefing(opened, **options).named)

    assert briefed("claude") == ["edited", "unlisted"]
    assert briefed("codex") == briefed("claude", for_subagent=True) == ["edited", "listed", "unlisted"]
