import threading

import pytest

from carnet.notebook import lookup
from carnet_tui.dialogs import Choice, Confirm, Dialog, Menu, Progress, Prompt, TypeName, Viewer
from carnet_tui.diffs import coloured
from tui.driving import SIZES, burst, in_asyncio, opens, press, running, screen_of, settle, until

FRUIT = [Choice(name, name.title()) for name in ("apple", "pineapple", "pear")]
HOSTILE = "[/x] list[int] \x1b[2J"


def is_open(pilot):
    return isinstance(pilot.app.screen, Dialog)


@in_asyncio
async def test_enter_does_not_agree_to_what_is_dangerous(book):
    agreed = []
    async with running(book) as pilot:
        for danger, keys in ((False, ["enter"]), (True, ["enter", "n"]), (True, ["y"])):
            await opens(pilot, Confirm("Erase?", "All.", lambda k=keys: agreed.append(k), danger=danger))
            await press(pilot, *keys)
            assert not is_open(pilot)
    assert agreed == [["enter"], ["y"]]


@in_asyncio
async def test_every_dialog_shows_text_as_it_is_and_has_a_way_out_besides_escape(book):
    async with running(book, SIZES["narrow"]) as pilot:
        for dialog in (
            Confirm(HOSTILE, HOSTILE, pytest.fail),
            Prompt(HOSTILE, HOSTILE, pytest.fail, value=HOSTILE, problem=HOSTILE),
            TypeName(HOSTILE, HOSTILE, HOSTILE, pytest.fail),
            Menu(HOSTILE, [Choice(1, HOSTILE)] * 50, pytest.fail, body=HOSTILE * 50, searchable=True),
            Viewer(HOSTILE, HOSTILE, diff=True),
        ):
            screen = await opens(pilot, dialog)
            assert screen.count("[/x] list[int] ␛[2J") >= 2
            assert "\x1b" not in screen
            assert "cancel" in screen or "close" in screen
            await press(pilot, "ctrl+q")
            assert not is_open(pilot)
        assert pilot.app.return_code is None


@in_asyncio
async def test_a_masked_answer_is_never_on_screen(book):
    answers = []
    async with running(book) as pilot:
        await opens(pilot, Prompt("Secret", "", answers.append, masked=True))
        assert "q?z" not in await press(pilot, *"q?z")
        await burst(pilot, *":1", "enter")
    assert answers == ["q?z:1"]


@in_asyncio
async def test_a_wrong_name_is_refused_and_can_be_corrected(book):
    cleared = []
    async with running(book) as pilot:
        await opens(pilot, TypeName("Clear", "All goes.", "shop", lambda: cleared.append(True)))
        assert "That is not the name." in await burst(pilot, *"sho", "enter")
        assert not cleared
        assert "That is not the name." not in await press(pilot, "p")
        await press(pilot, "enter")
    assert cleared


@in_asyncio
async def test_a_menu_starts_on_the_current_choice_or_narrows_by_typing(book):
    chosen = []
    async with running(book) as pilot:
        await opens(pilot, Menu("Fruit", FRUIT, chosen.append, current="pear"))
        await burst(pilot, "k", "enter")
        await opens(pilot, Menu("Fruit", FRUIT[::-1], chosen.append, searchable=True))
        assert "No match" in await burst(pilot, *"appz", "enter")
        await burst(pilot, "backspace", "enter")
    assert chosen == ["pineapple", "apple"]


@in_asyncio
async def test_a_long_text_can_be_read_to_its_end_and_copied(book):
    text = "\n".join(f"line {number} {'word ' * 12}end{number}" for number in range(500))
    async with running(book, SIZES["narrow"]) as pilot:
        assert "line 0" in await opens(pilot, Viewer("Log", text))
        assert "end499" in await press(pilot, "G")
        assert "Copied the text." in await press(pilot, "y")
        assert pilot.app.clipboard == text


@in_asyncio
@pytest.mark.parametrize("hidden", [False, True])
async def test_progress_shows_while_work_goes_on_and_hiding_it_loses_no_result(book, hidden):
    free, results = threading.Event(), []

    def job(_, progress):
        progress(250, 1_000)
        free.wait(30)
        return "imported"

    async with running(book) as pilot:
        pilot.app.open_dialog(Progress("Importing", job, results.append))
        await until(pilot, lambda: "250/1,000" in screen_of(pilot.app))
        if hidden:
            await pilot.press("q")
        free.set()
        await settle(pilot)
        assert not is_open(pilot)
    assert results == ["imported"]


@in_asyncio
async def test_work_that_fails_closes_its_progress_and_says_why(book):
    async with running(book) as pilot:
        screen = await opens(pilot, Progress("Looking", lambda book, _: lookup.named(book, "x"), pytest.fail))
        assert "There is no note 'x'" in screen
        assert not is_open(pilot)


def test_a_diff_is_coloured_by_line_and_stresses_the_words_that_changed():
    diff = coloured("--- old\n+++ new\n@@ -1,3 +1,2 @@\n-retry 5 times\n+retry 3 times\n same\n--- a rule\n")
    styled = [(diff.plain[span.start : span.end], span.style) for span in diff.spans]
    assert [text for text, style in styled if style == "reverse"] == ["5", "3"]
    assert [text for text, style in styled if style == "$error"] == ["-retry 5 times", "--- a rule"]
    assert [text for text, style in styled if style == "$success"] == ["+retry 3 times"]


def test_a_reworded_phrase_is_stressed_with_the_spaces_in_it():
    diff = coloured("@@ -1 +1 @@\n-then retry five times at most\n+then give up times at most\n")
    stressed = (diff.plain[span.start : span.end] for span in diff.spans if span.style == "reverse")
    assert "".join(stressed) == "retry five" + "give up"
