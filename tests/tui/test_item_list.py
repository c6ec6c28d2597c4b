from contextlib import asynccontextmanager

from carnet_tui.dialogs import Dialog
from carnet_tui.sanitize import shown
from carnet_tui.widgets.item_list import ItemList
from tui.driving import in_asyncio, opens, press, running


@asynccontextmanager
async def listing(book, items):
    """Capitals are headings."""
    rows = ItemList(str, lambda item, _: shown(item), marked=list, inert=str.isupper)

    class Listing(Dialog):
        def parts(self):
            yield rows

    async with running(book) as pilot:
        await opens(pilot, Listing("Letters"))
        rows.show(items)
        yield pilot, rows


@in_asyncio
async def test_marks_follow_their_items_and_hidden_ones_are_not_acted_on(book):
    async with listing(book, "abcd") as (pilot, rows):
        assert rows.targets == ["a"]
        assert "✓a" in await press(pilot, "space", "j", "space")
        rows.show("zdcba")
        assert (rows.targets, rows.current) == (["c", "a"], "d")
        rows.show("cd")
        assert rows.targets == ["c"]
        await press(pilot, "q")
        assert rows.targets == ["d"]


@in_asyncio
async def test_a_range_grows_and_shrinks_with_the_cursor_and_takes_in_no_arrival(book):
    async with listing(book, "abcde") as (pilot, rows):
        await press(pilot, "space", "j", "v", "j", "j", "k")
        rows.show("abcxde")
        await press(pilot, "v", "G")
        assert rows.marks == list("acd")


@in_asyncio
async def test_headings_take_neither_the_cursor_nor_a_mark(book):
    async with listing(book, "AbCdE") as (pilot, rows):
        visited = [rows.current]
        for key in "jjkk":
            await press(pilot, key)
            visited.append(rows.current)
        assert visited == list("bddbb")
        await press(pilot, "ctrl+a")
        assert rows.marks == list("bd")
