import pytest

from carnet.notebook import lookup, trash
from carnet_tui.app import CarnetApp
from tui.driving import SIZES, add, prefer, press, scenes_at, settle

SCENES = {"list": (), "search": ("slash", *"retr"), "note": ("enter",), "help": ("question_mark",)}
SCENES |= {"palette": ("colon",), "marks": ("j", "v", "j", "j"), "filters": ("f",), "links": ("l",)}
SCENES |= {"bad-filter": ("slash", *"is:old"), "editor": ("e",), "unsaved": ("e", "x", "escape")}
TENDING = {"stale": ("enter",), "check": ("c",), "history": ("h",), "trash": ("t",)}
FACT = "The upload test fails when two workers share one temporary folder, so give each worker its own"
CODE = "def is_expired(cart, now):\n    idle = now - cart.touched\n    return idle > timedelta(minutes=30)\n"


@pytest.fixture
def neglected(book):
    """A stale note with a past, two twins and something in the trash."""
    code = book.actor.checkout / "cart.py"
    code.write_text(CODE)
    head = "---\ntype: decision\ndescription: Stock is held until then\nfiles: [cart.py:1-3]\n---\n"
    add(book, "Old staging host", "It was shut down in spring.", age=900_000, by="codex")
    add(book, "Upload test is flaky", f"{FACT} `tmp_path`.", age=90_000, by="opencode")
    add(book, "Parallel uploads collide", f"{FACT} directory.", age=50_000, by="codex")
    add(book, "Carts expire", f"{head}A cart expires after an hour.", age=40_000, by="codex")
    add(book, "Carts expire", f"{head}A cart expires after 30 minutes.", age=9_000, by="claude")
    add(book, "Carts expire", f"{head}A cart expires after 30 idle minutes. See [[Stock]].", age=600)
    trash.remove(book, [lookup.named(book, "Old staging host")])
    code.write_text(CODE.replace("30", "45"))
    return book


def playing(keys):
    async def play(pilot):
        await settle(pilot)
        await press(pilot, *keys)

    return play


@scenes_at("wide", SCENES, narrow=["list", "note", "help"])
def test_notes(snap_compare, shop, scene, size):
    assert snap_compare(CarnetApp(shop), terminal_size=SIZES[size], run_before=playing(SCENES[scene]))


@scenes_at("wide", TENDING)
def test_tending(snap_compare, neglected, scene, size):
    assert snap_compare(CarnetApp(neglected), terminal_size=SIZES[size], run_before=playing(TENDING[scene]))


def test_an_empty_notebook(snap_compare, book):
    assert snap_compare(CarnetApp(book), terminal_size=SIZES["medium"], run_before=settle)


@pytest.mark.parametrize("theme", ["light", "high-contrast", "terminal"])
def test_a_theme(snap_compare, shop, theme):
    prefer(f'theme = "{theme}"')
    assert snap_compare(CarnetApp(shop), terminal_size=SIZES["medium"], run_before=settle)


def test_ascii(snap_compare, shop):
    assert snap_compare(CarnetApp(shop, ascii=True), terminal_size=SIZES["medium"], run_before=settle)
