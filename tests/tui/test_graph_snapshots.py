from carnet_tui.app import CarnetApp
from tui.crowds import crowd
from tui.driving import SIZES, press, scenes_at, settle

SCENES = {"overview": (), "focus": ("enter", "h", "j")}


def shot(snap_compare, app, size, keys):
    async def play(pilot):
        await settle(pilot)
        for key in keys:
            await press(pilot, key)

    return snap_compare(app, terminal_size=SIZES[size], run_before=play)


@scenes_at("wide", SCENES, narrow=["focus"])
def test_graph(snap_compare, shop, scene, size):
    assert shot(snap_compare, CarnetApp(shop, view="graph"), size, SCENES[scene])


def test_a_crowded_focus(snap_compare, book):
    crowd(book, 120)
    assert shot(snap_compare, CarnetApp(book, view="graph"), "medium", ("enter", "h", "G", "enter"))


def test_ascii_without_colour(snap_compare, shop, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    assert shot(snap_compare, CarnetApp(shop, view="graph", ascii=True), "medium", SCENES["focus"])
