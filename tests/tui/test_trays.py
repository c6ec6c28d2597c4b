from itertools import count

import pytest

from carnet.errors import NeedsReview
from carnet.notebook import locks, passage_edit, trash, trays
from carnet.store import projects
from fake_secrets import fake_key, fill
from support import Agent, bodies, configure, history_of, holders, in_trays
from tui.driving import SIZES, add, in_asyncio, press, running, sees, words_of
from tui.upkeep_stage import deliver, fill_trays

LONG = "# Build log\n\n" + "It compiled one more module.\n" * 200


@in_asyncio
async def test_a_note_in_review_shows_its_diff_and_is_accepted(book):
    fill_trays(book)
    async with running(book) as pilot:
        screen = await press(pilot, "3")
        assert (
            "Trays(5)" in screen and "-Retry a payment three" in screen and "+Retry a payment five" in screen
        )
        screen = await press(pilot, "a")
        assert "Trays(4)" in screen and "Keep [/bold] list[int] out" in screen and "\x1b" not in screen
    assert "five times" in bodies(book)["Payment retries"]


@in_asyncio
async def test_replacing_a_note_that_has_moved_on_takes_a_second_yes(book):
    fill_trays(book)
    add(book, "Payment retries", "Never retry.")
    async with running(book, view="trays") as pilot:
        assert "The note has changed" in await press(pilot, "a")
        await press(pilot, "enter", "n")
        assert bodies(book)["Payment retries"].strip() == "Never retry."
        await press(pilot, "a")
        await press(pilot, "y")
    assert ["five" in text for text in history_of(book, "Payment retries")] == [False, False, True]


@in_asyncio
async def test_a_sessions_proposals_show_as_diffs_and_are_accepted_together(book):
    notes = [add(book, "Build log", f"{LONG}It took an hour."), add(book, "Old port", "It is 5432.")]
    locks.set_locked(book, notes, True)
    with book.reopen() as agents:
        agents.actor, agents.clock = Agent(book, "codex").actor, count(book.clock()).__next__
        with pytest.raises(NeedsReview):
            trash.remove(agents, notes[:1], by=Agent(book, "pi").actor)
        with pytest.raises(NeedsReview):
            passage_edit.edit(agents, "Build log", passage_edit.Edit("an hour", "a day"))
        with pytest.raises(NeedsReview):
            trash.remove(agents, notes[1:])
    async with running(book, view="trays") as pilot:
        screen = await sees(pilot, "-It is 5432.")
        assert "removes revision 1" in words_of(screen) and "e edit" not in screen
        assert "+It took a day." in await press(pilot, "down")
        assert "a accept 2" in await press(pilot, "s")
        await press(pilot, "a")
        await sees(pilot, "2 files went in")
    assert list(bodies(book)) == ["Build log"] and "a day" in bodies(book)["Build log"]
    assert [item.agent for item in trays.kept(book)] == ["pi"]


@in_asyncio
async def test_quarantine_shows_nothing_of_the_file_and_a_false_alarm_lets_it_in(book):
    key = fill_trays(book)
    async with running(book, view="trays") as pilot:
        for keys in (("G",), ("enter",), ("a", "e"), ("f",)):
            screen = await press(pilot, *keys)
            assert "on line 3" in screen and not any(
                part in screen for part in (key[:12], "Deploy", "deploy")
            )
        assert "Deploy steps" not in bodies(book)
        await press(pilot, "y")
    assert key in bodies(book)["Deploy steps"]


@in_asyncio
async def test_one_key_lets_in_a_file_that_the_screen_was_only_unsure_of(book):
    text = fill("Staging uses x7Kq{a26}.\nProduction uses p9Zw{a26}.")
    deliver(book, "codex", "hosts.md", f"# Hosts\n\n{text}")
    async with running(book, view="trays") as pilot:
        assert "unsure" in await press(pilot, "G")
        await press(pilot, "f")
    assert text in bodies(book)["Hosts"]


