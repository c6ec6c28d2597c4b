import threading

import pytest

from carnet.notebook import editing, reading
from carnet.store import projects
from carnet_tui.actions import Action, declare
from tui.driving import SIZES, in_asyncio, press, running, screen_of, sees, settle, until


def footer(screen):
    return " ".join(screen.splitlines()[-1].split())


@in_asyncio
async def test_the_footer_keeps_help_and_quit_at_forty_columns(shop):
    async with running(shop, SIZES["narrow"]) as pilot:
        assert footer(screen_of(pilot.app)) == "enter open / search ? help q quit"
        assert footer(await press(pilot, "slash")) == "esc back enter done f1 help ^q quit"


@in_asyncio
async def test_a_remapped_key_works_and_shows_in_the_footer_and_in_help(shop):
    async with running(shop) as pilot:
        pilot.app.set_keymap({"notes.search": "s"})
        assert "s search" in footer(await settle(pilot))
        assert "s Search as you type" in " ".join((await press(pilot, "question_mark")).split())
        await press(pilot, "q", "s")
        assert pilot.app.view.box.has_focus


def test_two_actions_cannot_share_an_id():
    with pytest.raises(ValueError, match=r"app\.quit"):
        declare("app", "Everywhere", Action("quit", "x", "Something else"))


@in_asyncio
async def test_q_goes_back_before_it_quits_and_no_thread_is_left(shop):
    async with running(shop) as pilot:
        await press(pilot, "enter", "q")
        assert pilot.app.return_code is None
        await pilot.press("q")
    assert pilot.app.return_code == 0
    assert not {"desk", "painter"} & {thread.name for thread in threading.enumerate()}


@in_asyncio
async def test_a_newer_request_replaces_one_that_is_queued(book):
    free, ran, answers = threading.Event(), [], []
    async with running(book) as pilot:
        app = pilot.app
        app.desk.ask(app, lambda _: free.wait())
        for word in ("r", "re", "ret"):
            app.desk.ask(app, lambda _, word=word: ran.append(word) or word, answers.append, key="search")
        free.set()
        await settle(pilot)
    assert ran == answers == ["ret"]


@in_asyncio
async def test_a_change_shows_on_screen(shop):
    async with running(shop) as pilot:
        pilot.app.desk.change(
            pilot.app, lambda book: editing.pin(book, reading.named(book, "Checkout rewrite"))
        )
        assert (await settle(pilot)).count("◆") == 2


@in_asyncio
async def test_an_engine_error_is_a_message_and_not_a_crash(book):
    async with running(book) as pilot:
        pilot.app.desk.ask(pilot.app, lambda book: reading.named(book, "[/x]"))
        await sees(pilot, "There is no note '[/x]'")


@in_asyncio
async def test_the_app_outlives_its_project_being_switched_off_and_deleted(shop):
    async with running(shop) as pilot:
        projects.switch(shop.home, shop.project.id, on=False)
        await sees(pilot, "/1000  off")
        projects.delete(shop.home, shop.project.id)
        await sees(pilot, "shop-api has been deleted")
        await press(pilot, "j", "slash", "a")
        assert pilot.app.return_code is None


@in_asyncio
async def test_a_pass_that_finds_nothing_paints_nothing(shop, monkeypatch):
    async with running(shop) as pilot:
        app, painted = pilot.app, []
        passes = app.desk.passes
        monkeypatch.setattr(app, "_display", lambda _, update: painted.append(update))
        (shop.layout.root / projects.RECORD).touch()
        await until(pilot, lambda: app.desk.passes > passes)
        app.view.tick()
        await settle(pilot)
        assert not any(painted)
