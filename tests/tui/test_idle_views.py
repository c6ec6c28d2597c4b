import pytest

from tui.driving import in_asyncio, press, running, settle


@pytest.mark.parametrize("view", ["graph", "agents", "rows", "monitor", "everywhere"])
@in_asyncio
async def test_a_tick_paints_nothing_while_nothing_changes(shop, view):
    async with running(shop, view=view) as pilot:
        await press(pilot, "j")
        await pilot.pause(0.1)
        painted = []
        pilot.app._display = lambda _, update: update is None or painted.append(update)
        pilot.app.view.tick()
        await settle(pilot)
        assert not painted
        await press(pilot, "k")
        assert painted
