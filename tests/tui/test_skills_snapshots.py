"""The Skills view and its dialogs."""

from dataclasses import replace

import pytest

from carnet.skills import changes
from carnet.skills.library import Library
from carnet.store import project_setup
from carnet_tui.app import CarnetApp
from skill_samples import PICTURE, bundle, manifest
from tui.driving import NOW, SIZES, press, scenes_at, settle

STEPS = "# Deploy\n\n1. Run `scripts/check.sh`.\n2. Ship to **staging** and wait for the smoke tests.\n"
WHEN = "Ship the shop to staging or production. Use when asked to release."
SCENES = {"list": "", "projects": "p j space", "history": "h", "files": "f"}


@pytest.fixture
def stocked(book, tmp_path):
    library = replace(Library.of(book), clock=lambda: NOW - 7_200)
    (tmp_path / "website").mkdir()
    project_setup.switch_on(book.home, tmp_path / "website")
    files = {"scripts/check.sh": "#!/bin/sh\nmake test\n", "references/regions.md": "Two regions.\n"}
    deploy = changes.add(library, bundle(tmp_path, files=files, body=STEPS, description=WHEN)).skill
    changes.edit(library, deploy, "SKILL.md", manifest(body=STEPS + "3. Promote it.\n", description=WHEN))
    changes.add(library, bundle(tmp_path, "house-style", {"logo.png": PICTURE}), projects=(book.project.id,))
    changes.add(library, bundle(tmp_path, "review-a-migration"))
    changes.remove(library, changes.add(library, bundle(tmp_path, "old-release")).skill)
    return book


def play(keys):
    async def run(pilot):
        await settle(pilot)
        for key in keys.split():
            await press(pilot, key)

    return run


@scenes_at("wide", SCENES)
def test_scene(snap_compare, stocked, scene, size):
    app = CarnetApp(stocked, view="skills")
    assert snap_compare(app, terminal_size=SIZES[size], run_before=play(SCENES[scene]))


def test_reading_when_narrow(snap_compare, stocked):
    assert snap_compare(
        CarnetApp(stocked, view="skills"), terminal_size=SIZES["narrow"], run_before=play("enter")
    )


def test_none_yet(snap_compare, book):
    assert snap_compare(CarnetApp(book, view="skills"), terminal_size=SIZES["narrow"], run_before=play(""))
