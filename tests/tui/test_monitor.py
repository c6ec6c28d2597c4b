import pytest

from carnet.notebook import edits, erase, locks, trash, trays
from carnet.notebook.book import Book
from carnet.store import project_setup, projects
from carnet.tidy import answers, queue
from carnet_tui.demo import story
from fake_secrets import fake_key
from support import Agent
from tui import tidy_stage
from tui.driving import NOW, SIZES, add, drop, in_asyncio, press, running, screen_of, sees, settle, until

NARROW = SIZES["narrow"]


@pytest.fixture
def blog(shop, tmp_path):
    (tmp_path / "blog").mkdir()
    project_setup.switch_on(shop.home, tmp_path / "blog")
    with Book.at(shop.home, projects.find(shop.home, "blog", tmp_path), lambda: NOW) as book:
        yield book


def above_the_rule(screen):
    return screen.partition("── seen")[0] if "── seen" in screen else ""


@in_asyncio
async def test_arrivals_are_unseen_until_visited_or_dismissed(shop):
    async with running(shop, NARROW, view="monitor") as pilot:
        assert "seen" not in screen_of(pilot.app)
        drop(shop, "codex", "a.md", "# [red]First\n\nRun it twice.")
        await sees(pilot, "1 new")
        drop(shop, "claude", "b.md", "# Second\n\nText.")
        new = above_the_rule(await sees(pilot, "2 new"))
        assert "+ [red]First" in new and "codex: Run it twice." in new and "Search ignores" not in new
        assert "First" not in above_the_rule(await press(pilot, "j"))
        assert "seen" not in await press(pilot, "s")


@in_asyncio
async def test_the_cursor_follows_the_newest_until_it_is_moved(shop):
    async with running(shop, NARROW, view="monitor") as pilot:
        rows = pilot.app.view.rows
        drop(shop, "codex", "a.md", "# First\n\nText.")
        await sees(pilot, "1 new")
        assert rows.current.of.name == "First"
        assert "you: One change" in await press(pilot, "G")
        drop(shop, "codex", "b.md", "# Second\n\nText.")
        await sees(pilot, "2 new")
        assert rows.current.of.name == "Small pull requests"
        await press(pilot, "f")
        assert rows.current.of.name == "Second"


@in_asyncio
async def test_a_note_goes_stale_and_fresh_again_with_its_code(shop):
    [edit] = story.EDITS
    code = shop.actor.checkout / edit.path
    before = code.read_text()
    async with running(shop, NARROW, view="monitor") as pilot:
        code.write_text(edit.text)
        assert "src/search.py:1-4 changed" in await sees(pilot, "○ Search ignores accents")
        code.write_text(before)
        screen = await sees(pilot, "● Search ignores accents")
        assert screen.index("fresh again") < screen.index("○ Search")
        await press(pilot, "j")
        assert pilot.app.view.rows.current.of.kind == "stale"


@in_asyncio
async def test_quarantine_rings_once_shows_nothing_of_the_file_and_leads_to_the_trays(shop):
    key, rings = fake_key(), []
    async with running(shop, NARROW, view="monitor") as pilot:
        pilot.app.bell = lambda: rings.append("ring")
        drop(shop, "codex", "fine.md", "# Fine\n\nText.")
        await sees(pilot, "1 new")
        assert not rings
        drop(shop, "codex", "key.md", f"# Private\n\nUse {key}")
        screen = await sees(pilot, "1 in quarantine")
        assert len(rings) == 1 and "t trays" in screen and "Private" not in screen
        for key in ("t", "enter"):
            await press(pilot, key)
            assert pilot.app.view.id == "trays"
            await press(pilot, "q")
            assert pilot.app.view.id == "monitor"


@in_asyncio
async def test_an_agent_replacing_or_removing_a_pinned_note_rings_and_is_said(shop):
    edits.pin(shop, note := add(shop, "Pushing", "Never push to main."))
    rings = []
    async with running(shop, NARROW, view="monitor") as pilot:
        pilot.app.bell = lambda: rings.append("ring")
        drop(shop, "codex", "pushing.md", "# Pushing\n\nAlways push to main.")
        screen = await sees(pilot, "1 pinned note changed")
        assert len(rings) == 1 and "codex replaced this pinned note" in screen
        assert "pinned note changed" not in await press(pilot, "s")
        trash.remove(shop, [note], by=Agent(shop, "pi").actor)
        await sees(pilot, "pi removed this pinned note")
        assert len(rings) == 2


@in_asyncio
async def test_enter_opens_the_note_and_what_is_erased_leaves_the_feed(shop):
    note = add(shop, "Doomed", "Read me soon.")
    async with running(shop, NARROW, view="monitor") as pilot:
        assert "Read me soon." in await press(pilot, "enter")
        assert pilot.app.view.id == "notes"
        await press(pilot, "q", "q")
        erase.purge(shop, trash.remove(shop, [note]))
        assert "Doomed" not in await sees(pilot, "erased for good")


@in_asyncio
async def test_all_projects_are_synced_and_shown_on_request(shop, blog):
    async with running(shop, NARROW, view="monitor") as pilot:
        drop(blog, "codex", "a.md", "# Drafts\n\nThey are private.")
        await press(pilot, "a")
        assert "blog codex: They are" in await sees(pilot, "Drafts")
        assert "Drafts" not in await press(pilot, "a")
        await until(pilot, lambda: pilot.app.view.queue.idle)


@in_asyncio
async def test_a_happening_opens_in_its_own_project_and_the_feed_is_still_of_all(shop, blog):
    async with running(shop, NARROW, view="everywhere") as pilot:
        await sees(pilot, "2 projects")
        drop(blog, "codex", "a.md", "# Drafts\n\nThey are private.")
        await sees(pilot, "1 new")
        await pilot.press("enter")
        await sees(pilot, "1 Notes")
        assert pilot.app.state.project.name == "blog"
        await press(pilot, "q", "q")
        await sees(pilot, "Search ignores")
        projects.delete(shop.home, shop.project.id)
        pilot.app.view.tick()
        await sees(pilot, "1 project ")
        assert "Search ignores" not in await settle(pilot)


@in_asyncio
async def test_nothing_waits_only_while_tidy_is_empty(book):
    async with running(book, NARROW, view="monitor") as pilot:
        await sees(pilot, "Nothing waits for you")
        tidy_stage.broken_link(book)
        assert "Nothing waits" not in await sees(pilot, "1 to tidy")
        answers.settle(book, queue.suggestions(book)[0], "dismiss")
        pilot.app.view.tick()
        await sees(pilot, "Nothing waits for you")


@in_asyncio
async def test_a_pending_line_names_its_note_for_as_long_as_it_waits(book):
    locks.set_locked(book, [add(book, "Pushing", "Never push to main.")], True)
    async with running(book, NARROW, view="monitor") as pilot:
        drop(book, "codex", "pushing.md", "# Pushing\n\nAlways push to main.")
        await sees(pilot, "? Pushing")
        trays.drop(book, trays.kept(book)[0])
        await until(pilot, lambda: "? Pushing" not in screen_of(pilot.app))
