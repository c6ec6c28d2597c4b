import pytest

from carnet.store import projects
from carnet_tui.views.catalogue import VIEWS, WELCOME
from tui.driving import in_asyncio, paints, press, running, until


@pytest.mark.parametrize("view", [each.name for each in VIEWS if each is not WELCOME])
@in_asyncio
async def test_a_pass_and_a_tick_paint_nothing_while_nothing_changes(shop, view):
    async with running(shop, view=view) as pilot:
        app = pilot.app
        async with paints(pilot) as painted:
            passes = app.desk.passes
            (shop.layout.root / projects.RECORD).touch()
            await until(pilot, lambda: app.desk.passes > passes)
            app.view.tick()
        assert not painted
        async with paints(pilot) as painted:
            await press(pilot, "question_mark")
        assert painted
