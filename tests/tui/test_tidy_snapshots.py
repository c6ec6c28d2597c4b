"""The Tidy view: a conflict at each width, a diff, and a group."""

from carnet_tui.app import CarnetApp
from tui.driving import SIZES, press, scenes_at, settle
from tui.tidy_stage import every_kind

NEXT_KIND = "right_square_bracket"
SCENES = {"conflict": ("enter",), "overwritten": (NEXT_KIND,), "group": (NEXT_KIND,) * 3 + ("l",)}


@scenes_at("wide", SCENES, medium=["conflict"], narrow=["conflict"])
def test_tidy(snap_compare, book, scene, size):
    async def play(pilot):
        await settle(pilot)
        await press(pilot, *SCENES[scene])

    every_kind(book)
    assert snap_compare(CarnetApp(book, view="tidy"), terminal_size=SIZES[size], run_before=play)
