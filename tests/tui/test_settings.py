import pytest

from carnet.serve.instructions import INSTRUCTIONS
from carnet.store import project_setup, projects, settings
from carnet.upkeep import clear, stored_secrets
from fake_secrets import fake_key
from support import Agent, bodies, holders
from tui.driving import SIZES, add, in_asyncio, press, running, sees, settle, until, words_of
from tui.upkeep_stage import fill_trays

DAY = 86_400


async def choose(pilot, line):
    assert pilot.app.view.rows.go_to(line)
    return await press(pilot, "enter")


async def answer(pilot, text):
    pilot.app.screen.field.value = text
    return await press(pilot, "enter")


def saved(book):
    return projects.load(book.home, book.project.id)


@in_asyncio
async def test_every_setting_in_the_table_has_a_line_and_a_switch_is_one_key(book):
    async with running(book, view="settings") as pilot:
        assert set(settings.MEANINGS) <= {getattr(line, "id", "") for line in pilot.app.view.rows.items}
        assert "switch off" in await choose(pilot, "review")
        assert saved(book).settings.review
        await press(pilot, "y")
        assert pilot.app.clipboard == INSTRUCTIONS


@in_asyncio
async def test_switching_off_says_first_what_happens_to_running_agents(book):
    Agent(book, "claude")
    async with running(book, SIZES["narrow"], view="settings") as pilot:
        screen = words_of(await choose(pilot, "on"))
        assert "stays Pending" in screen and "1 session" in screen and saved(book).on
        await press(pilot, "y")
        assert not saved(book).on
        assert "after a restart" in words_of(await press(pilot, "enter")) and saved(book).on


@in_asyncio
async def test_a_retention_rule_is_previewed_and_neither_saved_nor_run_without_a_yes(book):
    add(book, "Ancient", age=90 * DAY)
    add(book, "Recent")
    async with running(book, view="settings") as pilot:
        await choose(pilot, "expire_days")
        assert "whole number" in words_of(await answer(pilot, "soon"))
        screen = await answer(pilot, "30")
        assert "Ancient" in screen and "Recent" not in screen
        await press(pilot, "n")
        assert saved(book).settings.expire_days == 0 and len(bodies(book)) == 2
        await choose(pilot, "expire_days")
        await answer(pilot, "30")
        await press(pilot, "y")
    assert saved(book).settings.expire_days == 30 and list(bodies(book)) == ["Recent"]


@in_asyncio
async def test_a_secret_is_typed_unseen_swept_from_notes_and_forgotten(book):
    value = "plain words " + fake_key()[-6:].lower()
    add(book, "Login", f"Say {value} at the door.")
    async with running(book, view="settings") as pilot:
        await choose(pilot, "add secret")
        await answer(pilot, "DOOR")
        assert "too short" in words_of(await answer(pilot, "tiny"))
        await press(pilot, "enter")
        pilot.app.screen.field.value = value
        assert value not in await settle(pilot)
        assert value not in await press(pilot, "enter")
        assert holders(book.home.root, value) == ["quarantine"]
        await choose(pilot, "secret DOOR")
        await press(pilot, "y")
    assert stored_secrets.names(book.home) == []


@in_asyncio
async def test_secrets_come_from_a_dotenv_file(book):
    (book.actor.checkout / ".env").write_text(f"PORT=8080\nAPI_KEY={fake_key()}\n")
    async with running(book, view="settings") as pilot:
        await choose(pilot, "add secrets")
        assert "Cannot read" in await answer(pilot, "missing")
        assert "Stored API_KEY." in await answer(pilot, ".env")


@in_asyncio
async def test_a_dotenv_file_asks_before_notes_go_to_quarantine(book):
    value = "plum-orchard-" + "77"
    add(book, value)
    (book.actor.checkout / ".env").write_text(f"DB_PASSWORD={value}\n")
    async with running(book, view="settings") as pilot:
        await choose(pilot, "add secrets")
        screen = await answer(pilot, ".env")
        assert "Move 1 note to Quarantine?" in screen and value not in screen and bodies(book)
        await press(pilot, "y")
    assert not bodies(book)


@in_asyncio
async def test_damaged_fingerprints_hide_no_other_section(book):
    stored_secrets.store(book.home, book.actor, "KEY", fake_key)
    (book.home.secrets / "fingerprints.json").write_text("{")
    async with running(book, view="settings") as pilot:
        screen = await settle(pilot)
        assert "Cannot be read" in screen and "Review mode" in screen


@in_asyncio
async def test_a_rename_keeps_a_refused_name_and_clear_wants_the_new_one(book, tmp_path):
    (tmp_path / "site").mkdir()
    project_setup.switch_on(book.home, tmp_path / "site")
    add(book, "One")
    async with running(book, view="settings") as pilot:
        await choose(pilot, "name")
        assert "Another project is named" in await answer(pilot, "site")
        await press(pilot, *"[/b]", "enter")
        assert "notes: 1" in await choose(pilot, "clear")
        assert "not the name" in await answer(pilot, "shop") and bodies(book)
        assert "Cleared site[/b]." in await answer(pilot, "site[/b]")
    assert not bodies(book)


@pytest.mark.parametrize("view", ["trays", "storage", "settings"])
@in_asyncio
async def test_a_view_outlives_what_other_processes_do_to_the_project(book, view):
    add(book, "One")
    async with running(book, view=view) as pilot:
        clear.clear(book, "shop")
        projects.switch(book.home, book.project.id, on=False)
        await sees(pilot, "0/1000  off")
        await press(pilot, "question_mark")
        projects.delete(book.home, book.project.id)
        assert "No project here" in await sees(pilot, "shop has been deleted")
        await press(pilot, "enter")
        await sees(pilot, "0/1000  on")


@pytest.mark.parametrize("view", ["trays", "storage", "settings"])
@in_asyncio
async def test_an_idle_view_paints_nothing(book, view, monkeypatch):
    async def idle():
        passes = app.worker.passes
        (book.layout.root / projects.RECORD).touch()
        await until(pilot, lambda: app.worker.passes > passes)
        app.view.tick()
        await settle(pilot)

    fill_trays(book)
    async with running(book, view=view) as pilot:
        app, painted = pilot.app, []
        await idle()  # The first pass ends by building the index, which takes room.
        monkeypatch.setattr(app, "_display", lambda _, update: painted.append(update))
        await idle()
        assert not any(painted)
