import time

import pytest
from textual.css.stylesheet import Stylesheet

from carnet_tui import base_app
from tui.driving import NOW, new_book


@pytest.fixture(autouse=True)
def lasting_toasts(monkeypatch):
    """What is on screen must not depend on how slow the machine is."""
    monkeypatch.setattr(base_app, "_SECONDS", dict.fromkeys(base_app._SECONDS, 3_600))
    monkeypatch.setattr(base_app, "_GLANCE", 3_600)


@pytest.fixture(autouse=True, scope="session")
def css_parsed_once():
    """Textual keeps parsed rules for each app. Here all apps with the same variables share them."""
    parse, parsed = Stylesheet._parse_rules, {}

    def parse_once(sheet, css, read_from, **options):
        key = (css, read_from, *options.items(), *sheet._variables.items())
        if key not in parsed:
            parsed[key] = parse(sheet, css, read_from, **options)
        return parsed[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Stylesheet, "_parse_rules", parse_once)
        yield


@pytest.fixture(autouse=True)
def utc(user_home):
    """The C library keeps the machine's zone until it is told to read the scratch environment's."""
    time.tzset()


@pytest.fixture
def book(tmp_path):
    with new_book(tmp_path) as book:
        yield book


@pytest.fixture
def shop(tmp_path):
    """The demo's notebook, with its clock stopped."""
    from carnet_tui.demo.stage import set_stage

    with set_stage(tmp_path, lambda: NOW) as book:
        yield book
