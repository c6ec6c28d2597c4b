"""Seeing what hooks push, and muting it."""

import json
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from carnet.gate import drafts
from carnet.notebook import erase, lookup, pushes, sessions, submit, trash
from carnet.serve import usage
from carnet.store import project_setup, projects, settings
from carnet_tui.demo import stage, story
from carnet_tui.feed import book_of
from commands import Carnet
from tui.driving import NOW, SIZES, in_asyncio, paints, press, running, sees, until, words_of

OPENCODE, CODEX = "opencode-2f84e9", "codex-b3907c"
NAME, CUE = "e2e needs a debug build", "test hook not found"
[FAILURE] = story.FAILURES


def as_agent(book, session_id):
    agent = book.reopen()
    agent.actor = sessions.find(book, session_id).actor
    return agent


@pytest.fixture
def shop(shop):
    """The demo's notebook, once codex has written its pitfall."""
    with as_agent(shop, CODEX) as codex:
        submit.add(codex, drafts.from_text(story.drops()[0].text, codex.actor))
    return shop


def fail(book, session_id=OPENCODE):
    return stage.report_failure(book, session_id, FAILURE)


def is_pushed_to_a_new_session(book):
    return NAME in fail(book, sessions.start(book, "pi").id)


def miss(book, *queries):
    with as_agent(book, OPENCODE) as agent:
        for query in queries:
            usage.missed(agent, query)


def command_line(book):
    return Carnet(book.actor.checkout, CARNET_HOME=str(book.home.root))


def test_the_readme_quotes_what_the_agent_in_the_demo_is_given(shop):
    readme = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")
    assert readme.split("```text")[1].split("```")[0].split() == fail(shop).split()


@pytest.mark.parametrize("size", SIZES)
@in_asyncio
async def test_the_monitor_shows_who_runs_and_a_push_and_one_key_mutes_it_and_undoes_that(shop, size):
    async with running(shop, SIZES[size], view="monitor") as pilot:
        fail(shop)
        screen = words_of(await sees(pilot, f"> {NAME}"))
        assert "● claude 6ed1 ● opencode 2f84 ● codex b390" in screen and "41c9" not in screen
        assert "to opencode 2f84 on a failure" in screen and CUE in screen
        screen = await press(pilot, "m")
        assert f"> muted {NAME}" in screen and "m unmute" in screen and not is_pushed_to_a_new_session(shop)
        assert "> muted" not in await press(pilot, "m") and is_pushed_to_a_new_session(shop)


@in_asyncio
async def test_the_monitor_counts_the_sessions_that_do_not_fit(book):
    async with running(book, SIZES["narrow"], view="monitor") as pilot:
        await sees(pilot, "No agent is running.")
        for _ in range(7):
            sessions.start(book, "claude")
        assert (await sees(pilot, "+3")).count("● claude") == 4


@in_asyncio
async def test_a_push_in_another_project_is_shown_and_muted_there(shop, tmp_path):
    (tmp_path / "blog").mkdir()
    project = project_setup.switch_on(shop.home, tmp_path / "blog")
    with book_of(shop.home, project, lambda: NOW) as blog:
        async with running(blog, view="everywhere") as pilot:
            await sees(pilot, "2 projects")
            fail(shop)
            await sees(pilot, "shop-api to opencode 2f84")
            await press(pilot, "m")
            await sees(pilot, f"> muted {NAME}")
    assert not is_pushed_to_a_new_session(shop)


@in_asyncio
async def test_a_push_is_painted_once_and_leaves_the_feed_with_its_note(shop):
    fail(shop)
    async with running(shop, view="monitor") as pilot:
        await sees(pilot, f"> {NAME}")
        async with paints(pilot) as painted:
            pilot.app.worker.refresh()
            pilot.app.view.tick()
        assert not painted
        erase.purge(shop, trash.remove(shop, [lookup.named(shop, NAME)]))
        screen = await sees(pilot, "erased for good")
        assert NAME not in screen and CUE not in screen


