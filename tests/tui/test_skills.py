import pytest

from carnet.notebook import trays
from carnet.skills import changes
from carnet.skills.library import Library
from fake_secrets import fake_key
from skill_samples import PICTURE, bundle, manifest
from support import holders, settled
from tui.driving import SIZES, burst, in_asyncio, press, running, sees, words_of


@pytest.fixture
def library(book):
    return Library.of(book)


@pytest.fixture
def deploy(library, tmp_path):
    files = {"notes.md": "Keep [/bold] \x1b[2J out.\n", "logo.png": PICTURE}
    return changes.add(library, bundle(tmp_path, files=files)).skill


def text(library, path="SKILL.md"):
    skill = library.named("deploy")
    return library.text(skill, skill.latest, path)


@pytest.mark.parametrize("size", SIZES)
@in_asyncio
async def test_a_skill_is_added_read_removed_restored_and_erased(book, library, size):
    bundle(book.actor.checkout)
    async with running(book, SIZES[size]) as pilot:
        assert "No skills yet" in await press(pilot, "8")
        await burst(pilot, "n", *"deploi", "enter")
        assert "Cannot read" in await sees(pilot, "deploi")
        await burst(pilot, "end", "backspace", "y", "enter")
        await sees(pilot, "1 skill")
        pilot.app.clear_notifications()
        assert "Run the checks first." in await press(pilot, "enter")
        assert "Removed" in await press(pilot, "q", "d") and library.named("deploy").removed
        await press(pilot, "u")
        assert not library.named("deploy").removed
        await press(pilot, "d")
        await press(pilot, "d", "enter")
        assert library.every()
        await press(pilot, "y")
        assert library.every() == []
        pilot.app.clear_notifications()
        await sees(pilot, "No skills yet")


@in_asyncio
async def test_adding_a_script_to_a_skill_takes_a_yes(book, library, deploy):
    bundle(book.actor.checkout, files={"go.sh": "#!/bin/sh\n"})
    async with running(book, view="skills") as pilot:
        await burst(pilot, "n", *"deploy", "enter")
        assert "go.sh is executable" in words_of(await sees(pilot, "A higher trust level"))
        await press(pilot, "enter")
        assert library.named("deploy") == deploy
        await press(pilot, "y")
        await sees(pilot, "revision 2")
    assert library.named("deploy").latest.trust == "scripts"


@in_asyncio
async def test_each_file_can_be_read_and_a_text_file_edited(book, library, deploy):
    async with running(book, view="skills") as pilot:
        screen = await press(pilot, "f", "j", "enter")
        assert "It is not text" in screen and deploy.latest.files[1].sha256 in screen
        screen = await press(pilot, "q", "f", "G", "enter")
        assert "Keep [/bold]" in screen and "\x1b" not in screen
        await press(pilot, "e")
        await press(pilot, *"Hi", "ctrl+s")
    assert text(library, "notes.md").startswith("Hi")


@in_asyncio
async def test_text_that_the_screen_refuses_comes_back_to_be_put_right(
    book, library, deploy, tmp_path, monkeypatch
):
    key = fake_key()
    typed = settled(tmp_path / "typed", manifest(body=f"An hour of typing.\n{key}"))
    monkeypatch.setenv("EDITOR", f"cp {typed}")
    async with running(book, view="skills") as pilot:
        assert "Keep it for later" not in await press(pilot, "e")
        screen = await press(pilot, "j", "enter")
        assert "An hour of typing." in screen and "on line 6 of SKILL.md" in words_of(screen)
        assert holders(book.home.root, key) == []
        await press(pilot, "pagedown", "f6", "backspace", "ctrl+s")
    assert text(library) == manifest(body="An hour of typing.\n")


@in_asyncio
async def test_an_edit_made_meanwhile_is_replaced_only_when_asked(book, library, deploy):
    async with running(book, view="skills") as pilot:
        await press(pilot, "e", "pagedown")
        changes.edit(library, deploy, "SKILL.md", manifest(body="Theirs.\n"))
        assert "Save mine over theirs" in await press(pilot, *"Mine", "ctrl+s")
        assert "Mine" in await press(pilot, "escape") and "Theirs" in text(library)
        await press(pilot, "ctrl+s")
        await press(pilot, "j", "enter")
    assert text(library).endswith("Mine") and library.named("deploy").latest.number == 3


@in_asyncio
async def test_projects_are_ticked_and_the_history_goes_back(book, library, deploy):
    async with running(book, view="skills") as pilot:
        assert "Who gets" in await press(pilot, "p", "space", "enter")
        assert "for shop" in await press(pilot, "j", "space", "enter")
        assert library.named("deploy").latest.projects == (book.project.id,)
        assert "The files are the same" in await press(pilot, "h")
        assert "+Run the checks first." in await press(pilot, "j")
        assert "revision 3" in await press(pilot, "r")
    assert library.named("deploy").latest.projects is None


@in_asyncio
async def test_quitting_in_the_middle_of_an_edit_keeps_the_typed_text_in_refused(book, library, deploy):
    async with running(book, view="skills") as pilot:
        await press(pilot, "e", "pagedown")
        await pilot.press("z", "ctrl+c")
    [item] = trays.kept(book)
    assert trays.text_of(book, item) == text(library) + "z" and "deploy/SKILL.md" in item.reason
