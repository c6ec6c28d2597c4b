import threading

import pytest

from carnet.notebook import rows
from carnet.sources.importers import claude
from carnet.sources.importers.claude_stores import encode
from carnet.sync import sync
from carnet.upkeep import clear, export
from carnet_tui import app
from carnet_tui.app import CarnetApp
from support import bodies, settled, snapshot
from tui.driving import (
    add,
    burst,
    in_asyncio,
    new_book,
    press,
    running,
    screen_of,
    sees,
    settle,
    until,
    words_of,
)
from tui.upkeep_stage import claude_store, memories


@pytest.fixture
def store(book, user_home):
    return claude_store(user_home, book.actor.checkout, memories())


async def is_asked(book):
    async with running(book) as pilot:
        return "ticked" in await settle(pilot)


@in_asyncio
async def test_only_what_is_ticked_goes_in_and_the_rest_is_accounted_for(book, store):
    before = snapshot(store)
    async with running(book) as pilot:
        screen = await sees(pilot, "0 of 3 ticked")
        assert "Run [/x] make migrate first." in screen and "sk-" not in screen
        screen = words_of(await press(pilot, "space", "enter"))
        assert "Imported 1 note." in screen
        assert "keys.md possible secret" in screen and "trace.md too large" in screen
    assert list(bodies(book)) == ["Migrations run by hand"] and snapshot(store) == before
    assert not await is_asked(book)


@in_asyncio
async def test_a_tick_follows_the_store_and_an_unticked_note_stays_out(book, store):
    async with running(book) as pilot:
        await sees(pilot, "0 of 3 ticked")
        assert "3 of 3 ticked" in await press(pilot, "f")
        assert "is now followed" in words_of(await press(pilot, "space", "enter"))
    settled(store / "later.md", "Learned later.")
    sync(book)
    assert len(bodies(book)) == 3 and "later" in bodies(book) and "Migrations run by hand" not in bodies(book)


@in_asyncio
async def test_closing_is_no_answer_taking_none_is_one_and_clear_starts_over(book, store):
    async with running(book) as pilot:
        await sees(pilot, "ticked")
        await press(pilot, "enter", "enter", "q", "q")
    async with running(book) as pilot:
        await sees(pilot, "ticked")
        assert "Imported nothing" in await press(pilot, "enter", "y")
    assert not await is_asked(book)
    clear.clear(book, "shop")
    assert await is_asked(book)


@pytest.mark.parametrize(("key", "names"), [("space", 2), ("r", 1)])
@in_asyncio
async def test_a_taken_name_goes_in_beside_unless_told_to_replace(book, store, key, names):
    add(book, "Payment retries", "Mine.")
    async with running(book) as pilot:
        await sees(pilot, "name taken: beside")
        await press(pilot, "j", key, "enter")
    assert len(bodies(book)) == names and "Twice is enough." in max(bodies(book).values())


@in_asyncio
async def test_the_search_for_stores_holds_up_neither_the_screen_nor_the_typing(book, store, monkeypatch):
    free, find = threading.Event(), claude.stores
    monkeypatch.setattr(claude, "stores", lambda *given: free.wait() and find(*given))
    monkeypatch.setattr(app, "_PAUSE", 0)
    add(book, "Already here")
    async with CarnetApp(book).run_test(size=(120, 32)) as pilot:
        await until(pilot, lambda: "Already here" in screen_of(pilot.app))
        await pilot.press("slash", "a")
        free.set()
        await settle(pilot)
        assert "ticked" not in await press(pilot, "l", "r")
        assert pilot.app.focused.value == "alr"
        await press(pilot, "enter")
        await sees(pilot, "0 of 3 ticked")


@in_asyncio
async def test_a_store_shared_with_another_folder_is_not_offered_but_explained_on_request(book, user_home):
    claude_store(user_home, user_home / "elsewhere", memories(), name=encode(book.actor.checkout))
    async with running(book) as pilot:
        assert "ticked" not in await settle(pilot)
        screen = await burst(pilot, *":import claude", "enter")
        assert "Stores that cannot be imported" in screen and "Migrations" not in screen


@in_asyncio
async def test_a_folder_is_imported_with_its_rows_after_a_mistyped_path(book, tmp_path):
    (tmp_path / "other").mkdir()
    with new_book(tmp_path / "other") as other:
        rows.append(other, "tasks", ["task"], [{"task": "Ship it"}])
        export.write(export.files(other, [add(other, "From afar")], tmp_path / "out", rows=True))
    async with running(book) as pilot:
        await burst(pilot, *":import folder", "enter")
        assert "not a folder" in words_of(await press(pilot, *"../outs", "enter"))
        assert "2 of 2 ticked" in await press(pilot, "backspace", "enter")
        assert "1 note and 1 row document" in await press(pilot, "enter")
    assert list(bodies(book)) == ["From afar"] and book.ledger.rows.count() == 1


@in_asyncio
async def test_a_search_narrows_the_list_and_what_all_ticks(book, store):
    async with running(book) as pilot:
        await sees(pilot, "0 of 3 ticked")
        screen = await press(pilot, "slash", *"twice", "enter", "a")
        assert "1 of 3 ticked" in screen and "Migrations run" not in screen
        assert "Migrations run" in await press(pilot, "q")
        await press(pilot, "enter")
    assert list(bodies(book)) == ["Payment retries"]