@in_asyncio
async def test_releasing_all_spares_quarantine_and_says_what_stayed(book):
    fill_trays(book)
    async with running(book, view="trays") as pilot:
        assert "a release 4" in await press(pilot, "ctrl+a")
        screen = await press(pilot, "a")
        assert "3 files went in" in screen and "chart.md not text" in words_of(screen)
    assert [tray for tray, _ in in_trays(book)] == ["quarantine", "refused"]


@in_asyncio
async def test_a_drop_takes_what_was_asked_about_whatever_arrives_meanwhile(book):
    fill_trays(book)
    async with running(book, SIZES["narrow"], view="trays") as pilot:
        assert "Erases 2 files for good" in await press(pilot, "space", "space", "d")
        deliver(book, "codex", "late.md", "# Late\n\nText.")
        await press(pilot, "y")
        await sees(pilot, "late.md")
    assert [item.file for item in trays.kept(book) if item.tray == "pending"] == ["late.md"]


@in_asyncio
async def test_a_file_still_in_its_inbox_is_not_shown_and_can_only_be_dropped(book):
    session = Agent(book, "codex")
    projects.switch(book.home, book.project.id, on=False)
    path = session.drop("unscreened.md", "Unscreened text.")
    async with running(book, view="trays") as pilot:
        screen = await press(pilot, "a", "e")
        assert "the project is off" in screen and "nscreened" not in screen
        assert "The trays are empty" in await press(pilot, "d", "y")
    assert not path.exists()


@in_asyncio
async def test_an_edit_that_holds_a_secret_comes_back_and_reaches_no_file(book):
    configure(book, review=True)
    deliver(book, "codex", "ports.md", "# Ports\n\nUse")
    async with running(book, view="trays") as pilot:
        await press(pilot, "e")
        area, key = pilot.app.screen.area, fake_key()
        area.insert(f" {key}")
        assert "possible secret" in await press(pilot, "ctrl+s")
        assert key in area.text and not holders(book.home.root, key)
        area.text = "# Ports\n\nUse 8080."
        await press(pilot, "ctrl+s")
        await sees(pilot, "The trays are empty")
    assert "Use 8080." in bodies(book)["Ports"]


@in_asyncio
async def test_leaving_an_edit_asks_and_can_keep_it_in_the_tray(book):
    deliver(book, "codex", "log.md", LONG)
    async with running(book, view="trays") as pilot:
        await press(pilot, "e")
        assert "Not saved" in await press(pilot, "z", "escape")
        await press(pilot, "j", "j", "enter")
        assert not pilot.app.screen_stack[1:]
    assert trays.text_of(book, trays.kept(book)[0]) == "z" + LONG


@in_asyncio
async def test_an_edit_in_the_users_editor_is_released_under_the_agents_name(book, monkeypatch):
    deliver(book, "gemini", "log.md", LONG)
    monkeypatch.setenv("EDITOR", "printf '# Build log\\n\\nIt builds.' >")
    async with running(book, view="trays") as pilot:
        await press(pilot, "e")
        await sees(pilot, "The trays are empty")
    assert "It builds." in bodies(book)["Build log"] and book.notes()[0].author == "gemini"


@in_asyncio
async def test_quitting_in_the_middle_of_an_edit_keeps_the_typed_text_beside_the_item(book):
    deliver(book, "codex", "log.md", LONG)
    async with running(book, view="trays") as pilot:
        await press(pilot, "e")
        await pilot.press("z", "ctrl+c")
    assert sorted(trays.text_of(book, item) for item in trays.kept(book)) == sorted([LONG, "z" + LONG])


@in_asyncio
async def test_quitting_in_the_middle_of_an_edit_keeps_no_secret(book):
    deliver(book, "codex", "log.md", LONG)
    async with running(book, view="trays") as pilot:
        await press(pilot, "e")
        pilot.app.screen.area.insert(f" {(key := fake_key())}")
        await pilot.press("ctrl+c")
    assert len(trays.kept(book)) == 1 and not holders(book.home.root, key)
