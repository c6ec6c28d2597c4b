"""The monitor, Agents and Rows."""

import pytest

from carnet_tui.app import CarnetApp
from carnet_tui.demo import story
from fake_secrets import fake_key
from tui.driving import SIZES, press, scenes_at, sees, settle

SCENES = {
    "sessions": ("agents",),
    "briefing": ("agents", "b"),
    "undo": ("agents", "j", "j", "u"),
    "documents": ("rows",),
    "rows": ("rows", "a", "enter", "space"),
}


@scenes_at("wide", SCENES, narrow=["sessions", "rows"])
def test_scene(snap_compare, shop, scene, size):
    view, *keys = SCENES[scene]

    async def play(pilot):
        await settle(pilot)
        for key in keys:
            await press(pilot, key)

    assert snap_compare(CarnetApp(shop, view=view), terminal_size=SIZES[size], run_before=play)


@pytest.mark.parametrize("size", ["wide", "narrow"])
def test_monitor(snap_compare, shop, size):
    async def play(pilot):
        await settle(pilot)
        inbox = shop.layout.inbox(story.RUNS[-1].id)
        (inbox / "key.md").write_text(f"Use {fake_key()}")
        await sees(pilot, "1 new")
        (inbox / "e2e.md").write_text(story.drops()[0].text)
        await sees(pilot, "2 new")
        (shop.actor.checkout / story.EDITS[0].path).write_text(story.EDITS[0].text)
        await sees(pilot, "3 new")

    assert snap_compare(CarnetApp(shop, view="monitor"), terminal_size=SIZES[size], run_before=play)
