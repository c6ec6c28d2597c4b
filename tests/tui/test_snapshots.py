import pytest

from carnet_tui.app import CarnetApp
from tui.driving import SIZES, prefer, press, settle

SCENES = {"list": (), "search": ("slash", *"retr"), "note": ("enter",), "help": ("question_mark",)}
SCENES["palette"] = ("colon",)
every_size = pytest.mark.parametrize("size", SIZES)


@every_size
@pytest.mark.parametrize("scene", SCENES)
def test_notes(snap_compare, shop, scene, size):
    async def play(pilot):
        await settle(pilot)
        await press(pilot, *SCENES[scene])

    assert snap_compare(CarnetApp(shop), terminal_size=SIZES[size], run_before=play)


@every_size
def test_an_empty_notebook(snap_compare, book, size):
    assert snap_compare(CarnetApp(book), terminal_size=SIZES[size], run_before=settle)


@pytest.mark.parametrize("theme", ["light", "high-contrast", "terminal"])
def test_a_theme(snap_compare, shop, theme):
    prefer(f'theme = "{theme}"')
    assert snap_compare(CarnetApp(shop), terminal_size=SIZES["medium"], run_before=settle)


def test_ascii(snap_compare, shop):
    assert snap_compare(CarnetApp(shop, ascii=True), terminal_size=SIZES["medium"], run_before=settle)
