"""A disk that really is full, and folders that really are read-only."""

from itertools import count

import pytest

from carnet import open as open_notebook
from carnet.errors import CarnetError, DiskError
from carnet.notebook import search
from carnet.store import backups
from carnet.store.faults import translated_errors
from carnet.store.home import Home
from carnet.sync import sync
from commands import Carnet
from proofs.acts import ACTS, BEFORE, Scene, histories, inbox_of
from proofs.agreement import assert_agreement, note, settle
from proofs.killing import fill, mount_small_disk, read_only, with_own_mounts
from support import add, bodies, make_repo, settled


@pytest.fixture
def on_small_disk(tmp_path):
    def run(story):
        def job():
            (disk := tmp_path / "disk").mkdir()
            mount_small_disk(disk)
            story(disk, Scene(Home(disk / "state"), make_repo(disk / "shop"), tmp_path / "stored"))

        with_own_mounts(job)

    return run


def attempt(scene, act):
    """What a person is told, if it fails."""
    try:
        with translated_errors(), scene.open() as book:
            if act.run is settle:
                return " ".join(sync(book).problems)
            act.run(book)
            return ""
    except DiskError as error:
        return str(error)


@pytest.mark.parametrize("name", ["intake", "edit", "edit by hand", "import", "share", "clear"])
def test_a_disk_that_fills_at_any_point_says_so_and_loses_nothing(on_small_disk, name):
    def story(disk, scene):
        act = ACTS[name]
        for pages in count(0, 2):
            scene.reset(act.stage)
            filler = fill(disk, pages)
            said = attempt(scene, act)
            scene.assert_untorn()
            filler.unlink()
            scene.assert_finished_by_trying_again(act)
            if not said:
                break
            assert "Nothing was lost" in said and ("full" in said or "No space" in said), said
        assert pages or name == "clear"

    on_small_disk(story)


def test_notes_can_be_read_on_a_full_disk_while_a_file_waits_and_a_backup_is_due(on_small_disk):
    def story(disk, scene):
        with scene.open() as book:
            backups.discard(book.layout)
            settled(inbox_of(book) / "new.md", note("Deploys", "Deploy with dingo."))
        carnet, filler = Carnet(scene.repo, CARNET_HOME=str(scene.home.root)), fill(disk, 0)
        found = carnet.run("search", "alpaca")
        assert "Ports" in found.stdout and "full" in found.stderr
        assert "full" in carnet.refuses("add", "Use port emu.", "--name", "Ports")
        with open_notebook(scene.repo, home=scene.home.root) as notebook:
            assert [each.name for each in notebook.search("alpaca")] == ["Ports"]
            with pytest.raises(CarnetError, match="full"):
                notebook.sync()
        filler.unlink()
        with scene.open() as book:
            settle(book)
            assert histories(book) == BEFORE | {"Deploys": ["Deploy with dingo."]}

    on_small_disk(story)


@pytest.mark.parametrize("folder", [".", "notes", "inbox"])
def test_a_read_only_folder_says_so_and_leaves_the_source_in_place(on_small_disk, folder):
    def story(disk, scene):
        with scene.open() as book:
            dropped = settled(inbox_of(book) / "new.md", note("Deploys", "Deploy with dingo."))
            place = book.layout.root / folder
        with read_only(place), scene.open() as book:
            # A read-only mount is a device of its own, and a rename out of it fails on that first.
            cause = "cross-device" if folder == "inbox" else "Read-only"
            assert any(cause in each and str(place) in each for each in sync(book).problems)
            waiting = [dropped, *book.layout.claimed.rglob("new.md")]
            assert [path.read_text() for path in waiting if path.exists()] == [
                note("Deploys", "Deploy with dingo.")
            ]
            if folder != "inbox":
                with pytest.raises(DiskError, match="Read-only"):
                    add(book, "Ports", "Use port emu.")
            assert histories(book) == BEFORE and search.search(book, "alpaca")
        with scene.open() as book:
            settle(book)
            assert bodies(book)["Deploys"] == "Deploy with dingo."
            assert_agreement(book)

    on_small_disk(story)
