import shutil
import time
from functools import cache, partial

import pytest
from textual.css.stylesheet import Stylesheet

from carnet.store import disk
from carnet_tui import base_app
from tui.driving import NOW, new_book


@pytest.fixture(autouse=True)
def lasting_toasts(monkeypatch):
    """What is on screen must not depend on how slow the machine is."""
    monkeypatch.setattr(base_app, "_SECONDS", dict.fromkeys(base_app._SECONDS, 3_600))
    monkeypatch.setattr(base_app, "_GLANCE", 3_600)


@pytest.fixture(autouse=True, scope="session")
def cheaper_textual_caches():
    """Apps with the same variables share parsed CSS, and each drawn line keeps its caches in plain dicts."""
    parse, parsed = Stylesheet._parse_rules, {}

    def parse_once(sheet, css, read_from, **options):
        key = (css, read_from, *options.items(), *sheet._variables.items())
        if key not in parsed:
            parsed[key] = parse(sheet, css, read_from, **options)
        return parsed[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Stylesheet, "_parse_rules", parse_once)
        patch.setattr("textual.strip.FIFOCache", partial(dict.fromkeys, ()))  # It is called with a size.
        yield


@pytest.fixture(autouse=True)
def utc(user_home):
    """The C library keeps the machine's zone until it is told to read the scratch environment's."""
    time.tzset()


@pytest.fixture
def book(tmp_path):
    with new_book(tmp_path) as book:
        yield book


@pytest.fixture(scope="session")
def fresh_shop(tmp_path_factory):
    """Builds the demo's notebook once. Each call puts a copy back in the same place, since it holds paths."""
    from carnet_tui.demo.stage import set_stage

    root, stored = tmp_path_factory.mktemp("stage"), tmp_path_factory.mktemp("stored")

    @cache
    def built():
        with set_stage(root, lambda: NOW) as book:
            shutil.copytree(root, stored, symlinks=True, dirs_exist_ok=True)
            return book

    def fresh():
        book = built()
        disk.remove(root)
        shutil.copytree(stored, root, symlinks=True)
        return book.reopen()

    return fresh


@pytest.fixture
def shop(fresh_shop, user_home):
    """The demo's notebook, with its clock stopped."""
    with fresh_shop() as book:
        yield book
