"""Damage from outside: the notes survive, no deleted text comes back, and `doctor` says what happened."""

import shutil

import pytest

from carnet import watch
from carnet.notebook import edits, erase, lookup, search, trash, trays
from carnet.store import backups, disk
from carnet.store.home import Home
from carnet.sync import sync
from commands import Carnet
from proofs.agreement import assert_agreement, note, opened, settle
from support import Agent, add, bodies, history_of, holders, settled, switched_on
from terminal import wait_until

KEPT = {"Ports": "Use port alpaca.", "Cache": "Flush the cache badger.", "Later": "Deploy with dingo."}
GONE = ("emu", "ferret", "gecko")
"""The words of a trashed note, a purged one and a replaced text."""


class Used:
    """A notebook whose index and backup are older than its latest changes."""

    def __init__(self, book, store):
        self.book, self.agent, self.older_index = book, Agent(book, "claude"), store / "index"
        self.carnet = Carnet(book.actor.checkout, CARNET_HOME=str(book.home.root))
        add(book, "Ports", KEPT["Ports"])
        add(book, "Cache", "Flush the cache gecko.")
        trashed, purged = add(book, "Queues", "Drain the emu."), add(book, "Builds", "Build with ferret.")
        settle(book)
        search.prepare(book)
        shutil.copytree(book.layout.index, self.older_index)
        erase.purge(book, [purged])
        settle(book)
        trash.remove(book, [trashed])
        add(book, "Cache", KEPT["Cache"])
        add(book, "Later", KEPT["Later"])
        settle(book)
        search.prepare(book)
        self.ports = book.path(lookup.named(book, "Ports"))

    def doctor(self):
        return "\n".join(
            f"{each['message']} {each['mend']}" for each in self.carnet.json("doctor")["findings"]
        )

    def assert_whole(self, **changed):
        """Both for a process that starts now, and for one that ran all along."""
        with opened(self.book.home, self.book.actor.checkout) as fresh:
            for book in (fresh, self.book):
                settle(book)
                assert bodies(book) == KEPT | changed
                assert_agreement(book, GONE)
                assert [each.name for each in book.ledger.notes.trash()] == ["Queues"]
        assert set(holders(self.book.home.root, "ferret")) <= {"index"}


@pytest.fixture
def used(book, tmp_path):
    return Used(book, tmp_path)


@pytest.mark.parametrize("pattern", ["manifest", "*.seg"])
@pytest.mark.parametrize("share", [0, 0.5])
def test_a_truncated_index_is_built_again_and_doctor_still_knows_afterwards(used, pattern, share):
    for path in used.book.layout.index.glob(pattern):
        path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    used.assert_whole()
    assert "the search index could not be read, and was built again" in used.doctor()


def test_doctor_tells_of_no_damage_where_there_was_none(used):
    said = used.doctor()
    assert "Files, ledger and index agree" in said
    assert not any(word in said for word in ("again", "damaged", "older", "outside"))


@pytest.mark.parametrize("first", ["search", "doctor"])
def test_an_older_index_put_back_finds_nothing_deleted_and_all_that_is_new(used, first):
    disk.remove(used.book.layout.index)
    shutil.copytree(used.older_index, used.book.layout.index)
    if first == "doctor":
        assert "The search index was older than the notes" in used.doctor()
    assert used.carnet.names("search", f"{GONE[0]} dingo") == ["Later"]
    used.assert_whole()
    assert not holders(used.book.home.root, "ferret")


@pytest.mark.parametrize("first", ["list", "doctor", "a running process"])
def test_a_junk_ledger_is_kept_aside_and_its_last_backup_restored(used, first):
    layout, junk = used.book.layout, b"junk" * 20_000
    last = backups.every(layout)[0]
    layout.ledger.write_bytes(junk)
    used.carnet(first) if first in ("list", "doctor") else settle(used.book)
    used.assert_whole()
    assert history_of(used.book, "Cache") == ["Flush the cache gecko.", KEPT["Cache"]]
    (aside,) = backups.damaged(layout)
    said = used.doctor()
    assert aside.read_bytes() == junk and f"kept as backups/{aside.name}" in said
    assert f"restored from backups/{last.name}" in said


@pytest.mark.parametrize("byte", [b"\xff", b"\x00"])
def test_a_bad_byte_in_a_note_costs_none_of_its_text(used, byte):
    damaged = used.ports.read_bytes().replace(b"port alpaca", b"po" + byte + b"t alpaca")
    settled(used.ports, damaged)
    said = used.doctor()
    if byte == b"\xff":
        assert "changed outside Carnet" in said and "'Ports'" in said
        used.assert_whole(Ports="Use poÿt alpaca.")
    else:
        assert "ports.md: not text" in said
        used.assert_whole()
        assert [trays.path_of(used.book, item).read_bytes() for item in trays.kept(used.book)] == [damaged]
    assert history_of(used.book, "Ports")[0] == KEPT["Ports"]


