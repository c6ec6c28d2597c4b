import threading

import pytest

from carnet.notebook import edits, lookup
from carnet.store import projects
from carnet_tui import base_app
from carnet_tui.actions import PALETTE, REGISTRY, Action, declare
from carnet_tui.views.catalogue import VIEWS, WELCOME
from tui.driving import SIZES, burst, in_asyncio, press, running, screen_of, sees, settle, words_of
from tui.upkeep_stage import fill_trays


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
    assert not {"worker", "render_queue"} & {thread.name for thread in threading.enumerate()}


@in_asyncio
async def test_a_newer_request_replaces_one_that_is_queued(book):
    free, ran, answers = threading.Event(), [], []
    async with running(book) as pilot:
        app = pilot.app
        app.worker.ask(app, lambda _: free.wait())
        for word in ("r", "re", "ret"):
            app.worker.ask(app, lambda _, word=word: ran.append(word) or word, answers.append, key="search")
        free.set()
        await settle(pilot)
    assert ran == answers == ["ret"]


@in_asyncio
async def test_a_change_shows_on_screen(shop):
    async with running(shop) as pilot:
        pilot.app.worker.change(
            pilot.app, lambda book: edits.pin(book, lookup.named(book, "Checkout rewrite"))
        )
        assert (await settle(pilot)).count("◆") == 2


@in_asyncio
async def test_an_engine_error_is_a_message_and_not_a_crash(book):
    async with running(book) as pilot:
        pilot.app.worker.ask(pilot.app, lambda book: lookup.named(book, "[/x]"))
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
async def test_a_key_clears_a_toast_only_once_there_was_time_to_see_it(book, monkeypatch):
    async with running(book) as pilot:
        pilot.app.complain("The disk is full.")
        assert "The disk is full." in await press(pilot, "j")
        monkeypatch.setattr(base_app, "_GLANCE", 0)
        assert "The disk is full." not in await press(pilot, "j")


@in_asyncio
async def test_toasts_do_not_pile_up_in_a_small_pane_but_an_unseen_error_stays(book):
    async with running(book, SIZES["narrow"]) as pilot:
        pilot.app.complain("The disk is full.")
        for name in ("one", "two", "three"):
            pilot.app.say(f"Copied {name}.")
        screen = await sees(pilot, "Copied three.")
    assert "The disk is full." in screen
    assert screen.count("Copied") == 1


@in_asyncio
async def test_marks_and_trays_are_both_counted_at_forty_columns(book):
    fill_trays(book)
    async with running(book, SIZES["narrow"]) as pilot:
        assert words_of(screen_of(pilot.app).splitlines()[-2]) == "pending 2 refused 2 quarantine 1"
        assert words_of((await press(pilot, "space")).splitlines()[-2]) == "✓ 1 marked 5 in trays"


@pytest.mark.parametrize("size", SIZES)
@in_asyncio
async def test_a_dialog_has_help_and_a_palette_of_its_own(shop, size):
    async with running(shop, SIZES[size]) as pilot:
        await press(pilot, "slash", *"is:stale", "enter", "c")
        assert "a Anchor it somewhere else" in words_of(await press(pilot, "question_mark"))
        await press(pilot, "question_mark", "colon", *"trash", "enter")
        assert len(shop.ledger.notes.trash()) == 1


@pytest.mark.parametrize("view", [each.name for each in VIEWS if each is not WELCOME])
@in_asyncio
async def test_every_key_of_a_view_is_in_help_and_in_the_palette(shop, view):
    async with running(shop, (200, 70), view=view) as pilot:
        bound = [each.binding for each in pilot.app.screen.active_bindings.values() if each.enabled]
        wanted = {each.description for each in bound if each.id in REGISTRY}
        helped = words_of(await press(pilot, "question_mark"))
        listed = words_of(await press(pilot, "q", "colon"))
    assert len(wanted) > 15
    assert {each for each in wanted if " ".join(each.split()[:4]) not in helped} == set()
    assert {each for each in wanted if each not in listed} == {PALETTE.help, "Quit, even while typing"}


@pytest.mark.parametrize(
    ("keys", "shown"), [("6G", "Erases the notes, their history"), ("7j", "Flaky tests: 1 open")]
)
@in_asyncio
async def test_a_key_typed_ahead_of_a_new_view_finds_it_filled(shop, monkeypatch, keys, shown):
    monkeypatch.setattr("carnet_tui.app._NEW_VIEW_TIMEOUT", 60)
    async with running(shop) as pilot:
        assert shown in await burst(pilot, *keys)
