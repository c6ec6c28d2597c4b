"""Trays, import, Storage, Settings and the welcome. Everything is under HOME, so paths show as `~`."""

from itertools import count

import pytest

from carnet.sources.importers import claude
from carnet.sources.importers.store import Store
from carnet.store import disk, project_setup, projects
from carnet.upkeep import footprint, stored_secrets
from carnet.upkeep.footprint import Cap, Footprint, ProjectFootprint, Use
from carnet_tui.app import CarnetApp
from fake_secrets import fake_key
from tui.driving import SIZES, add, new_book, press, scenes_at, sees, settle
from tui.upkeep_stage import claude_store, fill_trays, leave_litter, memories

TRAYS = {"list": (), "diff": ("enter",)}
STORAGE = {"bars": (), "ways": ("tab",)}
PARTS = {"notes": (612_000, 912), "history": (388_000, 540), "trash": (41_000, 2), "trays": (96_000, 1)}
PARTS |= {"inboxes": (2_100, 2), "views": (590_000, 1), "index": (1_310_000, 4), "ledger": (940_000, 1)}
PARTS |= {"backups": (2_600_000, 2), "other": (410, 2)}


@pytest.fixture
def book(user_home, monkeypatch):
    numbers = count(1)
    monkeypatch.setattr(disk, "token", lambda size=4: f"{next(numbers):0{2 * size}x}")
    with new_book(user_home) as book:
        yield book


@pytest.fixture
def shot(snap_compare):
    def shot(app, size, *keys, first=""):
        async def play(pilot):
            await (sees(pilot, first) if first else settle(pilot))
            await press(pilot, *keys)

        return snap_compare(app, terminal_size=SIZES[size], run_before=play)

    return shot


def other_project(book, name):
    (folder := book.home.root.parent / name).mkdir()
    return project_setup.switch_on(book.home, folder)


@scenes_at("wide", TRAYS, narrow=["list"])
def test_trays(shot, book, scene, size):
    fill_trays(book)
    assert shot(CarnetApp(book, view="trays"), size, *TRAYS[scene])


def test_quarantine(shot, book, monkeypatch):
    """Its path is on screen, and so must not depend on how many tokens the engine draws."""
    fill_trays(book)
    monkeypatch.setattr(
        "carnet_tui.views.trays.items.short_path", lambda path: f"~/carnet/{path.parent.name}/x.md"
    )
    assert shot(CarnetApp(book, view="trays"), "wide", "G", "enter")


def test_empty_trays(shot, book):
    assert shot(CarnetApp(book, view="trays"), "narrow")


def test_import(shot, book, user_home, monkeypatch):
    add(book, "Payment retries")
    path = claude_store(user_home, book.actor.checkout, memories(), name="-shop")
    stores = [
        Store(path, True, "Its one session started in this project.", 5),
        Store(path.parent.with_name("-shop-old") / "memory", False, "A session started elsewhere.", 12),
    ]
    monkeypatch.setattr(claude, "stores", lambda *_: stores)
    assert shot(CarnetApp(book, view="settings"), "wide", "space", first="ticked")


@scenes_at("wide", STORAGE, narrow=["bars"])
def test_storage(shot, book, scene, size, monkeypatch):
    """The sizes are given, since real ones depend on SQLite's version."""
    leave_litter(book)
    parts = {part: Use(*use) for part, use in PARTS.items()}
    caps = {"notes": Cap(912, 1_000), "inbox": Cap(3, 20)}
    own = ProjectFootprint(book.project.id, "shop", sum(use.bytes for use in parts.values()), parts, caps)
    every = (
        own,
        ProjectFootprint("b", "website", 2_200_000, {}, {}),
        ProjectFootprint("c", "docs", 310_000, {}, {}),
    )
    found = Footprint(book.home.root, sum(each.bytes for each in every), every, Use(0, 0))
    monkeypatch.setattr(footprint, "measure", lambda _: found)
    assert shot(CarnetApp(book, view="storage"), size, *STORAGE[scene])


@pytest.mark.parametrize("size", ["wide", "narrow"])
def test_settings(shot, book, size):
    stored_secrets.store(book.home, book.actor, "DB_PASSWORD", fake_key)
    projects.configure(book.home, book.project.id, review=True)
    assert shot(CarnetApp(book, view="settings"), size)


def test_the_preview_of_a_rule(shot, book):
    for name in ("Cache keys", "Old ports"):
        add(book, name, age=len(name) * 10 * 86_400)
    keys = (*["right_square_bracket"] * 3, "enter", "3", "0", "enter")
    assert shot(CarnetApp(book, view="settings"), "medium", *keys)


def test_the_switcher(shot, book):
    other_project(book, "website")
    projects.switch(book.home, other_project(book, "docs").id, on=False)
    assert shot(CarnetApp(book, view="trays"), "medium", "P")


def test_welcome(shot, book, user_home):
    other_project(book, "website")
    (user_home / "work").mkdir()
    folder = book.actor.checkout.rename(user_home / "work" / "shop")
    assert shot(CarnetApp(None, home=book.home, folder=folder), "medium")


def test_trays_in_ascii_without_colour(shot, book, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    fill_trays(book)
    assert shot(CarnetApp(book, view="trays", ascii=True), "medium", "space")
