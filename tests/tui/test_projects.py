import threading

from carnet.store import project_setup, projects
from carnet_tui.dialogs import Progress
from tui.driving import SIZES, add, in_asyncio, press, running, sees, settle


@in_asyncio
async def test_with_no_project_it_changes_nothing_until_told_to_switch_on(home, repo):
    (repo / "src").mkdir()
    async with running(None, SIZES["narrow"], home=home, folder=repo / "src") as pilot:
        assert "No project here" in await settle(pilot) and not home.exists
        await press(pilot, "enter")
        await sees(pilot, "0/1000  on")
    assert [project.folders for project in projects.every(home)] == [(repo,)]


@in_asyncio
async def test_a_moved_project_is_offered_first_and_brings_its_notes(book, tmp_path):
    add(book, "Still here")
    moved = book.actor.checkout.rename(tmp_path / "moved")
    async with running(None, home=book.home, folder=moved) as pilot:
        assert "Re-attach shop" in await settle(pilot)
        await press(pilot, "enter")
        await sees(pilot, "Still here")
    assert [project.folders for project in projects.every(book.home)] == [(moved,)]


@in_asyncio
async def test_the_switcher_leads_to_another_project_and_back_to_a_folder_without_one(book, tmp_path):
    add(book, "In the shop")
    async with running(None, home=book.home, folder=tmp_path) as pilot:
        await press(pilot, "j", "enter")
        await sees(pilot, "In the shop")
        (tmp_path / "[site]").mkdir()
        project_setup.switch_on(book.home, tmp_path / "[site]")
        await press(pilot, "slash", "ctrl+o")
        assert "[site]" in (await press(pilot, "k", "enter")).splitlines()[0]
        await press(pilot, "P")
        assert "Switch on here" in await press(pilot, "G", "enter")


@in_asyncio
async def test_hidden_work_does_not_report_into_another_project(book):
    free, ended, reports = threading.Event(), threading.Event(), []
    async with running(book) as pilot:
        pilot.app.open_dialog(Progress("Slow", lambda *_: free.wait() and ended.set(), reports.append))
        await pilot.press("q")
        pilot.app.open_book(None)
        await sees(pilot, "Open a project")
        free.set()
        ended.wait()
        await pilot.pause(0.1)
    assert reports == []
