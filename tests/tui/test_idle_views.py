import pytest

from carnet.store import projects
from carnet_tui.views.catalogue import VIEWS, WELCOME
from tui.driving import NOW, add, in_asyncio, paints, press, running, screen_of, until


async def pass_and_tick(pilot, book):
    passes = pilot.app.worker.passes
    (book.layout.root / projects.RECORD).touch()
    await until(pilot, lambda: pilot.app.worker.passes > passes)
    pilot.app.view.tick()


@pytest.mark.parametrize("view", [each.name for each in VIEWS if each is not WELCOME])
@in_asyncio
async def test_a_pass_and_a_tick_paint_nothing_while_nothing_changes(shop, view):
    async with running(shop, view=view) as pilot:
        await pass_and_tick(pilot, shop)  # By now the index is built, which Storage shows.
        async with paints(pilot) as painted:
            await pass_and_tick(pilot, shop)
        assert not painted
        async with paints(pilot) as painted:
            await press(pilot, "question_mark")
        assert painted


@in_asyncio
async def test_an_age_that_changes_paints_its_lines_and_no_others(book):
    add(book, "Ports", "It is 5433.\n\n" * 20)
    now = [NOW]
    book.clock = lambda: now[0]
    async with running(book) as pilot:
        async with paints(pilot) as painted:
            now[0] += 120
            pilot.app.view.tick()
        assert screen_of(pilot.app).count(" 2m ") == 2
    assert len({y for update in painted for y, _, _ in update.spans}) == 1  # The two lie side by side.