@pytest.mark.parametrize("byte", [b"\xff", b"\x00", b"\n"])
def test_a_bad_byte_anywhere_in_a_file_leaves_it_one_note(book, byte):
    ports = add(book, "Ports", KEPT["Ports"], description="Which")
    for at in range(0, len(book.path(ports).read_bytes()), 7):
        good = book.path(ports).read_bytes()
        settled(book.path(ports), good[:at] + byte + good[at + 1 :])
        settle(book)
        (found,) = book.notes()
        assert found.id == ports.id and KEPT["Ports"] in history_of(book, found.name)
        ports = edits.save(book, found, f"---\nname: Ports\ndescription: Which\n---\n{KEPT['Ports']}").note


def test_a_deleted_inbox_root_is_made_again_for_the_running_agent(used):
    shutil.rmtree(used.book.layout.inboxes)
    assert f"the inbox of {used.agent.record.id} was gone" in used.doctor()
    assert used.agent.inbox.is_dir()
    used.agent.drop("new.md", note("Tests", "Test with heron."))
    used.assert_whole(Tests="Test with heron.")


@pytest.mark.parametrize("editor", ["renames over it", "moves it aside first"])
def test_a_save_by_rename_is_one_revision_of_the_same_note(used, editor):
    text = used.ports.read_text().replace("alpaca", "ibis")
    if editor == "renames over it":
        temporary = settled(used.ports.with_name("ports.md.tmp"), text)
        settle(used.book)
        temporary.rename(used.ports)
    else:
        aside = used.ports.rename(used.ports.with_name("ports.md~"))
        settle(used.book)
        settled(used.ports, text)
        aside.unlink()
    assert "changed outside Carnet, and taken in: 1, last 'Ports'" in used.doctor()
    used.assert_whole(Ports="Use port ibis.")
    assert history_of(used.book, "Ports") == [KEPT["Ports"], "Use port ibis."]


@pytest.mark.parametrize("folder", [".config/.hidden", ".git/node_modules/__pycache__"])
def test_under_a_dot_folder_a_watcher_hears_of_every_change_and_outlasts_damage(
    repo, tmp_path, monkeypatch, folder
):
    def wait_for_view(file, word):
        wait_until(lambda: (path := used.agent.view / file).exists() and word in path.read_text())

    monkeypatch.setattr(watch, "INTERVAL", 3_600)
    with switched_on(Home(tmp_path / folder / "carnet"), repo) as book:
        used = Used(book, tmp_path)
        with watch.Watcher(book) as watcher:
            used.agent.drop("first.md", note("Tests", "Test with jackal."))
            wait_for_view("tests.md", "jackal")
            text = used.ports.read_text().replace("alpaca", "ibis")
            settled(used.ports.with_name(".saving"), text).rename(used.ports)
            wait_for_view("ports.md", "ibis")
            book.layout.inboxes.rename(tmp_path / "deleted")
            wait_until(used.agent.inbox.is_dir)
            with watcher.paused():
                book.layout.ledger.write_bytes(b"junk" * 2_000)
            wait_until(lambda: backups.damaged(book.layout))
            used.agent.drop("second.md", note("Tests", "Test with heron."))
            wait_for_view("tests.md", "heron")
        used.assert_whole(Ports="Use port ibis.", Tests="Test with heron.")
        assert "Files, ledger and index agree" in used.doctor()


def test_doctor_finds_the_notes_of_a_project_whose_record_is_lost(used):
    carnet, layout = used.carnet, used.book.layout
    (layout.root / "project.json").unlink()
    carnet("on")
    assert f"`carnet import {layout.notes}`" in carnet.run("doctor", "--json", status=1).stdout
    carnet("import", layout.notes)
    disk.remove(layout.root)
    assert sorted(carnet.names()) == sorted(KEPT) and "is gone" not in used.doctor()


def test_doctor_says_when_the_format_file_is_lost(used):
    (marker := used.book.home.root / "format").unlink()
    assert f"{marker} is gone" in used.carnet.run("doctor", "--json", status=1).stdout


def test_doctor_says_when_a_team_folder_is_not_being_read(used):
    assert "team" not in used.doctor()
    settled(used.book.actor.checkout / ".carnet/memory/tests.md", note("Tests", "Test with heron."))
    (reason,) = used.carnet.json("status")["problems"]
    assert reason in used.doctor()
    assert not sync(used.book).written