def test_only_a_push_counts_as_new_and_only_once(shop):
    detector = pushes.PushDetector(shop)
    miss(shop, "kafka")
    assert not detector.has_new()
    fail(shop)
    assert detector.has_new() and not detector.has_new()


@in_asyncio
async def test_agents_shows_pushes_and_searches_that_found_nothing_and_mutes(shop):
    fail(shop)
    miss(shop, "[b]kafka lag", "dark mode", "[b]kafka lag")
    async with running(shop, view="agents") as pilot:
        screen = words_of(await press(pilot, "j", "enter"))
        assert "Was pushed 1" in screen and f"on a failure: {CUE}" in screen
        assert "found nothing 2" in screen and "[b]kafka lag 2×" in screen
        assert f"{NAME} muted" in words_of(await press(pilot, "m")) and not is_pushed_to_a_new_session(shop)
        assert f"{NAME} muted" not in words_of(await press(pilot, "m"))
        assert "m mute" not in await press(pilot, "j", "enter") and pilot.app.view.id == "agents"


@in_asyncio
async def test_a_note_shows_its_triggers_and_a_mute_is_undone_from_there(shop):
    note = lookup.named(shop, NAME)
    pushes.mute(shop, pushes.Mute(note.id, "failure", CUE))
    async with running(shop) as pilot:
        pilot.app.show_note(note.id)
        screen = words_of(await sees(pilot, "Muted"))
        assert f"Triggers > {CUE}" in screen and f"Muted x on a failure: {CUE}" in screen
        await press(pilot, "M")
        assert "Muted" not in await press(pilot, "enter")
        fail(shop)
        assert "codex's pitfall" in words_of(await sees(pilot, "Pushed to an agent"))


@in_asyncio
async def test_settings_ticks_the_moments(book):
    def saved():
        return projects.load(book.home, book.project.id).settings.push

    async with running(book, SIZES["narrow"], view="settings") as pilot:
        pilot.app.view.rows.go_to("push")
        assert (await press(pilot, "enter")).count("[✓]") == len(settings.MOMENTS)
        assert "file, failure" in await press(pilot, "a", "space", "j", "j", "space", "enter")
        assert saved() == "file,failure"
        await press(pilot, "enter", "space", "q")
        assert saved() == "file,failure"
        await press(pilot, "enter", "a", "a", "enter")
        await until(pilot, lambda: saved() == "")


def test_session_show_gives_the_pushes_and_the_searches_that_found_nothing(shop):
    fail(shop)
    miss(shop, "kafka lag")
    pushes.toggle_mute(shop, pushes.latest(shop, 1)[0].push)
    carnet = command_line(shop)
    shown = carnet.json("session", "show", "2f84")
    time = shown["misses"][0]["time"]
    assert shown["pushes"] == [{"time": time, "name": NAME, "moment": "failure", "cue": CUE, "muted": True}]
    assert shown["id"] == OPENCODE and shown["misses"] == [{"time": time, "query": "kafka lag"}]
    assert f"{NAME} (muted)  on a failure: {CUE}" in carnet("session", "show", "2f84")
    assert "Was pushed: none" in carnet("session", "show", CODEX)


def test_the_plain_feed_has_a_line_for_each_push(shop):
    def next_push(watch):
        return next(line for line in map(json.loads, watch.stdout) if line["event"] == "pushed")

    fail(shop)
    with command_line(shop).start("watch", "--json", stderr=subprocess.DEVNULL) as watch:
        try:
            past = next_push(watch)
            stage.report_failure(shop, "claude-6ed1a4", replace(FAILURE, command="pytest"))
            new = next_push(watch)
        finally:
            watch.terminate()
    assert (past["agent"], past["session"], past["name"]) == ("opencode", OPENCODE, NAME)
    assert (new["agent"], new["moment"], new["cue"]) == ("claude", "failure", CUE)
